"""Says whose name each spoken name is."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ....models.mentions import AttributionModel
from ....records import Attribution, Cues, Floats
from ....records.names.name_list import NameList
from .mention_features import Hearing, hear
from .pair_features import MAX_PROBABILITY, MIN_PROBABILITY, Ledger

OWN_NAME_SHARE = 0.04
"""An estimate of the mentions that are the speaker's own name. One that reads as less likely speaks against it."""
MIN_OWN_NAME_RATIO = 0.1
"""Words get into the wrong turn, relatives share a name, and some people do speak of themselves by name."""


class Disowning(NamedTuple):
    """A speaker talks of someone, or to them, by name, and so is less likely to be them."""

    name: str
    turn: int
    ratio: float
    """What it multiplies those odds by."""


class Spoken(NamedTuple):
    attributions: tuple[Attribution, ...] = ()
    disownings: tuple[Disowning, ...] = ()


def attribute(cues: Cues, name_list: NameList, model: AttributionModel) -> Spoken:
    """Whom the mentions name, in their order. Give cues that `respell` has been through.

    Repeats and rival names are already weighed: for one name and one voice, one minus the product of
    `1 - probability` is the probability, from speech alone, that the voice has the name.
    """
    hearing = hear(cues, name_list, model.lexicon)
    if hearing is None:
        return Spoken()
    slots = model.slot_probabilities(hearing.readings)
    ledger = Ledger(hearing, slots)
    attributions = [*_full_names(hearing, ledger, model), *_own_lone_names(hearing, ledger)]
    attributions.sort(key=lambda one: (one.mention.span, one.turn))
    return Spoken(tuple(attributions), tuple(_disownings(hearing, slots[:, 0])))


def _disownings(hearing: Hearing, own_probabilities: Floats) -> Iterator[Disowning]:
    for one, around, probability in zip(hearing.mentions, hearing.around, own_probabilities.tolist(), strict=True):
        if one.form != "unresolved" and probability < OWN_NAME_SHARE:
            ratio = 1 - one.certainty * (1 - max(probability / OWN_NAME_SHARE, MIN_OWN_NAME_RATIO))
            yield Disowning(one.name, hearing.floor.nearest_turn(around[0] or 0, one.mention.span), ratio)


def _full_names(hearing: Hearing, ledger: Ledger, model: AttributionModel) -> Iterator[Attribution]:
    """Each pair's probability, shared among its mentions by their weight."""
    if not ledger.pairs:
        return
    facts = ledger.own_facts()
    facts = np.hstack([facts, ledger.rival_facts(model.pair_probabilities("first", facts))])
    chances = model.pair_probabilities("second", facts).tolist()
    by_voice: dict[str, float] = defaultdict(float)
    for (_, voice), chance in zip(ledger.pairs, chances, strict=True):
        by_voice[voice] += chance
    for (name, voice), chance in zip(ledger.pairs, chances, strict=True):
        claims = ledger.claims[name, voice]
        certainty = max(hearing.mentions[claim.mention].certainty for claim in claims)
        doubt = 1 - min(chance / max(1.0, by_voice[voice]), certainty, MAX_PROBABILITY)
        total = sum(claim.weight for claim in claims)
        for claim in claims if 1 - doubt >= MIN_PROBABILITY else ():
            mention = hearing.mentions[claim.mention].mention
            turn = hearing.floor.nearest_turn(claim.spell, mention.span)
            yield Attribution(mention, name, turn, 1 - doubt ** (claim.weight / total))


def _own_lone_names(hearing: Hearing, ledger: Ledger) -> Iterator[Attribution]:
    for claim in chain.from_iterable(ledger.claims.values()):
        one, own = hearing.mentions[claim.mention], claim.spell == hearing.around[claim.mention][0]
        if one.form == "unresolved" and not one.fits and own and claim.probability > 0.5:
            turn = hearing.floor.nearest_turn(claim.spell, one.mention.span)
            yield Attribution(one.mention, one.name, turn, claim.probability, partial=True)

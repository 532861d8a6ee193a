"""Says whose name each spoken name is."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ....models.mentions.attribution import AttributionModel
from ....records import Attribution, Cues, Floats
from ....records.names.name_list import NameList
from .mention_features import MentionTable, mention_table
from .pair_features import MAX_PROBABILITY, MIN_PROBABILITY, PairTable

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
    table = mention_table(cues, name_list, model.reader.encoder.subwords)
    if table is None:
        return Spoken()
    slots = model.reader.slot_probabilities(table.readings)
    pairs = PairTable(table, slots)
    attributions = [*_full_names(table, pairs, model), *_own_lone_names(table, pairs)]
    attributions.sort(key=lambda one: (one.mention.span, one.turn))
    return Spoken(tuple(attributions), tuple(_disownings(table, slots[:, 0])))


def _disownings(table: MentionTable, own_probabilities: Floats) -> Iterator[Disowning]:
    for one, around, probability in zip(table.mentions, table.around, own_probabilities.tolist(), strict=True):
        if one.form not in ("unresolved", "office") and probability < OWN_NAME_SHARE:
            ratio = 1 - one.certainty * (1 - max(probability / OWN_NAME_SHARE, MIN_OWN_NAME_RATIO))
            yield Disowning(one.name, table.runs.nearest_turn(around[0] or 0, one.mention.span), ratio)


def _full_names(table: MentionTable, pairs: PairTable, model: AttributionModel) -> Iterator[Attribution]:
    """Each pair's probability, shared among its mentions by their weight."""
    if not pairs.pairs:
        return
    features = pairs.own_features()
    features = np.hstack([features, pairs.rival_features(model.first_round.probabilities(features))])
    certainties = [pairs.certainties[name] for name, _ in pairs.pairs]
    chances = (model.second_round.probabilities(features) * certainties).tolist()
    by_voice: dict[str, float] = defaultdict(float)
    for (_, voice), chance in zip(pairs.pairs, chances, strict=True):
        by_voice[voice] += chance
    for (name, voice), chance in zip(pairs.pairs, chances, strict=True):
        votes = pairs.votes[name, voice]
        certainty = max(table.mentions[vote.mention].certainty for vote in votes)
        doubt = 1 - min(chance / max(1.0, by_voice[voice]), certainty, MAX_PROBABILITY)
        total = sum(vote.weight for vote in votes)
        for vote in votes if 1 - doubt >= MIN_PROBABILITY else ():
            mention = table.mentions[vote.mention].mention
            turn = table.runs.nearest_turn(vote.run, mention.span)
            yield Attribution(mention, name, turn, 1 - doubt ** (vote.weight / total))


def _own_lone_names(table: MentionTable, pairs: PairTable) -> Iterator[Attribution]:
    for vote in chain.from_iterable(pairs.votes.values()):
        one, own = table.mentions[vote.mention], vote.run == table.around[vote.mention][0]
        if one.form == "unresolved" and not (one.fits or one.office) and own and vote.probability > 0.5:
            turn = table.runs.nearest_turn(vote.run, one.mention.span)
            yield Attribution(one.mention, one.name, turn, vote.probability, partial=True)

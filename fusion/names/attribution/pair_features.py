"""Puts together all that the mentions say for and against each pair of a name and a voice."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log, log1p

import numpy as np

from ....records import Floats, Mention
from ..phonetic import SAME_PERSON, name_likeness
from .mention_features import Hearing

MIN_PROBABILITY = 0.01
"""Weaker claims are dropped: they change no decision and hardly any ranking."""
MAX_PROBABILITY = 0.995
"""No mention is surer than the turns that it rests on."""

_THANKS = r"(?:thank you|thanks|merci)(?: (?:very|so) much| a lot| beaucoup| à vous)?"
_THANKS_BEFORE = re.compile(rf"\b{_THANKS}[ ,]*$", re.IGNORECASE)
_THANKS_AFTER = re.compile(rf"[ ,]*{_THANKS}\b", re.IGNORECASE)
_FOR_COMING = re.compile(r"\b(?:for (?:joining|being|coming)|d'\s?(?:être|avoir accepté)|de nous)\b", re.IGNORECASE)

Pair = tuple[str, str]
"""A name and a voice."""


@dataclass(frozen=True, slots=True)
class Claim:
    """What one mention, read alone, says for one spell."""

    mention: int
    spell: int
    probability: float

    @property
    def weight(self) -> float:
        """Adds up over independent claims."""
        return -log1p(-self.probability)


class Ledger:
    """`pairs` are those with a full name. Each method gives a row of facts for each."""

    def __init__(self, hearing: Hearing, slot_probabilities: Floats) -> None:
        self._hearing = hearing
        self.claims: dict[Pair, list[Claim]] = defaultdict(list)
        self._by_mention: dict[int, dict[str, float]] = defaultdict(dict)
        self._echoes: dict[Pair, float] = defaultdict(float)
        self._strangers: dict[str, Counter[str]] = defaultdict(Counter)
        for i, chances in enumerate(slot_probabilities.tolist()):
            self._enter(i, chances)
        full_names = {one.name for one in hearing.mentions if one.form != "unresolved"}
        self.pairs = [pair for pair in self.claims if pair[0] in full_names]
        self._of_name: dict[str, dict[str, int]] = defaultdict(dict)
        self._of_voice: dict[str, dict[str, int]] = defaultdict(dict)
        for row, (name, voice) in enumerate(self.pairs):
            self._of_name[name][voice] = self._of_voice[voice][name] = row

    def _enter(self, i: int, chances: list[float]) -> None:
        """A voice that speaks both before and after the mention gets one claim, on the likelier side."""
        one = self._hearing.mentions[i]
        if self._hearing.around[i][0] == 0 and _is_thanked(one.mention):
            return  # they spoke before the recording starts; the model would settle for the next voice
        sides: dict[str, list[tuple[float, int]]] = defaultdict(list)
        for spell, chance in zip(self._hearing.around[i], chances, strict=True):
            if spell is not None:
                sides[self._hearing.floor.spells[spell].voice].append((chance, spell))
        for voice, options in sides.items():
            claim = Claim(i, max(options)[1], min(one.certainty * sum(p for p, _ in options), MAX_PROBABILITY))
            if claim.probability >= MIN_PROBABILITY:
                self.claims[one.name, voice].append(claim)
                self._by_mention[i][voice] = claim.probability
                for name in one.fits:
                    self._echoes[name, voice] += claim.weight
                if one.form == "unresolved" and not one.fits:
                    self._strangers[voice][one.name] += round(100 * claim.weight)

    def own_facts(self) -> Floats:
        """What the claims say, and how the strongest rival claims compare."""
        floor, mentions, around = self._hearing.floor, self._hearing.mentions, self._hearing.around
        said = Counter((one.name, floor.spells[s[0] or 0].voice) for one, s in zip(mentions, around, strict=True))
        counts = Counter(one.name for one in mentions)
        in_full = Counter(one.name for one in mentions if one.form == "full")
        weights = [sum(claim.weight for claim in self.claims[pair]) for pair in self.pairs]
        rows = []
        for (name, voice), weight in zip(self.pairs, weights, strict=True):
            own = self.claims[name, voice]
            forms = {form: [c for c in own if mentions[c.mention].form == form] for form in ("full", "given", "family")}
            by_self = sum(claim.probability for claim in own if claim.spell == around[claim.mention][0])
            rivals, elsewhere = self._others((name, voice), weights)
            rows.append(
                [
                    _log_odds(max(claim.probability for claim in own)),
                    _log_odds(max((claim.probability for claim in forms["full"]), default=0.0)),
                    log(weight) / 2,
                    *(log1p(sum(claim.weight for claim in claims)) for claims in forms.values()),
                    log1p(self._echoes[name, voice]),
                    log1p(by_self),
                    log1p(max(0.0, said[name, voice] - by_self)),
                    log1p(counts[name] - 1) / 2,
                    sum(claim.probability for claim in own) / counts[name],
                    sum(claim.probability for claim in forms["full"]) / max(1, in_full[name]),
                    log1p(max(rivals, default=0.0)),
                    log1p(max(self._strangers[voice].values(), default=0) / 100),
                    weight / (weight + sum(rivals)),
                    log1p(max(elsewhere, default=0.0)),
                    weight / (weight + sum(elsewhere)),
                    log1p(floor.spell_counts[voice] - 1) / 2,
                    floor.speaking_s[voice] / floor.total_s,
                    max(mentions[claim.mention].certainty for claim in own),
                ]
            )
        return np.array(rows, np.float32)

    def rival_facts(self, first_round: Floats) -> Floats:
        """How each pair stands once every pair has a probability: a voice that has its name needs no other."""
        chances = first_round.tolist()
        taken = {voice: sum(chances[row] for row in rows.values()) for voice, rows in self._of_voice.items()}
        rows = []
        for (name, voice), chance in zip(self.pairs, chances, strict=True):
            rivals, elsewhere = self._others((name, voice), chances)
            own = {other: chances[row] for other, row in self._of_name[name].items()}
            weight = 0.0
            for claim in self.claims[name, voice]:
                ruled_out = sum(
                    share * min(0.98, taken.get(other, 0.0) - own.get(other, 0.0))
                    for other, share in self._by_mention[claim.mention].items()
                    if other != voice
                )
                weight -= log1p(-min(claim.probability / (1 - ruled_out), MAX_PROBABILITY))
            rival, other_voice = max(rivals, default=0.0), max(elsewhere, default=0.0)
            rows.append(
                [_log_odds(chance), log(weight) / 2, rival, _log_odds(rival), other_voice, _log_odds(other_voice)]
            )
        return np.array(rows, np.float32)

    def _others(self, pair: Pair, values: list[float]) -> tuple[list[float], list[float]]:
        """The values of this voice's other names, and of this name's other voices.

        A like-sounding name on the same voice is another hearing of this one, and no rival.
        """
        name, voice = pair
        return (
            [values[row] for other, row in self._of_voice[voice].items() if not _alike(other, name)],
            [values[row] for other, row in self._of_name[name].items() if other != voice],
        )


def _alike(first: str, second: str) -> bool:
    return first == second or (first[:2] == second[:2] and name_likeness(first, second) >= SAME_PERSON)


def _is_thanked(mention: Mention) -> bool:
    """Thanks for coming are a welcome, and look ahead."""
    has_thanks = _THANKS_BEFORE.search(mention.before) or _THANKS_AFTER.match(mention.after)
    return bool(has_thanks) and not _FOR_COMING.search(mention.after)


def _log_odds(probability: float) -> float:
    """Halved, to keep to the range of the other facts."""
    bounded = min(max(probability, MIN_PROBABILITY), MAX_PROBABILITY)
    return log(bounded / (1 - bounded)) / 2

"""Puts together all that the mentions say for and against each pair of a name and a voice."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log, log1p

import numpy as np

from ....models.mentions.features import PairFeatures, RivalFeatures
from ....models.mentions.gender import gender_fit
from ....models.mentions.reader import SLOTS
from ....records import Floats
from ....records.names.comparison import SAME_PERSON, name_likeness
from .mention_features import MentionTable

MIN_PROBABILITY = 0.01
"""Weaker votes are dropped: they change no decision and hardly any ranking."""
MAX_PROBABILITY = 0.995
"""No mention is surer than the turns that it rests on."""
_TELLING = 0.3
"""A weaker vote is seldom more than the reader's doubt about a name that is only talked of."""

Pair = tuple[str, str]
"""A name and a voice."""


@dataclass(frozen=True, slots=True)
class Vote:
    """What one mention, read alone, says for one speaker run."""

    mention: int
    run: int
    slot: int
    probability: float

    @property
    def weight(self) -> float:
        """Adds up over independent votes."""
        return -log1p(-self.probability)


class PairTable:
    """`pairs` are those with a full name. Each method gives a row of features for each."""

    def __init__(self, table: MentionTable, slot_probabilities: Floats) -> None:
        self._table = table
        self.votes: dict[Pair, list[Vote]] = defaultdict(list)
        self._by_mention: dict[int, dict[str, float]] = defaultdict(dict)
        self._shared_parts: dict[Pair, float] = defaultdict(float)
        self._strangers: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._offices: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.certainties: dict[str, float] = defaultdict(float)
        """That each full name is a person's name at all. Its votes are cast as if it were, as in training."""
        for one in table.mentions:
            self.certainties[one.name] = max(
                self.certainties[one.name], 1.0 if one.form == "unresolved" else one.certainty
            )
        for i, chances in enumerate(slot_probabilities.tolist()):
            self._enter(i, chances)
        full_names = {one.name for one in table.mentions if one.form != "unresolved"}
        self.pairs = [pair for pair in self.votes if pair[0] in full_names]
        self._of_name: dict[str, dict[str, int]] = defaultdict(dict)
        self._of_voice: dict[str, dict[str, int]] = defaultdict(dict)
        for row, (name, voice) in enumerate(self.pairs):
            self._of_name[name][voice] = self._of_voice[voice][name] = row

    def _enter(self, i: int, chances: list[float]) -> None:
        """A voice that speaks both before and after the mention gets one vote, on the likelier side."""
        one = self._table.mentions[i]
        sides: dict[str, list[tuple[float, int, int]]] = defaultdict(list)
        for run, slot, chance in zip(self._table.around[i], SLOTS, chances, strict=True):
            if run is not None:
                sides[self._table.runs.runs[run].voice].append((chance, run, slot))
        certainty = one.certainty / max(self.certainties[one.name], MIN_PROBABILITY)
        for voice, options in sides.items():
            vote = Vote(i, *max(options)[1:], min(certainty * sum(p for p, _, _ in options), MAX_PROBABILITY))
            if vote.probability >= MIN_PROBABILITY:
                self.votes[one.name, voice].append(vote)
                self._by_mention[i][voice] = vote.probability
                for name in one.fits:
                    self._shared_parts[name, voice] += vote.weight
                if one.office:
                    self._offices[voice][one.office] += vote.weight
                elif one.form == "unresolved" and not one.fits:
                    self._strangers[voice][one.name] += vote.weight

    def own_features(self) -> Floats:
        """What the votes say, and how the strongest rivals compare."""
        table, runs, mentions = self._table, self._table.runs, self._table.mentions
        said = Counter((one.name, table.sayer(i)) for i, one in enumerate(mentions) if not one.office)
        counts = Counter(one.name for one in mentions)
        in_full = Counter(one.name for one in mentions if one.form == "full")
        # An office may belong to someone who is only talked about, so it makes no rival.
        weights = [sum(v.weight for v in self.votes[pair] if not mentions[v.mention].office) for pair in self.pairs]
        rows = []
        for name, voice in self.pairs:
            own = self.votes[name, voice]
            weight = sum(vote.weight for vote in own)
            best = max(own, key=lambda vote: vote.probability)
            forms: dict[str, list[Vote]] = defaultdict(list)
            for vote in own:
                forms[mentions[vote.mention].form].append(vote)
            by_self = sum(vote.probability for vote in own if table.sayer(vote.mention) == voice)
            rivals, elsewhere = self._others((name, voice), weights)
            held, fit = (
                {office[-1] for office in table.offices.get(name, ())},
                gender_fit(name, runs.pitch_hz.get(voice)),
            )
            rows.append(
                PairFeatures(
                    best_vote=_log_odds(best.probability),
                    best_full_vote=_log_odds(max((vote.probability for vote in forms["full"]), default=0.0)),
                    best_is_own=best.slot == 0,
                    best_is_behind=best.slot < 0,
                    best_is_far=best.slot > 1,
                    sides_agree=len({np.sign(vote.slot) for vote in own if vote.probability > _TELLING}) > 1,
                    weight=log(weight) / 2,
                    full_weight=log1p(sum(vote.weight for vote in forms["full"])),
                    given_weight=log1p(sum(vote.weight for vote in forms["given"])),
                    family_weight=log1p(sum(vote.weight for vote in forms["family"])),
                    office_weight=log1p(sum(vote.weight for vote in forms["office"])),
                    shared_part_weight=log1p(self._shared_parts[name, voice]),
                    own_votes=log1p(by_self),
                    talk_of_name=log1p(max(0.0, said[name, voice] - by_self)),
                    mentions=log1p(counts[name] - 1) / 2,
                    mean_vote=sum(vote.probability for vote in own) / counts[name],
                    mean_full_vote=sum(vote.probability for vote in forms["full"]) / max(1, in_full[name]),
                    best_rival_name=log1p(max(rivals, default=0.0)),
                    best_stranger=log1p(max(self._strangers[voice].values(), default=0.0)),
                    other_office=log1p(
                        sum(w for office, w in self._offices[voice].items() if held and office not in held)
                    ),
                    share_among_names=weight / (weight + sum(rivals)),
                    best_rival_voice=log1p(max(elsewhere, default=0.0)),
                    share_among_voices=weight / (weight + sum(elsewhere)),
                    voice_runs=log1p(runs.run_counts[voice] - 1) / 2,
                    voice_share=runs.speaking_s[voice] / runs.total_s,
                    voice_length=log1p(runs.speaking_s[voice]) / 3,
                    gender_agrees=max(fit, 0.0),
                    gender_disagrees=max(-fit, 0.0),
                )
            )
        return np.array(rows, np.float32)

    def rival_features(self, first_round: Floats) -> Floats:
        """A voice that has its name needs no other, so what a mention gave to it goes to the rest."""
        chances = first_round.tolist()
        taken = {voice: sum(chances[row] for row in rows.values()) for voice, rows in self._of_voice.items()}
        rows = []
        for (name, voice), chance in zip(self.pairs, chances, strict=True):
            rivals, elsewhere = self._others((name, voice), chances)
            own = {other: chances[row] for other, row in self._of_name[name].items()}
            weight = 0.0
            for vote in self.votes[name, voice]:
                ruled_out = sum(
                    share * min(0.98, taken.get(other, 0.0) - own.get(other, 0.0))
                    for other, share in self._by_mention[vote.mention].items()
                    if other != voice
                )
                weight -= log1p(-min(vote.probability / (1 - ruled_out), MAX_PROBABILITY))
            rival, other = max(rivals, default=0.0), max(elsewhere, default=0.0)
            rows.append(
                RivalFeatures(_log_odds(chance), log(weight) / 2, rival, _log_odds(rival), other, _log_odds(other))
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


def _log_odds(probability: float) -> float:
    """Halved, to keep to the range of the other features."""
    bounded = min(max(probability, MIN_PROBABILITY), MAX_PROBABILITY)
    return log(bounded / (1 - bounded)) / 2

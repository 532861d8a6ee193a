"""Compares profiles, and decides when one may take another's name."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...records import Floats
from ...records.names.comparison import is_same_name
from .profiles import Embedding, Profile
from .strangers import CURVES

FaceOrVoice = Literal["face", "voice"]
SIDES: tuple[FaceOrVoice, ...] = ("face", "voice")

# These two are log odds of one person, at even prior odds.
NEAR = 0.0
"""Pairs that are less alike than this on both sides are never looked at."""
# A face with a clearly different voice is a lookalike; a voice with a clearly different face, an impersonator.
CLEARLY_DIFFERENT = -4.0

# The rest are on the scale of a `StrangerCurve`. The bar is the log of the number of names, so that one stranger in a
# thousand reaches it for any of them, however many they are. Even a few names meet many strangers, so it has a floor.
MIN_NAMES = 64
# Two names that are this close together are a toss-up, even if the second is under the bar.
MIN_LEAD = 2.0
# That face and voice both fit is rarer than either. Were they independent this would be 4.2; age and sex tie them.
BOTH_SIDES = 3.0

_BLOCK_CELLS = 16_000_000  # of a table of comparisons: 64 MB
_ABSENT = -1e9


@dataclass(frozen=True, slots=True)
class Finding:
    """What a set of seeds says about one profile. It does not depend on the bar."""

    seed: int | None = None
    """The best seed's position."""
    score: float = -99.0
    sides: tuple[FaceOrVoice, ...] = ()
    """Those that agree."""
    rival: float = -99.0
    """The best score of any other name, on either side or both."""

    def passes(self, bar: float) -> bool:
        return self.score >= bar and self.rival < min(bar, self.score - MIN_LEAD)


def bar_for(names: int) -> float:
    """It rises in steps, each time the number of names doubles, so that most new videos leave it alone."""
    return math.log(2) * (max(names, MIN_NAMES) - 1).bit_length()


def log_odds(first: Embedding | None, second: Embedding | None) -> float | None:
    """None unless both are there and come from one model."""
    if not first or not second or first.model != second.model:
        return None
    return first.calibration.slope * (
        first.calibration.even_distance - float(np.linalg.norm(first.array - second.array))
    )


def find(profiles: Sequence[Profile], seeds: Sequence[Profile], own_video: bool = False) -> list[Finding]:
    """A finding for each profile. For one that has a name, only its rival is looked for.

    A name that is too doubtful to be lent still counts as a rival.
    """
    findings = [Finding()] * len(profiles)
    for position, near, by_side in neighbours(profiles, seeds):
        profile = profiles[position]
        others = [seeds[seed] for seed in near.tolist()]
        scores, at_most = match_scores(profile, others, by_side)
        scores[[not other.is_seed or (other.video == profile.video and not own_video) for other in others]] = -np.inf
        if not profile.name and scores.max() == -np.inf:
            continue
        best = min(np.flatnonzero(scores == scores.max()), key=lambda i: (others[i].video, others[i].person))
        name = profile.name or others[best].name
        is_other = [not is_same_name(other.name, name) for other in others]
        rival = round(float(at_most[is_other].max(initial=Finding().rival)), 2)
        findings[position] = (
            Finding(rival=rival)
            if profile.name
            else Finding(int(near[best]), round(float(scores[best]), 2), _agreeing(by_side[:, best]), rival)
        )
    return findings


def likenesses(few: Sequence[Profile], many: Sequence[Profile], least: float) -> Iterator[tuple[int, list[Finding]]]:
    """For each of `few`, by position, all of `many` that score `least` or more, the best first. Names play no part."""
    for position, near, by_side in neighbours(few, many):
        scores, _ = match_scores(few[position], [many[other] for other in near.tolist()], by_side)
        best = sorted(np.flatnonzero(scores >= least), key=lambda i: -scores[i])
        yield position, [Finding(int(near[i]), float(scores[i]), _agreeing(by_side[:, i])) for i in best]


def match_scores(profile: Profile, others: Sequence[Profile], by_side: Floats) -> tuple[Floats, Floats]:
    """The score of each of the others, and what it is as a rival, where one side does not count against the other."""
    rarities = np.stack([_rarities(side, profile, others, odds) for side, odds in zip(SIDES, by_side, strict=True)])
    best_side = np.nanmax(rarities, axis=0)
    alone = best_side + np.minimum(np.nanmin(by_side, axis=0), 0)
    total = np.fmax(alone, rarities.sum(axis=0) + BOTH_SIDES)
    scores = np.where(np.nanmin(by_side, axis=0) < CLEARLY_DIFFERENT, -np.inf, total.round(2))
    return scores, np.maximum(total, best_side)


def _agreeing(by_side: Floats) -> tuple[FaceOrVoice, ...]:
    return tuple(side for side, odds in zip(SIDES, by_side, strict=True) if odds >= NEAR)


def _rarities(side: FaceOrVoice, profile: Profile, others: Sequence[Profile], odds: Floats) -> Floats:
    """The scores of one side's log odds. For a model that has no curve, those stand in."""
    own: Embedding | None = getattr(profile, side)
    if not own or not (curve := CURVES.get(own.model.partition(" @")[0])):
        return odds
    seconds = np.array([theirs.seconds if (theirs := getattr(other, side)) else 1 for other in others], np.float32)
    return curve.score(own.calibration.even_distance - odds / own.calibration.slope, own.seconds, seconds)


def neighbours(few: Sequence[Profile], many: Sequence[Profile]) -> Iterator[tuple[int, NDArray[np.intp], Floats]]:
    """For each of `few` that is near any of `many`: its position, theirs, and a row of log odds for each side.

    The log odds are NaN where either lacks that side, or where their models differ.
    """
    by_models: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for position, profile in enumerate(few if many else ()):
        by_models[tuple(own and own.model for own in (profile.face, profile.voice))].append(position)
    columns: dict[tuple[FaceOrVoice, str], Floats] = {}
    step = max(1, _BLOCK_CELLS // max(len(many), 1))
    for positions in by_models.values():
        embeddings: dict[FaceOrVoice, Embedding] = {
            side: own for side in SIDES if (own := getattr(few[positions[0]], side))
        }
        for side, own in embeddings.items():
            if (side, own.model) not in columns:
                columns[side, own.model] = _stacked(many, side, own, norm_column=-1)
        for block in (positions[start : start + step] for start in range(0, len(positions), step)):
            profiles = [few[position] for position in block]
            tables = {s: _stacked(profiles, s, own, -2) @ columns[s, own.model].T for s, own in embeddings.items()}
            for row, position in enumerate(block):
                is_near = [tables[side][row] >= _closeness(own, NEAR) for side, own in embeddings.items()]
                if len(near := np.flatnonzero(np.logical_or(is_near[0], is_near[-1]))):
                    by_side = np.full((len(SIDES), len(near)), np.nan, np.float32)
                    for side, own in embeddings.items():
                        by_side[SIDES.index(side)] = _log_odds(own, tables[side][row, near])
                    yield position, near, by_side


def _stacked(profiles: Sequence[Profile], side: FaceOrVoice, like: Embedding, norm_column: int) -> Floats:
    """Two more columns make the product of two rows minus half their squared distance: their closeness."""
    embeddings: list[Embedding | None] = [getattr(profile, side) for profile in profiles]
    vectors = [own.vector if own and own.model == like.model else None for own in embeddings]
    blank = bytes(len(like.vector))
    matrix = np.ones((len(profiles), len(blank) // 2 + 2), np.float32)
    matrix[:, :-2] = np.frombuffer(b"".join(vector or blank for vector in vectors), "<f2").reshape(len(profiles), -1)
    halves = -0.5 * np.einsum("ij,ij->i", matrix[:, :-2], matrix[:, :-2])
    matrix[:, norm_column] = np.where([vector is None for vector in vectors], _ABSENT, halves)
    return matrix


def _closeness(like: Embedding, odds: float) -> float:
    return -0.5 * (like.calibration.even_distance - odds / like.calibration.slope) ** 2


def _log_odds(like: Embedding, closeness: Floats) -> Floats:
    odds = like.calibration.slope * (like.calibration.even_distance - np.sqrt(np.maximum(-2 * closeness, 0)))
    return np.where(closeness < _ABSENT / 2, np.nan, odds)

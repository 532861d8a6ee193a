"""Scores role probabilities against labels, per person and per turn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score

from ...records import ROLES, Floats

UNLABELLED = -1
Numbers = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False)
class Answers:
    """For each speech of some programmes."""

    person: Numbers
    """Counts from 0. No two programmes share a number."""
    durations_s: Floats
    role: Numbers
    """A position in `ROLES`, or `UNLABELLED`."""

    @staticmethod
    def join(parts: Sequence["Answers"]) -> "Answers":
        firsts = np.cumsum([0] + [part.person.max() + 1 for part in parts])
        return Answers(
            np.concatenate([part.person + first for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.durations_s for part in parts]),
            np.concatenate([part.role for part in parts]),
        )

    def weights(self) -> Floats:
        """For training: between every person counting the same and every second counting the same."""
        labelled_s = (self.durations_s + 1) * (self.role != UNLABELLED)
        return (labelled_s / np.sqrt(np.bincount(self.person, labelled_s)[self.person] + 1)).astype(np.float32)

    def summed_up(self, probabilities: Floats) -> Numbers:
        """Each labelled person's role, from their labelled speeches weighted by duration."""
        labelled = self.role != UNLABELLED
        sums = np.zeros((self.person.max() + 1, len(ROLES)))
        np.add.at(sums, self.person[labelled], (probabilities * (self.durations_s[:, None] + 1e-3))[labelled])
        return sums[np.unique(self.person[labelled])].argmax(axis=1)

    def people(self) -> Numbers:
        """Each labelled person's true role."""
        return self.summed_up(np.eye(len(ROLES), dtype=np.float32)[self.role])


def _f1(expected: Numbers, given: Numbers) -> NDArray[np.float64]:
    """For each of `ROLES`; NaN for one that the labels lack."""
    roles, f1 = np.unique(expected), np.full(len(ROLES), np.nan)
    f1[roles] = f1_score(expected, given, labels=roles, average=None)  # pyright: ignore[reportArgumentType]
    return f1


def scores_row(answers: Answers, probabilities: Floats) -> dict[str, float]:
    """Per person, but for the last. Macro-F1 is over the roles that the labels have."""
    expected, given, labelled = answers.people(), answers.summed_up(probabilities), answers.role != UNLABELLED
    f1, by_turn = _f1(expected, given), _f1(answers.role[labelled], probabilities[labelled].argmax(axis=1))
    return {
        "accuracy": float((expected == given).mean()),
        "macro-F1": float(np.nanmean(f1)),
        **dict(zip(ROLES, f1.tolist(), strict=True)),
        "macro-F1 by turn": float(np.nanmean(by_turn)),
    }

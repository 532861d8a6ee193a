"""Says whom a spoken name stands for.

Reader networks share each mention's probability among the voices around it and nobody. A pair network then weighs all
that they found for one name and one voice.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from ...records import Floats
from .. import WEIGHTS
from .layers import Array, Weights, convolve, dense, lookup, read_weights, relu, softmax, unchanged, write_weights
from .lexicon import UNKNOWN, Lexicon

READERS = 3
"""On a phrase that none has met they disagree, and their mean is unsure."""
SLOTS = (0, 1, 2, 3, -1, -2)
"""Whom a mention can name: the current voice, the next three other voices, the last two."""
SIDE_TOKENS = 17
"""Read on each side of the name."""
EDGE_TOKENS = 10
"""Read from the end of the turn, from the start of the next, and from the start of the turn."""
MARKS = 6
"""A token is in the name's sentence, in its turn or further off, and has a capital or not."""
_LOST = 3
"""What the two convolutions take from each end."""
_NAME_AT = SIDE_TOKENS - _LOST
_EDGES_AT = _NAME_AT + SIDE_TOKENS + 1
REGIONS = (0, *(_NAME_AT + offset for offset in (-7, -2, 0, 1, 3, 8)), *(_EDGES_AT + EDGE_TOKENS * i for i in range(4)))
"""The bounds of the stretches that are pooled. They are narrower near the name, where position matters."""
_BLOCK_MENTIONS = 512
_FILE = "attribution.safetensors"


Round = Literal["first", "second"]
"""Pairs are weighed twice, the second time knowing how their rivals fared."""


class Readings(NamedTuple):
    """What a reader is given, with a row for each mention."""

    rows: Array
    """Lexicon rows: the name between its two sides, the three edges, and padding."""
    marks: Array
    facts: Array
    slot_facts: Array
    slot_filled: Array


READ_TOKENS = 2 * SIDE_TOKENS + 1 + 3 * EDGE_TOKENS + _LOST


def slot_scores(
    xp: Any, weights: Weights, table: Array, readings: Readings, drop: Callable[[Array], Array] = unchanged
) -> Array:
    """For each mention a score for each of `SLOTS`, then one for nobody."""
    rows = readings.rows
    values = dense(weights, "input", lookup(table, rows)) + lookup(weights["marks"], readings.marks)
    values = values + lookup(weights["words"], xp.where(rows < len(weights["words"]), rows, UNKNOWN))
    values = convolve(xp, weights, "mix0", values)
    values = values[:, 2:-2] + convolve(xp, weights, "mix1", values, 2)
    pooled = xp.concatenate([xp.amax(values[:, start:end], axis=1) for start, end in pairwise(REGIONS)], axis=-1)
    mention = relu(dense(weights, "text", drop(pooled)) + dense(weights, "facts", readings.facts))
    slots = dense(weights, "slots", mention).reshape(len(rows), len(SLOTS), -1)
    scores = dense(weights, "output", relu(slots + dense(weights, "slot_facts", readings.slot_facts)))[..., 0]
    scores = xp.where(readings.slot_filled, scores, -1e4)
    return xp.concatenate([scores, dense(weights, "nobody", mention)], axis=-1)


def read(weights: Weights, lexicon: Lexicon, readings: Readings) -> Floats:
    """One reader's probabilities."""
    starts = range(0, len(readings.rows), _BLOCK_MENTIONS)
    blocks = (Readings(*(array[i : i + _BLOCK_MENTIONS] for array in readings)) for i in starts)
    return softmax(np.concatenate([slot_scores(np, weights, lexicon.table, block) for block in blocks]))[:, :-1]


def pair_scores(weights: Weights, round_: Round, facts: Array) -> Array:
    """For each pair of a name and a voice, the log odds that the voice has the name."""
    bend = dense(weights, f"{round_}_output", relu(dense(weights, f"{round_}_hidden", facts)))
    return (bend + dense(weights, f"{round_}_direct", facts))[:, 0]


@dataclass(frozen=True, slots=True, eq=False)
class AttributionModel:
    lexicon: Lexicon
    weights: Weights

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> "AttributionModel":
        return cls(Lexicon.load(folder), read_weights(folder / _FILE))

    def save(self, folder: Path) -> None:
        write_weights(self.weights, folder / _FILE)

    def slot_probabilities(self, readings: Readings) -> Floats:
        """For each mention and each of `SLOTS`, the probability that the mention names that voice."""
        return np.mean([read(self.reader(number), self.lexicon, readings) for number in range(READERS)], axis=0)

    def reader(self, number: int) -> Weights:
        prefix = f"{number}."
        return {name.removeprefix(prefix): array for name, array in self.weights.items() if name.startswith(prefix)}

    def pair_probabilities(self, round_: Round, facts: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh(0.5 * pair_scores(self.weights, round_, facts))

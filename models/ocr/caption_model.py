"""The caption model: which words of a line are the name that it introduces, or else what kind of line it is.

Each word is the mean of its character n-gram vectors, joined to its shape and its lexicon traits. A bidirectional
GRU reads the line, and one softmax ranks every run of words, as the name, against the other kinds of line.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from ...records.similarity import Floats
from .. import WEIGHTS
from .caption_words import Lexicon, describe, split_words

LEXICON_FILE = "caption_lexicon.safetensors"
NETWORK_FILE = "caption_network.safetensors"

KINDS = ("title", "place", "sentence", "label")
"""What a line without a caption's name can be. A headline is a sentence; a logo or a show's name is a label."""
MAX_WORDS = 14
"""The words of a line that are read. A name and its title seldom take more."""
MAX_NAME_WORDS = 6
"""As in Maria de los Angeles van Dijk."""


@dataclass(frozen=True, slots=True)
class LineSense:
    """What a line says. The five probabilities add up to one."""

    words: tuple[str, ...]
    name_words: range
    """The likeliest name, if the line has one."""
    name: float
    title: float
    place: float
    sentence: float
    label: float


class CaptionModel:
    def __init__(self, lexicon: Lexicon, weights: dict[str, Floats]) -> None:
        self._lexicon = lexicon
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> Self:
        return cls(Lexicon(**load_file(folder / LEXICON_FILE)), load_file(folder / NETWORK_FILE))

    def sense(self, text: str) -> LineSense:
        words = split_words(text)
        if not words:
            return LineSense((), range(0), name=0.0, title=0.0, place=0.0, sentence=0.0, label=1.0)
        states = self._read(words[:MAX_WORDS])
        opens, within, closes = self._linear("name", states).T
        inside = np.concatenate([[0], np.cumsum(within)])
        runs = [range(i, j) for i in range(len(states)) for j in range(i + 1, min(i + MAX_NAME_WORDS, len(states)) + 1)]
        run_scores = [opens[run.start] + inside[run.stop] - inside[run.start] + closes[run.stop - 1] for run in runs]
        scores = np.concatenate([self._linear("kind", states.max(axis=0)), run_scores])
        shares = np.exp(scores - scores.max())
        shares /= shares.sum()
        kinds = dict(zip(KINDS, shares.tolist(), strict=False))
        return LineSense(tuple(words), runs[int(np.argmax(run_scores))], float(shares[len(KINDS) :].sum()), **kinds)

    def _read(self, words: list[str]) -> Floats:
        rows, facts = describe(words, self._lexicon)
        spelling = self._weights["grams.weight"][rows].sum(axis=1) / np.count_nonzero(rows, axis=1)[:, None]
        vectors = np.maximum(self._linear("word", np.hstack([spelling, facts], dtype=np.float32)), 0)
        return np.hstack([self._recur(vectors, ""), self._recur(vectors[::-1], "_reverse")[::-1]])

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{layer}.weight"].T + self._weights[f"{layer}.bias"]

    def _recur(self, vectors: Floats, direction: str) -> Floats:
        """One direction of torch's GRU."""
        input_weight, state_weight, input_bias, state_bias = (
            self._weights[f"gru.{part}_l0{direction}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        states = [np.zeros(state_weight.shape[1], np.float32)]
        for given in (vectors @ input_weight.T + input_bias).reshape(len(vectors), 3, -1):
            held = (state_weight @ states[-1] + state_bias).reshape(3, -1)
            reset, keep = 0.5 + 0.5 * np.tanh((given[:2] + held[:2]) / 2)
            states.append((1 - keep) * np.tanh(given[2] + reset * held[2]) + keep * states[-1])
        return np.array(states[1:])

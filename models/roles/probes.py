"""Linear probes of text: what kind of title a line is, and what role some passages point to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from ...records import Floats
from ...records.names.keys import plain_spelling
from ...records.similarity import unit

TITLE_ODDS = {  # host, commentator, reporter, other
    "host": (0.35, 0.005, 0.005, 0.002),
    "commentator": (0.003, 0.68, 0.01, 0.005),
    "reporter": (0.005, 0.02, 0.55, 0.003),
    "other": (0.02, 0.06, 0.04, 0.9),
    "journalist": (0.01, 0.22, 0.05, 0.01),
    "outlet": (0.06, 0.02, 0.22, 0.01),
    "place": (0.015, 0.01, 0.14, 0.03),
    "phrase": (0.06, 0.06, 0.06, 0.06),
}
"""How often each role is captioned with each kind of title. These are estimates: too few real captions have labels.

Hosts are captioned half as often as others. A channel's own reporter is given its name or a place, while a guest who
is called a journalist has come to give a view.
"""
TITLE_KINDS = tuple(TITLE_ODDS)
PLACES = ("speech", "opening", "endings", "prompts", "before", "after")
"""Where passages stand: among a person's own words, around their speeches, and on each side of their name."""
_GRAM, _BUCKETS = 4, 4096
_WORD = re.compile(r"\w+")

Terms = NDArray[np.uint32]
"""Hashes of words and of pairs of words, sorted."""


def title_scores(kinds: Floats) -> Floats:
    """From a row of chances of `TITLE_KINDS` to a score for each role. A row of NaN has no say."""
    return np.nan_to_num(np.log(kinds @ np.array(list(TITLE_ODDS.values()), np.float32)))


@lru_cache(maxsize=1 << 16)
def _hashes(text: str) -> tuple[int, ...]:
    words = _WORD.findall(text.lower())
    return tuple(crc32(term.encode()) for term in (*words, *map(" ".join, pairwise(words))))


def terms_in(texts: Iterable[str]) -> Terms:
    return np.array(sorted({term for text in texts for term in _hashes(text)}), np.uint32)


def term_table(rows: Sequence[Terms], vocabulary: Terms) -> csr_array:
    """Text in a language that the vocabulary lacks gives a row of nearly nothing, and so has no say."""
    lengths, terms = np.array([len(row) for row in rows]), np.concatenate(rows)
    columns = np.searchsorted(vocabulary, terms) % len(vocabulary)
    known = vocabulary[columns] == terms
    owners = np.repeat(np.arange(len(rows)), lengths)[known]
    return csr_array((lengths[owners] ** -0.5, (owners, columns[known])), (len(rows), len(vocabulary)))


def title_features(titles: Sequence[str], vectors: Floats) -> Floats:
    """Meaning and spelling. Runs of letters part near synonyms, and outlast a misread letter or a lost space."""
    grams = np.zeros((len(titles), _BUCKETS), np.float32)
    for row, title in zip(grams, titles, strict=True):
        letters = f" {plain_spelling(title).replace(' ', '')} ".encode()
        row[[crc32(letters[at : at + _GRAM]) % _BUCKETS for at in range(len(letters) - _GRAM + 1)]] = 1
    return np.hstack([vectors, unit(grams)])


@dataclass(frozen=True, slots=True, eq=False)
class Probes:
    titles: Floats
    """A row for each feature and one for the bias, and a column for each of `TITLE_KINDS`."""
    meanings: Floats
    """For each of `PLACES`: a row for each value of a sentence vector and one for the bias, and a column a role."""
    vocabulary: Terms
    terms: Floats
    """For each of `PLACES`: a row for each of the vocabulary, and a column a role."""

    def title_kinds(self, titles: Sequence[str], vectors: Floats) -> Floats:
        return softmax(title_features(titles, vectors) @ self.titles[:-1] + self.titles[-1], axis=-1)

    def by_meaning(self, vectors: Floats) -> Floats:
        """From a vector for each person and place to a row of scores for each person."""
        scores = np.einsum("npv,pvr->npr", vectors, self.meanings[:, :-1]) + self.meanings[:, -1]
        return scores.reshape(len(vectors), -1)

    def by_terms(self, terms: Sequence[Sequence[Terms]]) -> Floats:
        """From the terms of each place and person to a row of scores for each person."""
        return np.hstack([term_table(rows, self.vocabulary) @ own for rows, own in zip(terms, self.terms, strict=True)])

    def arrays(self) -> dict[str, NDArray]:
        return {f"probes.{field.name}": getattr(self, field.name) for field in fields(self)}

    @staticmethod
    def among(arrays: Mapping[str, NDArray]) -> "Probes":
        return Probes(*(arrays[f"probes.{field.name}"] for field in fields(Probes)))

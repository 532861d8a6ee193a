"""Cuts tokens into the encoder's subword pieces."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

SPECIALS = ("<pad>", "<unknown>", "<start>", "<gap>", "<turn>", "<full name>", "<lone name>")
PAD, UNKNOWN, START, GAP, TURN, FULL_NAME, LONE_NAME = range(len(SPECIALS))
_UNKNOWN_SCORE = -100.0
_MAX_LETTERS, _MAX_PIECES = 40, 6
"""Of one token. They bound the length of what the encoder reads, whatever the recogniser wrote."""


class Subwords:
    def __init__(self, pieces: Sequence[str], scores: Sequence[float]) -> None:
        """`pieces` start with `SPECIALS`, and `scores` are their log probabilities."""
        self.pieces, self.scores = pieces, scores
        self._numbers = {piece: number for number, piece in enumerate(pieces)}
        self._cut = lru_cache(maxsize=1 << 17)(self._cut_anew)

    def of(self, tokens: Sequence[str]) -> list[tuple[int, ...]]:
        """The pieces of each token. As in running text, no space precedes a mark or follows an elided word."""
        return [
            self._cut(token if token[0] in ",.?!'" or before.endswith("'") else f"▁{token}")
            for before, token in zip(["", *tokens], tokens, strict=False)
        ]

    def _cut_anew(self, text: str) -> tuple[int, ...]:
        """The likeliest pieces, as a unigram tokeniser chooses them."""
        text = unicodedata.normalize("NFKC", text)[:_MAX_LETTERS]
        best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
        for end in range(1, len(text) + 1):
            options = [(best[-1][0] + _UNKNOWN_SCORE, (*best[-1][1], UNKNOWN))]
            for start, (score, pieces) in enumerate(best):
                if number := self._numbers.get(text[start:end]):
                    options.append((score + self.scores[number], (*pieces, number)))
            best.append(max(options))
        return best[-1][1][:_MAX_PIECES]

"""Chooses the language of each window. Whisper translates whatever is not in the language that it is told."""

from collections import defaultdict
from collections.abc import Mapping

# Sound departs from the programme's usual language only if it is this sure, and the programme has had this much that
# was as sure. An accent or a noise can pass for another language for a few seconds.
MIN_OTHER_PROBABILITY = 0.9
MIN_OTHER_S = 8.0

Guess = Mapping[str, float]
"""The probability of each language."""


class Languages:
    """Those of one programme, so far."""

    def __init__(self) -> None:
        self._likely_s: dict[str, float] = defaultdict(float)
        self._sure_s: dict[str, float] = defaultdict(float)

    def count(self, guess: Guess, duration_s: float) -> None:
        for language, probability in guess.items():
            self._likely_s[language] += probability * duration_s
            self._sure_s[language] += (probability >= MIN_OTHER_PROBABILITY) * duration_s

    def of(self, guess: Guess, surrounding: str | None = None) -> str:
        """The language of a window, or of a passage in a window whose language is `surrounding`."""
        usual, own = max(self._likely_s, key=self._likely_s.__getitem__), max(guess, key=guess.__getitem__)
        is_sure = guess[own] >= MIN_OTHER_PROBABILITY and self._sure_s[own] >= MIN_OTHER_S
        return own if is_sure or own == usual else surrounding or usual

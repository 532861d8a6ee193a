"""Chooses the languages to try for each window. Whisper translates whatever is not in the language that it is told.

Its guess at the language is fooled by an accent or by a short passage. So a window is written down in the programme's
language first, and in another only if that text fits the sound badly. The text that fits better is kept.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

MIN_OTHER_PROBABILITY = 0.4  # for sound to be tried in another language than the programme's
MIN_OTHER_S = 1.0
MIN_RIVAL_PROBABILITY = 0.01
# In `Decoded.fit`, speech in its own language gets about -0.6, a translation -1.2, and English as Welsh less than -2.
DOUBTFUL_FIT, POOR_FIT = -0.8, -1.0
USUAL_LEAD = 0.15
MIN_OTHER_FIT = -1.6  # noise fits no language, and stays in the programme's

Guess = Mapping[str, float]
"""The probability of each language."""


@dataclass(frozen=True, slots=True)
class LanguageChoice:
    language: str
    rival: str | None = None
    is_rival_likely: bool = False

    def is_open(self, fit: float) -> bool:
        """Whether the rival must be tried too."""
        return self.rival is not None and fit < (DOUBTFUL_FIT if self.is_rival_likely else POOR_FIT)


def rival_wins(fit: float, rival_fit: float) -> bool:
    return rival_fit > max(fit + USUAL_LEAD, MIN_OTHER_FIT)


class Languages:
    """Those of one programme, so far. A language that the user gives stands for the one that is heard most."""

    def __init__(self, given: str | None = None) -> None:
        self._given = given
        self._likely_s: dict[str, float] = defaultdict(float)

    def count(self, guess: Guess, duration_s: float) -> None:
        for language, probability in guess.items():
            self._likely_s[language] += probability * duration_s

    def choice(self, guess: Guess, duration_s: float) -> LanguageChoice:
        commonest = max(self._likely_s, key=self._likely_s.__getitem__)
        usual = self._given or commonest
        own = max(guess, key=guess.__getitem__)
        if own not in (commonest, usual) and guess[own] >= MIN_OTHER_PROBABILITY and duration_s >= MIN_OTHER_S:
            return LanguageChoice(usual, own, is_rival_likely=True)
        rival = max(guess.keys() - {usual}, key=guess.__getitem__)
        return LanguageChoice(usual, rival if guess[rival] >= MIN_RIVAL_PROBABILITY and not self._given else None)

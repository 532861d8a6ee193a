"""A recogniser's words as timed tokens, from which mentions are cut."""

import re
from collections.abc import Sequence
from statistics import fmean

from ...records import Mention, Span, Word
from .tokens import joined, tokenize

_CONTEXT_TOKENS = 10
"""Enough to show, as evidence, why a name was given."""
_TRUSTED_PROBABILITY = 0.45
"""Whisper's mean word probability is far above this on speech. A rare name alone is often below, so the words
around it count too."""
_CREDIT_BEFORE = re.compile(
    r"(?:(?:subtitle[sd]|subtitling|subs|caption(?:s|ing|ed)|transcri(?:bed|ption|pt)|translat(?:ed|ion))"
    r"(?: \w+){0,2} by|(?:sous-titr\w+|transcription|traduction|traduit|relecture)(?: \w+){0,2} (?:par|de)"
    r"|sous-titrage|subt[ií]tulos(?: \w+)? (?:por|de)|untertitel\w*(?: \w+)? von|sottotitoli(?: \w+){0,3} (?:di|da)"
    r"|legendas? (?:por|de|pela)|ondertitel\w+(?: \w+)? door|(?:transcriber|translator|reviewer|traducteur"
    r"|relecteur|sous-titres|subtitles|untertitel|transcription|traduction),)[ ,]*$",
    re.IGNORECASE,
)
_CREDIT_NEARBY = re.compile(r"amara\W+org|soustitreur|castingwords", re.IGNORECASE)


class TimedTokens:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._tokens = tokenize([word.text for word in words])
        self.texts = self._tokens.texts
        self.words = [words[i] for i in self._tokens.first_words]
        """The word in which each token starts."""
        self.starts_s = [words[i].span.start for i in self._tokens.first_words]
        self.ends_s = [words[i].span.end for i in self._tokens.last_words]

    def mention(self, start: int, end: int, confidence: float) -> Mention | None:
        """The mention made of these tokens; None for a subtitler's credit, which Whisper invents on music."""
        left, right = max(0, start - _CONTEXT_TOKENS), min(len(self.texts), end + _CONTEXT_TOKENS)
        before, after = joined(self.texts[left:start]), joined(self.texts[end:right])
        if _CREDIT_BEFORE.search(before) or _CREDIT_NEARBY.search(joined(self.texts[left:right])):
            return None
        around = self._words[max(0, self._tokens.first_words[start] - 3) : self._tokens.last_words[end - 1] + 4]
        trust = min(1.0, fmean(word.probability for word in around) / _TRUSTED_PROBABILITY) ** 2
        span = Span(self.starts_s[start], self.ends_s[end - 1])
        return Mention(span, joined(self.texts[start:end]), before, after, round(confidence * trust, 3))

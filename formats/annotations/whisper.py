"""The JSON transcripts of WhisperX and Whisper."""

import json
from pathlib import Path

import msgspec

from ...records import InputError, Word
from ...records.geometry import spread
from ..text import Place, open_text


class _Timed(msgspec.Struct):
    start: float | None = None
    end: float | None = None


class _WhisperWord(_Timed):
    word: str = ""
    probability: float = 1.0
    """Whisper's. WhisperX's `score` is for the alignment, and says nothing of the word."""


class _WhisperSegment(_Timed):
    text: str = ""
    words: list[_WhisperWord] = []


class _File(msgspec.Struct):
    segments: list[_WhisperSegment]
    language: str | None = None


def read_whisper_json(path: Path) -> tuple[tuple[Word, ...], str | None]:
    """The words in time order, and the language."""
    with open_text(path) as text:
        content = text.read()
    try:  # WhisperX writes NaN for what it could not align
        file = msgspec.convert(json.loads(content, parse_constant=lambda _: None), _File, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a transcript as WhisperX writes it: {error}") from error
    words: list[Word] = []
    for segment in file.segments:
        if segment.start is None or segment.end is None:
            raise InputError(f"{path}: the segment {segment.text[:40]!r} has no start or no end")
        tokens, end = segment.words or [_WhisperWord(word=segment.text)], segment.start
        for position, token in enumerate(tokens):  # WhisperX times no numerals, so they take the gap that is left
            start = end if token.start is None else token.start
            later = (one.start for one in tokens[position + 1 :] if one.start is not None)
            end = max(start, next(later, segment.end)) if token.end is None else token.end
            parts = spread(Place(path, 0).parse_span(str(start), str(end)), token.word.split())
            words += (Word(span, text, min(1.0, max(0.0, token.probability))) for span, text in parts)
    return tuple(sorted(words, key=lambda word: word.span.start)), file.language and file.language.strip().lower()

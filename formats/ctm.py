"""NIST's CTM: a transcript with a timed word on each line."""

from collections import defaultdict
from pathlib import Path

from ..records import Word
from .text import read_rows


def read_ctm(path: Path) -> dict[str, tuple[Word, ...]]:
    """Each video's words, in time order. A confidence that is no probability, such as a log score, counts as none."""
    words: dict[str, list[Word]] = defaultdict(list)
    for row in read_rows(path):
        video, _, start, duration, text, *rest = row.expect("video channel start duration word", more=True)
        span = row.parse_lasting(start, duration)
        sure = row.parse_number(rest[0], "the confidence") if rest and rest[0].upper() not in ("NA", "<NA>") else 1.0
        if not text.startswith(("<", "[", "{")):  # silence, noise, hesitation
            words[video].append(Word(span, text, sure if 0 <= sure <= 1 else 1.0))
    return {video: tuple(sorted(own, key=lambda word: word.span.start)) for video, own in words.items()}

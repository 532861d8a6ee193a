"""Finds the names in another tool's raw screen text and transcript, with the code that finds a video's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ...models.ocr.caption_model import CaptionModel, caption_model
from ...records import Box, Caption, Cues, Mention, name_key
from ...records.captions import TextLine
from ...records.cues import UnplacedLine
from ...records.geometry import SpanIndex
from ..cues import names_among
from ..ocr import find_captions
from .truecasing import truecased

Found = TypeVar("Found", Caption, Mention)

# Lines with no place are set where captions stand: flush left, in rows from this height down.
_LEFT, _TOP, _ROW, _LETTER = 0.1, 0.75, 0.05, 0.012
# The lines of one overlay appear within this time.
_BUILD_S = 1.0


def with_names_found(cues: Cues) -> Cues:
    """The captions and mentions that were given stay, unless they are found again."""
    if cues.unplaced_lines:
        lines = list(_stacked(cues.unplaced_lines, caption_model()))
        found = find_captions(lines, cues.shots, cues.tracks, cues.duration_s, caption_model())
        captions = _joined([replace(caption, box=None) for caption in found], cues.captions)
        cues = replace(cues, captions=captions, unplaced_lines=())
    if cues.words and not (cues.models and cues.mentions):  # castlist's own export has been through the tagger
        words = truecased(cues.words)
        cues = replace(cues, words=words, mentions=_joined(names_among(words), cues.mentions))
    return cues


def _stacked(lines: Sequence[UnplacedLine], model: CaptionModel) -> Iterator[TextLine]:
    """Lines that appear together are one overlay, with the likeliest name on top."""
    overlays: list[list[UnplacedLine]] = []
    for line in lines:
        if not overlays or line.span.start > overlays[-1][0].span.start + _BUILD_S:
            overlays.append([])
        overlays[-1].append(replace(line, text=line.text.title()) if line.text.islower() else line)
    for overlay in overlays:
        for row, line in enumerate(sorted(overlay, key=lambda line: -model.sense(line.text).name)):
            top = _TOP + row * _ROW
            yield TextLine(line.span, Box(_LEFT, top, _LEFT + _LETTER * len(line.text), top + _ROW), line.text)


def _joined(found: Sequence[Found], given: Sequence[Found]) -> tuple[Found, ...]:
    index = SpanIndex([one.span for one in found])
    others = [
        one for one in given if name_key(one.name) not in {name_key(found[i].name) for i in index.overlapping(one.span)}
    ]
    return tuple(sorted([*found, *others], key=lambda one: (one.span, one.name)))

"""Running subtitles, told by their rhythm in any script. They are talk, but for the labels that say who is talking."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

from ...models.ocr.caption_model import LineSense
from ...records import Caption, Span
from .layout import Line
from .name_parts import split_line

_MAX_CUE_S = 8.0
"""Subtitlers' guidelines allow about seven seconds."""
_MAX_PAUSE_S, _SLACK_S = 2.0, 0.4
_MIN_CUES = 4
_QUICK_S, _SLOW_S = 2.0, 6.0
"""Text that changes within the first follows speech, whatever its case. Headlines that flip outlast the second."""
_MAX_NAMED_SHARE = 0.5
"""Name captions can follow one another too, as in a roll call."""
_MIN_STOPPED_SHARE = 0.3
"""Of the cues. Headlines that flip have no full stops, and their `Name: words` is a quotation."""
_ROWS, _ALIGNED = 1.7, 0.03
"""One place on screen: within this many line heights, with the centres or the left edges this close."""
_LABEL = re.compile(r"[->\s]*(?:([^:\[\](),.]{4,40}):(?!\s*[\"“«„])|\[([^\]]{4,40})\])")

Cue = list[Line]
"""The lines that come up together."""


def find_subtitles(lines: Sequence[Line]) -> list[list[Cue]]:
    """Each run of cues that follow one another in one place."""
    from scipy.cluster.hierarchy import DisjointSet  # half a second, which reading the pictures does without

    brief = sorted((line for line in lines if line.span.duration <= _MAX_CUE_S), key=lambda line: line.span.start)
    starts, runs = [line.span.start for line in brief], DisjointSet(range(len(brief)))
    for i, line in enumerate(brief):
        for j in range(bisect_left(starts, line.span.start), bisect_right(starts, line.span.end + _MAX_PAUSE_S)):
            follows = starts[j] > line.span.end - _SLACK_S or starts[j] < line.span.start + _SLACK_S
            if follows and _in_one_place(line, brief[j]):
                runs.merge(i, j)
    in_runs = (_cues(_without_staying([brief[i] for i in sorted(run)])) for run in runs.subsets())
    return [cues for cues in in_runs if _is_talk(cues)]


def speaker_labels(cues: Sequence[Cue], sense: Callable[[str], LineSense]) -> Iterator[Caption]:
    """A caption for each `NAME:` or `[Name]` that opens a cue."""
    if fmean(cue[-1].text.rstrip("\"'”»").endswith((*".?!。？！؟",)) for cue in cues) < _MIN_STOPPED_SHARE:
        return
    for line in (cue[0] for cue in cues):
        if match := _LABEL.match(line.text):
            label = sense(match[1] or match[2])
            if len(label.name_words) > 1 and label.name > 0.5:
                parts, confidence = split_line(label), round(label.name * line.seen.confidence, 3)
                yield Caption(line.span, parts.name, parts.written, "", line.box, confidence, labels_speech=True)


def _in_one_place(first: Line, second: Line) -> bool:
    a, b = first.box, second.box
    aligned = min(abs(a.centre[0] - b.centre[0]), abs(a.left - b.left)) < _ALIGNED
    return aligned and abs(a.centre[1] - b.centre[1]) < _ROWS * a.height and 0.7 < a.height / b.height < 1 / 0.7


def _without_staying(lines: list[Line]) -> list[Line]:
    """A caption next to subtitles stays while one of them comes and goes."""
    starts = [line.span.start for line in lines]

    def stays(span: Span) -> bool:
        later = lines[bisect_right(starts, span.start + _SLACK_S) : bisect_left(starts, span.end)]
        return any(line.span.end < span.end - _SLACK_S for line in later)

    return [line for line in lines if not stays(line.span)]


def _cues(lines: list[Line]) -> list[Cue]:
    breaks = [i for i, (a, b) in enumerate(pairwise(lines), 1) if b.span.start - a.span.start > _SLACK_S]
    return [sorted(lines[i:j], key=lambda line: line.box.top) for i, j in pairwise([0, *breaks, len(lines)])]


def _is_talk(cues: list[Cue]) -> bool:
    named = fmean(any(line.sense.name > 0.5 for line in cue) for cue in cues)
    if len({cue[0].text for cue in cues}) < _MIN_CUES or named > _MAX_NAMED_SHARE:
        return False
    initials = [word[0] for cue in cues for line in cue for word in line.text.split() if word[0].isalpha()]
    is_prose = 2 * sum(map(str.isupper, initials)) < len(initials)
    return median(cue[0].span.duration for cue in cues) < (_SLOW_S if is_prose else _QUICK_S)

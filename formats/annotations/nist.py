"""NIST's line formats for speech (RTTM, MDTM, UEM), and plain lists of instants."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from ...records import Span
from ..text import read_rows
from .labels import Annotations, KeyFrame, Label, Region, from_labels, token, video_of
from .repere import parse_modality

RTTM_TYPES = frozenset(
    {"SPEAKER", "SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH", "FILLER"}
    | {"EDIT", "IP", "SU", "CB", "A/P"}
)
_BLANK = re.compile(r"<?NA>?", re.IGNORECASE)
_FIGURE = re.compile(r"[-+]?[\d.,:]+(?:e[-+]?\d+)?")
_DEFAULT_IDS = frozenset({"<na>", "audio", "file", "stream", "waveform"})
"""What diarizers write when they are given samples, and no file name."""


def read_rttm(path: Path) -> Annotations:
    """The `SPEAKER` lines. A video's id or a name that has spaces is taken whole."""
    labels = []
    for row in read_rows(path):
        if (kind := row.fields[0].upper()) not in RTTM_TYPES:
            raise row.error(f"an RTTM line starts with SPEAKER, not with {row.fields[0][:40]!r}")
        if kind == "SPEAKER":
            fields = row.expect("SPEAKER video channel start duration <NA> <NA> name", more=True)
            blanks = (i for i in range(5, len(fields) - 2) if _BLANK.fullmatch(fields[i]))
            blank = next((i for i in blanks if all(map(_FIGURE.fullmatch, fields[i - 2 : i]))), 5)
            name = fields[blank + 2 :]
            for _ in ("confidence", "lookahead"):
                if len(name) > 1 and (_BLANK.fullmatch(name[-1]) or _FIGURE.fullmatch(name[-1])):
                    name.pop()
            span = row.parse_lasting(fields[blank - 2], fields[blank - 1])
            labels.append(Label(" ".join(fields[1 : blank - 3]), span, "speaker", " ".join(name)))
    return from_labels(labels)


def read_rttms(paths: Iterable[Path]) -> dict[Path, Annotations]:
    """Files that carry one id, and cannot be parts of one recording, are each the video that they are named after."""
    parts = {path: read_rttm(path) for path in paths}
    by_id: defaultdict[str, list[Path]] = defaultdict(list)
    for path, part in parts.items():
        if len(videos := part.videos()) == 1:
            by_id[videos[0]].append(path)
    for video, files in by_id.items():
        if any(video.lower() in _DEFAULT_IDS or _clash(parts[a], parts[b]) for a, b in combinations(files, 2)):
            note = f"Several RTTM files carry the id {video}, so each is taken for the video that it is named after"
            parts |= {file: replace(parts[file].renamed({video: video_of(file)}), notes=(note,)) for file in files}
    return parts


def _clash(*parts: Annotations) -> bool:
    """Parts of one recording differ in their speakers, or in their stretches of time."""
    ours, theirs = (Span(min(x.span.start for x in p.labels), max(x.span.end for x in p.labels)) for p in parts)
    return ours.overlap(theirs) > 0 and bool(set.intersection(*({x.name for x in p.labels} for p in parts)))


def rttm_text(labels: Iterable[Label]) -> str:
    return "".join(
        f"SPEAKER {token(x.video)} 1 {x.span.start:.3f} {round(x.span.end, 3) - round(x.span.start, 3):.3f}"
        f" <NA> <NA> {token(x.name)} <NA> <NA>\n"
        for x in labels
        if x.modality == "speaker"
    )


def read_mdtm(path: Path) -> Annotations:
    labels = []
    for row in read_rows(path):
        fields = row.expect("video channel start duration type confidence subtype name", more=True)
        span = row.parse_lasting(fields[2], fields[3])
        labels.append(Label(fields[0], span, parse_modality(row, fields[4]), " ".join(fields[7:])))
    return from_labels(labels)


def read_uem(path: Path) -> Annotations:
    regions = []
    for row in read_rows(path):
        video, _, start, end = row.expect("video channel start end")
        regions.append(Region(video, row.parse_span(start, end)))
    return Annotations(regions=tuple(regions))


def read_frames(path: Path) -> Annotations:
    """Lines of `video seconds`: the instants at which to score."""
    frames = []
    for row in read_rows(path):
        video, time = row.expect("video seconds")
        frames.append(KeyFrame(video, row.parse_seconds(time, "the time")))
    return Annotations(frames=tuple(frames))

"""NIST's line formats for speech (RTTM, MDTM, UEM), and plain lists of videos and instants."""

from collections.abc import Iterable
from pathlib import Path

from ...records import Span
from ..text import Row, read_lines, read_rows
from .labels import Annotations, KeyFrame, Label, Region, from_labels, token
from .repere import parse_modality

RTTM_TYPES = frozenset(
    {"SPEAKER", "SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH", "FILLER"}
    | {"EDIT", "IP", "SU", "CB", "A/P"}
)


def read_rttm(path: Path) -> Annotations:
    """The `SPEAKER` lines. A name that was typed with spaces is taken whole."""
    labels = []
    for row in read_rows(path):
        if (kind := row.fields[0].upper()) not in RTTM_TYPES:
            raise row.error(f"an RTTM line starts with SPEAKER, not with {row.fields[0][:40]!r}")
        if kind == "SPEAKER":
            fields = row.expect("SPEAKER video channel start duration <NA> <NA> name", more=True)
            name = [fields[7], *(word for word in fields[8:] if word[0].isalpha() and word.upper() != "NA")]
            labels.append(Label(fields[1], _span(row, fields[3], fields[4]), "speaker", " ".join(name)))
    return from_labels(labels)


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
        span = _span(row, fields[2], fields[3])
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


def read_video_list(path: Path) -> list[str]:
    """A `.lst` file: one video id a line."""
    return [line for _, line in read_lines(path) if not line.startswith((";", "# "))]


def _span(row: Row, start: str, duration: str) -> Span:
    start_s = row.parse_seconds(start, "the start")
    # Rounded, so that a turn that ends where the next one starts doesn't overlap it by a floating-point error.
    return row.checked_span(round(start_s, 9), round(start_s + row.parse_seconds(duration, "the duration"), 9))

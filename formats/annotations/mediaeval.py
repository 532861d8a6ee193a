"""The files of the MediaEval 2015 Person Discovery task."""

from collections.abc import Iterable
from pathlib import Path

from ..text import Row, read_lines, read_rows
from .labels import Annotations, ListedShot, ShotEvidence, ShotLabel, covering, token


def read_shots(path: Path) -> Annotations:
    shots = []
    for row in read_rows(path):
        video, shot, start, end, *_ = row.expect("video shot start end", more=True)
        shots.append(ListedShot(video, _shot(row, shot), row.parse_span(start, end)))
    return Annotations(shots=tuple(shots))


def read_consensus(path: Path) -> Annotations:
    shots = [ListedShot(row.expect("video shot")[0], _shot(row, row.fields[1])) for row in read_rows(path)]
    return Annotations(consensus=tuple(shots))


def read_shot_reference(path: Path) -> Annotations:
    labels = []
    for row in read_rows(path):
        video, shot, name = row.expect("video shot name")
        labels.append(ShotLabel(video, _shot(row, shot), name))
    return _from_shot_labels(labels)


def read_shot_labels(path: Path) -> Annotations:
    labels = []
    for row in read_rows(path):
        video, shot, name, confidence = row.expect("video shot name confidence")
        labels.append(ShotLabel(video, _shot(row, shot), name, row.parse_number(confidence, "the confidence")))
    return _from_shot_labels(labels)


def read_evidence_reference(path: Path) -> Annotations:
    evidence = []
    for row in read_rows(path):
        video, shot, name, source = row.expect("video shot name source")
        evidence.append(ShotEvidence(video, _shot(row, shot), name, _source(row, source, ("image", "audio", "both"))))
    return Annotations(evidence=tuple(evidence))


def read_evidence(path: Path) -> Annotations:
    evidence: dict[str, ShotEvidence] = {}
    for row in read_rows(path):
        name, video, shot, source = row.expect("name video shot source")
        given = ShotEvidence(video, _shot(row, shot), name, _source(row, source, ("image", "audio")))
        if evidence.setdefault(name, given) != given:
            raise row.error(f"{name} has a second evidence; MediaEval allows one for each name")
    return Annotations(evidence=tuple(evidence.values()))


def read_queries(path: Path) -> Annotations:
    return Annotations(queries=tuple(line for _, line in read_lines(path) if not line.startswith((";", "#"))))


def label_text(labels: Iterable[ShotLabel]) -> str:
    """Confidences keep every digit, since rounding would make ties and change the ranking."""
    return "".join(f"{token(x.video)} {x.shot:06d} {x.name} {float(x.confidence)!r}\n" for x in labels)


def evidence_text(evidence: Iterable[ShotEvidence]) -> str:
    return "".join(f"{x.name} {token(x.video)} {x.shot:06d} {x.source}\n" for x in evidence)


def _from_shot_labels(labels: list[ShotLabel]) -> Annotations:
    return Annotations(covering((label.video for label in labels), ["shot"]), shot_labels=tuple(labels))


def _shot(row: Row, text: str) -> int:
    return row.parse_integer(text, "the shot number")


def _source(row: Row, text: str, allowed: tuple[str, ...]) -> str:
    if text.lower() not in allowed:
        raise row.error(f"the source is {text[:40]!r}; write {' or '.join(allowed)}")
    return text.lower()

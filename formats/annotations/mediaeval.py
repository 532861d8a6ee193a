"""The files of the MediaEval 2015 Person Discovery task."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..text import Row, read_entries, read_rows
from .labels import Annotations, ListedShot, ShotEvidence, ShotLabel, covering, token


def read_shots(path: Path) -> Annotations:
    lines = _lines(path, "start end", more=True)
    return Annotations(shots=tuple(ListedShot(*shot, row.parse_span(*rest[:2])) for row, shot, rest in lines))


def read_consensus(path: Path) -> Annotations:
    return Annotations(consensus=tuple(ListedShot(*shot) for _, shot, _ in _lines(path)))


def read_shot_reference(path: Path) -> Annotations:
    return _from_shot_labels([ShotLabel(*shot, name) for _, shot, (name,) in _lines(path, "name")])


def read_shot_labels(path: Path) -> Annotations:
    labels = [
        ShotLabel(*shot, name, row.parse_number(confidence, "the confidence"))
        for row, shot, (name, confidence) in _lines(path, "name confidence")
    ]
    return _from_shot_labels(labels)


def read_evidence_reference(path: Path) -> Annotations:
    evidence = [
        ShotEvidence(*shot, name, _source(row, source, ("image", "audio", "both")))
        for row, shot, (name, source) in _lines(path, "name source")
    ]
    return Annotations(evidence=tuple(evidence))


def read_evidence(path: Path) -> Annotations:
    evidence: dict[str, ShotEvidence] = {}
    for row in read_rows(path):
        name, video, shot, source = row.expect("name video shot source")
        number = row.parse_integer(shot, "the shot number")
        given = ShotEvidence(video, number, name, _source(row, source, ("image", "audio")))
        if evidence.setdefault(name, given) != given:
            raise row.error(f"{name} has a second evidence; MediaEval allows one for each name")
    return Annotations(evidence=tuple(evidence.values()))


def read_queries(path: Path) -> Annotations:
    return Annotations(queries=tuple(line for line in read_entries(path) if not line.startswith("#")))


def label_text(labels: Iterable[ShotLabel]) -> str:
    """Confidences keep every digit, since rounding would make ties and change the ranking."""
    return "".join(f"{token(x.video)} {x.shot:06d} {x.name} {float(x.confidence)!r}\n" for x in labels)


def evidence_text(evidence: Iterable[ShotEvidence]) -> str:
    return "".join(f"{x.name} {token(x.video)} {x.shot:06d} {x.source}\n" for x in evidence)


def _from_shot_labels(labels: list[ShotLabel]) -> Annotations:
    return Annotations(covering((label.video for label in labels), ["shot"]), shot_labels=tuple(labels))


def _lines(path: Path, rest: str = "", more: bool = False) -> Iterator[tuple[Row, tuple[str, int], list[str]]]:
    """Lines that start with a video and a shot: each with those two, and with the fields that `rest` names."""
    for row in read_rows(path):
        video, shot, *others = row.expect(f"video shot {rest}".strip(), more)
        yield row, (video, row.parse_integer(shot, "the shot number")), others


def _source(row: Row, text: str, allowed: tuple[str, ...]) -> str:
    if text.lower() not in allowed:
        raise row.error(f"the source is {text[:40]!r}; write {' or '.join(allowed)}")
    return text.lower()

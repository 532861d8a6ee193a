"""REPERE's line format, and the per-frame XML reference that shares its `.ref` suffix."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...records import name_key
from ..text import Place, read_rows
from .editors.xml_files import read_xml
from .labels import (
    MODALITIES,
    MODALITY_WORDS,
    Annotations,
    KeyFrame,
    Label,
    Modality,
    covering,
    from_labels,
    token,
    video_of,
)

PERSON_TAG = re.compile(r"<pers=([^<>]*)>")
"""Marks a name in a transcript or an overlay. One tag can hold several names, between commas."""


def tagged_names(text: str) -> list[str]:
    return [name.strip() for names in PERSON_TAG.findall(text) for name in names.split(",") if name.strip()]


def untagged(text: str) -> str:
    return " ".join(PERSON_TAG.sub(" ", text).replace("</pers>", " ").split())


def parse_modality(place: Place, text: str) -> Modality:
    if (modality := MODALITY_WORDS.get(name_key(text))) is None:
        raise place.error(f"the modality is {text[:40]!r}; write one of {', '.join(MODALITIES)}")
    return modality


def read_repere(path: Path) -> Annotations:
    """Lines of `video start end modality name`. A name that was typed with spaces is taken whole."""
    labels = []
    for row in read_rows(path):
        video, start, end, modality, *name = row.expect("video start end modality name", more=True)
        if not all(re.search(r"[^\W\d]", word) and word.lower() not in MODALITIES for word in name[1:]):
            row.expect("video start end modality name")
        labels.append(Label(video, row.parse_span(start, end), parse_modality(row, modality), " ".join(name)))
    return from_labels(labels)


def repere_text(labels: Iterable[Label]) -> str:
    return "".join(
        f"{token(x.video)} {x.span.start:.3f} {x.span.end:.3f} {x.modality} {token(x.name)}\n" for x in labels
    )


def read_frame_reference(path: Path) -> Annotations:
    """Who is heard, seen and captioned in each annotated frame. A `?` before a name is dropped."""
    video, frames = video_of(path), []
    for frame in read_xml(path, "reference").descendants("frame"):
        names: dict[Modality, tuple[str, ...]] = {}
        for child in frame.children:
            if child.tag in MODALITIES:
                names[child.tag] = (*names.get(child.tag, ()), *(name.lstrip("?") for name in child.text.split()))
        frames.append(KeyFrame(video, frame.parse_seconds(frame.require("time"), "the time"), names))
    nobody: dict[Modality, tuple[str, ...]] = {modality: () for frame in frames for modality in frame.names}
    return Annotations(
        covering([video], nobody), frames=tuple(KeyFrame(video, f.time, nobody | f.names) for f in frames)
    )

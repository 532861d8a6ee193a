"""ELAN annotation files (`.eaf`)."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import SubElement, indent, tostring

from ....records import Result, Role, Span, name_key
from ....records.geometry import SpanIndex
from ...result_labels import labels_of
from ...role_labels import parse_role
from ...text import MAX_TIME_S
from ..labels import MODALITIES, MODALITY_WORDS, Annotations, Label, Modality, covering, video_of
from .xml_files import Element, read_xml

_MAX_NAME_WORDS = 5
"""A tier whose values are mostly longer than this, or end like sentences, holds a transcript and not names."""
_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_HEADER = {
    "AUTHOR": "castlist",
    "DATE": "1970-01-01T00:00:00+00:00",  # required by the schema; fixed, so that one result always gives one file
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def read_eaf(path: Path) -> Annotations:
    """Reads tiers that are named after a modality or have a participant; failing those, tiers named after speakers."""
    document, video = read_xml(path, "ANNOTATION_DOCUMENT"), video_of(path)
    spans = _spans(document)
    tiers = list(document.descendants("TIER"))
    role_tiers = [tier for tier in tiers if _first_word(tier.get("TIER_ID")) in ("role", "roles")]
    tiers = [tier for tier in tiers if tier not in role_tiers and (not tier.get("PARENT_REF") or _holds_names(tier))]
    marked = [tier for tier in tiers if _modality(tier) or tier.get("PARTICIPANT")]
    labels = []
    for tier in marked or tiers:
        modality, person = _modality(tier) or "speaker", tier.get("PARTICIPANT") or tier.get("TIER_ID")
        holds_names = _holds_names(tier)
        found = [
            Label(video, span, modality, value) if holds_names else Label(video, span, modality, person, text=value)
            for span, value, _ in _entries(tier, spans)
        ]
        own = [other for other in role_tiers if other.get("PARENT_REF") == tier.get("TIER_ID")]
        free = [t for t in role_tiers if not t.get("PARENT_REF") and t.get("PARTICIPANT") in ("", person)]
        labels += _with_roles(found, own or (free if modality == "speaker" else []), spans)
    skipped = [tier.get("TIER_ID") for tier in tiers if marked and tier not in marked and tier.children]
    notes = [f"{path.name}: tiers with no modality and no participant were left out: {', '.join(skipped)}"]
    layers: list[Modality] = [_modality(tier) or "speaker" for tier in marked or tiers if tier.children]
    return Annotations(covering([video], layers), tuple(labels), notes=tuple(notes if skipped else ()))


def _first_word(text: str) -> str:
    return name_key(text).partition("_")[0].rstrip("0123456789")


def _modality(tier: Element) -> Modality | None:
    by_type = MODALITY_WORDS.get(name_key(tier.get("LINGUISTIC_TYPE_REF")))
    by_id = MODALITY_WORDS.get(name_key(tier.get("TIER_ID"))) or MODALITY_WORDS.get(_first_word(tier.get("TIER_ID")))
    return by_id or by_type


def _holds_names(tier: Element) -> bool:
    """Whether the tier is one modality with names as its values, and not one person with words as its values."""
    word = _first_word(tier.get("TIER_ID"))
    if tier.get("PARTICIPANT") or word == "speech" or not MODALITY_WORDS.keys() & {word, name_key(tier.get("TIER_ID"))}:
        return False
    values = [value.text for value in tier.descendants("ANNOTATION_VALUE")]
    names = [v for v in values if v and len(v.split()) <= _MAX_NAME_WORDS and not v.endswith((".", "?", "!", ","))]
    return 2 * len(names) >= len(values)


def _spans(document: Element) -> dict[str, Span | None]:
    """The time of each annotation, by its id. ELAN leaves some subdivisions without a time."""
    origins = [media.get("TIME_ORIGIN") for media in document.descendants("MEDIA_DESCRIPTOR")]
    origin_ms = document.parse_integer(origins[0], "the time origin") if origins and origins[0] else 0
    times = {}
    for slot in document.descendants("TIME_SLOT"):
        if slot.get("TIME_VALUE"):
            time = (origin_ms + slot.parse_integer(slot.get("TIME_VALUE"), "the time")) / 1000
            if abs(time) > MAX_TIME_S:
                raise slot.error("the time is more than a week; give it in milliseconds")
            times[slot.get("TIME_SLOT_ID")] = time
    spans: dict[str, Span | None] = {}
    for entry in document.descendants("ALIGNABLE_ANNOTATION"):
        start, end = times.get(entry.get("TIME_SLOT_REF1")), times.get(entry.get("TIME_SLOT_REF2"))
        spans[entry.get("ANNOTATION_ID")] = None if start is None or end is None else entry.checked_span(start, end)
    for entry in document.descendants("REF_ANNOTATION"):
        spans[entry.get("ANNOTATION_ID")] = spans.get(entry.get("ANNOTATION_REF"))
    return spans


def _entries(tier: Element, spans: dict[str, Span | None]) -> list[tuple[Span, str, Element]]:
    entries = []
    for entry in (entry for annotation in tier.descendants("ANNOTATION") for entry in annotation.children):
        if (span := spans.get(entry.get("ANNOTATION_ID"))) is None:
            raise entry.error("this annotation has no start or no end; align it in ELAN")
        entries.append((span, " ".join(value.text for value in entry.descendants("ANNOTATION_VALUE")), entry))
    return entries


def _with_roles(labels: list[Label], role_tiers: list[Element], spans: dict[str, Span | None]) -> list[Label]:
    roles: list[tuple[Span, Role | None]] = [
        (span, parse_role(entry, value)) for tier in role_tiers for span, value, entry in _entries(tier, spans)
    ]
    index = SpanIndex([span for span, _ in roles])

    def role_during(span: Span) -> Role | None:
        best = max(index.overlapping(span), key=lambda i: roles[i][0].overlap(span), default=None)
        return None if best is None or 2 * roles[best][0].overlap(span) < span.duration else roles[best][1]

    return [replace(label, role=role_during(label.span)) for label in labels]


def eaf_text(result: Result) -> str:
    """A tier for each person and modality, since annotations within a tier may not overlap. Turns carry roles."""
    document = Node("ANNOTATION_DOCUMENT", _HEADER)
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if result.recording:
        url = Path(result.recording.path).absolute().as_uri()
        SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=url, MIME_TYPE="video/*")
    order = SubElement(document, "TIME_ORDER")
    numbers = count(1)
    for (modality, name), entries in _tiers(labels_of(result)).items():
        tier_id = f"{modality}: {name}"
        tier = SubElement(document, "TIER", TIER_ID=tier_id, PARTICIPANT=name, LINGUISTIC_TYPE_REF=modality)
        roles = Node("TIER", TIER_ID=f"role: {name}", PARTICIPANT=name, LINGUISTIC_TYPE_REF="role", PARENT_REF=tier_id)
        for start_ms, end_ms, label in entries:
            entry_id, slots = f"a{next(numbers)}", {}
            for side, time_ms in (("TIME_SLOT_REF1", start_ms), ("TIME_SLOT_REF2", end_ms)):
                slots[side] = f"ts{len(order) + 1}"
                SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slots[side], TIME_VALUE=str(time_ms))
            _annotate(tier, "ALIGNABLE_ANNOTATION", label.text or name, ANNOTATION_ID=entry_id, **slots)
            if label.role:
                _annotate(
                    roles, "REF_ANNOTATION", label.role, ANNOTATION_ID=f"a{next(numbers)}", ANNOTATION_REF=entry_id
                )
        if len(roles):
            document.append(roles)
    order[:] = sorted(order, key=lambda slot: int(slot.attrib["TIME_VALUE"]))
    for modality in MODALITIES:
        SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=modality, TIME_ALIGNABLE="true")
    link = "Symbolic_Association"
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="role", TIME_ALIGNABLE="false", CONSTRAINTS=link)
    SubElement(document, "CONSTRAINT", STEREOTYPE=link, DESCRIPTION="1-1 association with a parent annotation")
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, encoding="unicode")}\n'


def _tiers(labels: list[Label]) -> dict[tuple[str, str], list[tuple[int, int, Label]]]:
    """Labels by modality and name, with times in milliseconds. One that overlaps the last starts where that ends."""
    tiers: defaultdict[tuple[str, str], list[tuple[int, int, Label]]] = defaultdict(list)
    for label in sorted(labels, key=lambda label: MODALITIES.index(label.modality)):
        tier = tiers[label.modality, _NOT_XML.sub(" ", label.name)]
        start_ms, end_ms = max(round(1000 * label.span.start), tier[-1][1] if tier else 0), round(1000 * label.span.end)
        if end_ms > start_ms:
            tier.append((start_ms, end_ms, label))
    return tiers


def _annotate(tier: Node, kind: str, value: str, **attributes: str) -> None:
    entry = SubElement(SubElement(tier, "ANNOTATION"), kind, attributes)
    SubElement(entry, "ANNOTATION_VALUE").text = _NOT_XML.sub(" ", value)

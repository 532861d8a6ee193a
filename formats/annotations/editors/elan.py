"""ELAN annotation files (`.eaf`)."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import SubElement

from ....records import Result, Span, name_key
from ...exports.xml_writing import NOT_XML, xml_text
from ...result_labels import labels_of
from ...text import MAX_TIME_S
from ..labels import MODALITIES, Annotations, Label
from .tiers import Tier, read_tiers
from .xml_files import Element, read_xml

_NOBODY = frozenset({"", "none", "n_a", "na", "unspecified"})
"""What stands as the participant of a tier that has none."""
_HEADER = {
    "AUTHOR": "castlist",
    "DATE": "1970-01-01T00:00:00+00:00",  # required by the schema; fixed, so that one result always gives one file
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def read_eaf(path: Path) -> Annotations:
    document = read_xml(path, "ANNOTATION_DOCUMENT")
    spans = _spans(document)
    return read_tiers(path, [_tier(tier, spans) for tier in document.descendants("TIER")])


def _tier(tier: Element, spans: dict[str, Span | None]) -> Tier:
    entries = [
        (spans.get(entry.get("ANNOTATION_ID")), " ".join(v.text for v in entry.descendants("ANNOTATION_VALUE")), entry)
        for annotation in tier.descendants("ANNOTATION")
        for entry in annotation.children
    ]
    participant = "" if name_key(tier.get("PARTICIPANT")) in _NOBODY else tier.get("PARTICIPANT")
    return Tier(tier.get("TIER_ID"), entries, participant, tier.get("LINGUISTIC_TYPE_REF"), tier.get("PARENT_REF"))


def _spans(document: Element) -> dict[str, Span | None]:
    """The time of each annotation, by its id."""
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
    return xml_text(document)


def _tiers(labels: list[Label]) -> dict[tuple[str, str], list[tuple[int, int, Label]]]:
    """Labels by modality and name, with times in milliseconds. One that overlaps the last starts where that ends."""
    tiers: defaultdict[tuple[str, str], list[tuple[int, int, Label]]] = defaultdict(list)
    for label in sorted(labels, key=lambda label: MODALITIES.index(label.modality)):
        tier = tiers[label.modality, NOT_XML.sub(" ", label.name)]
        start_ms, end_ms = max(round(1000 * label.span.start), tier[-1][1] if tier else 0), round(1000 * label.span.end)
        if end_ms > start_ms:
            tier.append((start_ms, end_ms, label))
    return tiers


def _annotate(tier: Node, kind: str, value: str, **attributes: str) -> None:
    entry = SubElement(SubElement(tier, "ANNOTATION"), kind, attributes)
    SubElement(entry, "ANNOTATION_VALUE").text = NOT_XML.sub(" ", value)

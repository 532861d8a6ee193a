"""ELAN annotation files (`.eaf`)."""

from pathlib import Path

from ....records import Span, name_key
from ...text import MAX_TIME_S
from ..labels import Annotations
from .tiers import Tier, read_tiers
from .xml_files import Element, read_xml

_NOBODY = frozenset({"", "none", "n_a", "na", "unspecified"})
"""What stands as the participant of a tier that has none."""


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

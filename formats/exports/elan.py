"""ELAN annotation files (`.eaf`)."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element

from ...records import Result
from ..annotations.labels import MODALITIES, Label
from ..result_labels import labels_of
from .xml_writing import NOT_XML, element, xml_text

_HEADER = {
    "AUTHOR": "castlist",
    "DATE": "1970-01-01T00:00:00+00:00",  # required by the schema; fixed, so that one result always gives one file
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_LINK = "Symbolic_Association"


def eaf_text(result: Result) -> str:
    """A tier for each person and modality, since annotations within a tier may not overlap. Turns carry roles."""
    slots, tiers, ids = [], [], (f"a{number}" for number in count(1))

    def slot(time_ms: int) -> str:
        slots.append(element("TIME_SLOT", TIME_SLOT_ID=f"ts{len(slots) + 1}", TIME_VALUE=time_ms))
        return f"ts{len(slots)}"

    for (modality, name), entries in _tiers(labels_of(result)).items():
        timed, roles, tier_id = [], [], f"{modality}: {name}"
        for start_ms, end_ms, label in entries:
            id, times = next(ids), {"TIME_SLOT_REF1": slot(start_ms), "TIME_SLOT_REF2": slot(end_ms)}
            timed.append(_annotation("ALIGNABLE_ANNOTATION", label.text or name, ANNOTATION_ID=id, **times))
            if label.role:
                roles.append(_annotation("REF_ANNOTATION", label.role, ANNOTATION_ID=next(ids), ANNOTATION_REF=id))
        tiers.append(element("TIER", *timed, TIER_ID=tier_id, PARTICIPANT=name, LINGUISTIC_TYPE_REF=modality))
        if roles:
            about = {"TIER_ID": f"role: {name}", "PARTICIPANT": name, "LINGUISTIC_TYPE_REF": "role"}
            tiers.append(element("TIER", *roles, **about, PARENT_REF=tier_id))
    url = result.recording and Path(result.recording.path).absolute().as_uri()
    media = url and element("MEDIA_DESCRIPTOR", MEDIA_URL=url, MIME_TYPE="video/*")
    header = element("HEADER", media, TIME_UNITS="milliseconds")
    header.set("MEDIA_FILE", "")  # which `element` would leave out, as empty
    document = element(
        "ANNOTATION_DOCUMENT",
        header,
        element("TIME_ORDER", *sorted(slots, key=lambda slot: int(slot.attrib["TIME_VALUE"]))),
        *tiers,
        *(element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=modality, TIME_ALIGNABLE="true") for modality in MODALITIES),
        element("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="role", TIME_ALIGNABLE="false", CONSTRAINTS=_LINK),
        element("CONSTRAINT", STEREOTYPE=_LINK, DESCRIPTION="1-1 association with a parent annotation"),
        **_HEADER,
    )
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


def _annotation(kind: str, value: str, **attributes: str) -> Element:
    return element("ANNOTATION", element(kind, element("ANNOTATION_VALUE", value), **attributes))

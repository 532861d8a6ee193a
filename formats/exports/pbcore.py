"""PBCore 2.1: a record for a video, with its named people as contributors and a part for each appearance."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from xml.etree.ElementTree import Element

from ...records import Result
from ...records.names.name_list import NameList
from ...records.timecodes import precise_clock
from ..name_list import name_list_for
from .catalogue import CatalogueRow, authority_of, catalogue_rows
from .xml_writing import DECLARATION, element, xml_text

_NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
_AUTHORITIES = (
    ("wikidata|qid", r"Q\d+", "Wikidata", "http://www.wikidata.org/entity/"),
    ("isni", r"\d{15}[\dX]", "ISNI", "https://isni.org/isni/"),
    ("viaf", r"\d+", "VIAF", "https://viaf.org/viaf/"),
)
"""A column's heading, the form of its ids, the authority, and what makes an id a URI."""


def pbcore_text(result: Result, names: Path | None = None) -> str:
    name_list, by_name = name_list_for(result, names), defaultdict(list)
    rows = [row for row in catalogue_rows(result, name_list) if row.name]
    for row in rows:
        by_name[row.name].append(row)
    unnamed = sum(not person.name for person in result.people)
    about = f"People seen or heard, as found by castlist: {len(by_name)} named, {unnamed} unnamed."
    document = element(
        "pbcoreDescriptionDocument",
        *_required(result.video, result.video, about),
        *(_contributor(own, name_list) for own in by_name.values()),
        _instantiation(result),
        result.damage and element("pbcoreAnnotation", f"The analysis is partial: {result.damage}."),
        *(_part(row, number, name_list) for number, row in enumerate(rows, 1)),
        xmlns=_NAMESPACE,
    )
    return xml_text(document)


def pbcore_collection(documents: Iterable[str]) -> Iterator[str]:
    yield f'{DECLARATION}<pbcoreCollection xmlns="{_NAMESPACE}">\n'
    yield from (document.removeprefix(DECLARATION) for document in documents)
    yield "</pbcoreCollection>\n"


def _required(identifier: str, title: str, description: str) -> Iterator[Element]:
    yield element("pbcoreIdentifier", identifier, source="castlist")
    yield element("pbcoreTitle", title)
    yield element("pbcoreDescription", description)


def _contributor(rows: Sequence[CatalogueRow], name_list: NameList) -> Element:
    """One person, from the start of their first appearance to the end of their last."""
    name, best = rows[0].name, max(rows, key=lambda row: (row.checked, row.confidence))
    roles = ("speaker" if row.role in ("other", "") else row.role for row in rows if row.speaking_s)
    basis = "checked" if best.checked else f"automatic, confidence {best.confidence:.2f}"
    person = element(
        "contributor",
        name,
        affiliation=next((row.title for row in rows if row.title), ""),
        **_authority(*authority_of(name, name_list)),
        annotation=f"Named by {best.named_by.replace('+', ', ').replace('_', ' ') or 'castlist'} ({basis})",
        startTime=precise_clock(rows[0].start),
        endTime=precise_clock(max(row.end for row in rows)),
        timeAnnotation=f"first to last of {len(rows)} appearances" if len(rows) > 1 else "",
    )
    return element("pbcoreContributor", person, *(element("contributorRole", r.title()) for r in dict.fromkeys(roles)))


def _authority(heading: str, identifier: str) -> dict[str, str]:
    for headings, form, source, prefix in _AUTHORITIES:
        if re.match(headings, heading):
            bare = identifier.replace(" ", "")
            return {"source": source, "ref": prefix + bare if re.fullmatch(form, bare) else identifier}
    return {"source": heading, "ref": identifier}


def _instantiation(result: Result) -> Element | None:
    return (recording := result.recording) and element(
        "pbcoreInstantiation",
        element("instantiationIdentifier", PurePath(recording.path).name, source="File name"),
        element("instantiationLocation", recording.path),
        element("instantiationMediaType", "Moving Image" if recording.has_picture else "Sound"),
        recording.timecode and element("instantiationTimeStart", recording.timecode),
        element("instantiationDuration", precise_clock(result.duration_s)),
    )


def _part(row: CatalogueRow, number: int, name_list: NameList) -> Element:
    about = f"Heard for {row.speaking_s:.1f} s, seen for {row.visible_s:.1f} s."
    return element(
        "pbcorePart",
        *_required(f"{row.video}#{number}", row.name or "", about),
        _contributor([row], name_list),
        startTime=precise_clock(row.start),
        endTime=precise_clock(row.end),
        timeAnnotation=row.timecode_in and f"timecode {row.timecode_in} to {row.timecode_out}",
    )

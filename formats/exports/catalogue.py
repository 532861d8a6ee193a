"""The catalogue: a row for each time that a person appears, for a media asset manager or a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...records import Person, Recording, Result, SeenFace, Span, SpeakerTurn, name_key
from ...records.geometry import SpanIndex, covered_s, merged
from ...records.names.name_list import NameList
from ...records.result import TurnOrFace
from ..name_list import name_list_for
from ..text import csv_rows

# A pause for breath, or a short cutaway, does not end an appearance.
MAX_GAP_S = 3.0
_ID_HEADINGS = "id identifier name_id person_id authority_id wikidata wikidata_id qid isni uri viaf"


class CatalogueRow(NamedTuple):
    video: str
    start: float
    end: float
    timecode_in: str
    timecode_out: str
    name: str | None
    name_id: str
    title: str
    role: str
    speaking_s: float
    visible_s: float
    confidence: float
    named_by: str
    checked: bool
    person: str
    file: str


def catalogue_text(result: Result, names: Path | None = None) -> str:
    """The rows, with no header."""
    return csv_rows(catalogue_rows(result, name_list_for(result, names)))


def catalogue_rows(result: Result, name_list: NameList) -> list[CatalogueRow]:
    return sorted(_rows(result, name_list), key=lambda row: (row.start, row.end))


def authority_of(name: str | None, name_list: NameList) -> tuple[str, str]:
    """The heading of the column that has the person's id, as a key, and the id. Both are empty if there is none."""
    listed = name_list.find(name) if name else None
    details = {name_key(heading): cell for heading, cell in listed.details.items()} if listed else {}
    headings = (*_ID_HEADINGS.split(), *(heading for heading in details if heading.endswith("_id")))
    return next(((heading, details[heading]) for heading in headings if heading in details), ("", ""))


def _rows(result: Result, name_list: NameList) -> Iterator[CatalogueRow]:
    by_person: dict[str, list[TurnOrFace]] = defaultdict(list)
    for part in (*result.turns, *result.faces):
        by_person[part.person].append(part)
    recording = result.recording or Recording("", "")
    for person in result.people:
        own, name_id = by_person[person.id], authority_of(person.name, name_list)[1]
        index = SpanIndex([part.span for part in own])
        for span in merged((part.span for part in own if part.span.duration), MAX_GAP_S):
            parts = [own[position] for position in index.overlapping(span)]
            turns = [part for part in parts if isinstance(part, SpeakerTurn)]
            start, end = round(span.start, 3), round(span.end, 3)
            yield CatalogueRow(
                video=result.video,
                start=start,
                end=end,
                timecode_in=recording.timecode_at(start),
                timecode_out=recording.timecode_at(end),
                name=person.name,
                name_id=name_id,
                title=_title(result, person, span),
                role=max(turns, key=lambda turn: turn.span.duration).role if turns else person.role,
                speaking_s=round(covered_s(turn.span for turn in turns), 2),
                visible_s=round(covered_s(part.span for part in parts if isinstance(part, SeenFace)), 2),
                confidence=round(max(part.confidence for part in parts), 3),
                named_by=person.named_by,
                checked=any(e.source == "correction" and e.span.overlap(span) > 0 for e in person.evidence),
                person=person.id,
                file=recording.path,
            )


def _title(result: Result, person: Person, span: Span) -> str:
    """That of a caption in this appearance, or else the person's usual one."""
    shown = (c.title for c in result.captions if c.title and c.name == person.name and c.span.overlap(span))
    return next(shown, person.title)

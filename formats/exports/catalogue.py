"""The catalogue: a row for each time that a person appears, for a media asset manager or a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ...records import Person, Result, SeenFace, Span, SpeakerTurn, name_key
from ...records.geometry import SpanIndex, covered_s, merged
from ...records.names.name_list import NameList
from ...records.people import TurnOrFace
from ...records.timecodes import timecode_at
from ..name_list import read_name_list
from ..text import csv_rows

COLUMNS = (
    *("video", "start", "end", "timecode_in", "timecode_out", "name", "name_id", "title", "role"),
    *("speaking_s", "visible_s", "confidence", "named_by", "checked", "person", "file"),
)
# A pause for breath, or a short cutaway, does not end an appearance.
MAX_GAP_S = 3.0
_ID_HEADINGS = (
    "id",
    "identifier",
    "name_id",
    "person_id",
    "authority_id",
    "wikidata",
    "wikidata_id",
    "qid",
    "isni",
    "uri",
)


def catalogue_text(result: Result, names: Path | None = None) -> str:
    """The rows, with no header. Without `names`, ids come from the list that the video was run with, if it is there."""
    used = Path(str(result.settings.get("name_list") or ""))
    name_list = _name_list(names or used) if names or used.is_file() else NameList()
    rows = sorted(_rows(result, name_list), key=lambda row: row[1:3])
    return csv_rows(rows)


@cache
def _name_list(path: Path) -> NameList:
    return read_name_list(path)


def _rows(result: Result, name_list: NameList) -> Iterator[tuple[str | float | bool | None, ...]]:
    by_person: dict[str, list[TurnOrFace]] = defaultdict(list)
    for part in (*result.turns, *result.faces):
        by_person[part.person].append(part)
    recording = result.recording
    for person in result.people:
        own, name_id = by_person[person.id], _name_id(person, name_list)
        index = SpanIndex([part.span for part in own])
        for span in merged((part.span for part in own if part.span.duration), MAX_GAP_S):
            parts = [own[position] for position in index.overlapping(span)]
            turns = [part for part in parts if isinstance(part, SpeakerTurn)]
            times = round(span.start, 3), round(span.end, 3)
            yield (
                result.video,
                *times,
                *(recording and timecode_at(recording.timecode, recording.frame_rate, time) for time in times),
                person.name,
                name_id,
                _title(result, person, span),
                max(turns, key=lambda turn: turn.span.duration).role if turns else person.role,
                round(covered_s(turn.span for turn in turns), 2),
                round(covered_s(part.span for part in parts if isinstance(part, SeenFace)), 2),
                round(max(part.confidence for part in parts), 3),
                "+".join(sorted({evidence.source for evidence in person.evidence})),
                any(e.source == "correction" and e.span.overlap(span) > 0 for e in person.evidence),
                person.id,
                recording and recording.path,
            )


def _name_id(person: Person, name_list: NameList) -> str:
    listed = name_list.find(person.name) if person.name else None
    details = {name_key(heading): cell for heading, cell in listed.details.items()} if listed else {}
    headings = (*_ID_HEADINGS, *(heading for heading in details if heading.endswith("_id")))
    return next((details[heading] for heading in headings if heading in details), "")


def _title(result: Result, person: Person, span: Span) -> str:
    """That of a caption in this appearance, or else the person's usual one."""
    shown = (c.title for c in result.captions if c.title and c.name == person.name and c.span.overlap(span))
    return next(shown, person.title)

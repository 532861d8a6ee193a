"""The table of corrections."""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from ..records import InputError, name_key
from ..records.corrections import NOBODY, SCOPES, Correction, Scope
from .role_labels import parse_role
from .text import Record, csv_file_with_others, read_lines, read_table, synonyms_of

COLUMNS = "video", "at", "speaker", "face", "role", "x", "scope", "was", "name", "recording", "note", "entry"
_HEADINGS = {
    "video": "video_id file show programme program",
    "at": "at_s at_seconds time time_s seconds",
    "speaker": "speaker_name voice",
    "face": "face_name head",
    "x": "position",
    "was": "old old_name",
    "name": "new new_name",
    "note": "notes comment comments",
}
_SYNONYMS = synonyms_of(_HEADINGS)
_SCOPES: dict[str, Scope] = {"": "person", "turn": "part", "track": "part", **{scope: scope for scope in SCOPES}}
_PLACES = {"left": 0.2, "centre": 0.5, "center": 0.5, "middle": 0.5, "right": 0.8}
_NO_NAME = frozenset({"unknown", "unnamed", "nobody", "inconnu"})


def read_corrections(path: Path) -> dict[int, Correction]:
    """By line number. A file with nothing in it has none."""
    if next(read_lines(path), None) is None:
        return {}
    records = read_table(path, COLUMNS[:1], COLUMNS[1:], _SYNONYMS)
    return {r.line: parse_correction(r) for r in records if not r["video"].startswith("# ")}


class _Typed(Record):
    def error(self, cause: str) -> InputError:
        return InputError(cause)


def typed_correction(cells: dict[str, str]) -> Correction:
    """One that is given by column, as on a command line."""
    return parse_correction(_Typed(Path(), 0, {column: cell.strip() for column, cell in cells.items()}))


def parse_correction(record: Record) -> Correction:
    cell = {column: record.given(column) for column in COLUMNS}
    if (scope := _SCOPES.get(name_key(cell["scope"]))) is None:
        raise record.error(f"the scope is {cell['scope'][:40]!r}; write one of {', '.join(SCOPES)}, or nothing")
    correction = Correction(
        video="" if cell["video"] == "*" else cell["video"],
        at_s=record.parse_seconds(cell["at"], "the time") if cell["at"] else None,
        speaker=_name(cell["speaker"]),
        face=_name(cell["face"]),
        role=parse_role(record, cell["role"]),
        x=_place(record, cell["x"]),
        scope=scope,
        was=" ".join(cell["was"].split()),
        name=_name(cell["name"]),
        recording=cell["recording"].lower(),
        note=cell["note"],
        entry=cell["entry"],
        others=record.others,
    )
    if fault := correction.fault():
        raise record.error(fault)
    return correction


def corrections_file(corrections: Sequence[Correction]) -> bytes:
    cells_of = attrgetter(*("at_s" if column == "at" else column for column in COLUMNS))
    return csv_file_with_others(COLUMNS, [(cells_of(correction), correction.others) for correction in corrections])


def _name(cell: str) -> str:
    return NOBODY if name_key(cell) in _NO_NAME or set(cell) == {NOBODY} else " ".join(cell.split())


def _place(record: Record, cell: str) -> float | None:
    if not cell or cell.casefold() in _PLACES:
        return _PLACES.get(cell.casefold())
    return record.parse_number(cell.removesuffix("%"), "x") / (100 if cell.endswith("%") else 1)

"""Name lists: a name a line, or a table with a header."""

import re
from collections.abc import Collection, Iterator
from datetime import date
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ..records import ROLES, InputError, Result, Role, name_key, tidy_name
from ..records.files import stamp_of
from ..records.names.name_list import ListedPerson, NameList
from .role_labels import is_job_title, parse_role
from .schedules.dates import Dates
from .text import Place, Record, is_blank, read_lines, read_table, synonyms_of

_HEADINGS = {
    "name": "name names full_name fullname person person_name people speaker speaker_name nom_complet noms personne",
    "given": "first_name firstname first given_name given forename prenom",
    "family": "last_name lastname last family_name surname nom nom_de_famille",
    "aliases": "aliases alias aka also_known_as other_names variants nickname nicknames surnom variantes",
    "role": "role roles",
}
_COLUMNS = synonyms_of(_HEADINGS)
_PERIOD = {
    "since": "from since start start_date valid_from date_from from_date du depuis debut date_debut date_de_debut von",
    "until": "to until end end_date valid_to valid_until date_to to_date au jusqu_au fin date_fin date_de_fin bis",
}
_ONGOING = frozenset({"now", "present", "current", "today", "ongoing", "9999-12-31"})
_OWN_COLUMNS = {"video", "speaking_s", "visible_s"}
_OWN_FINDINGS = {*_OWN_COLUMNS, "confidence", "named_by", "person"}
"""In castlist's `people.csv`, these and the role are the models' findings in one video, and no facts of the person."""
_UNKNOWN = frozenset({"?", "none", "unknown"})
_SEPARATOR = re.compile(r"[,;\t|]")
_LETTER = re.compile(r"[^\W\d_]")
_DATED = re.compile(r"\b(?:19|20)\d\d(?:\d{4})?(?![.,]\d+$|\d)|\d[-/.]\d\d?[-/.]\d\d|^[2-5]\d{4}$")
"""A year, a day, or the number that a spreadsheet shows for a day, which is then refused and not passed over."""
_SUFFIX = re.compile(r"(?:jr|sr|ii|iii|iv|ph\.?d|md)\.?", re.IGNORECASE)
_HEADER_LINES = 30
"""How far down a header is looked for: more than any title and notes above a table."""


def read_name_list(path: Path) -> NameList:
    """Reads a table if one of the first lines has a heading for names, and otherwise a name from each line."""
    headings = _headings(path)
    people = tuple(_table_people(path, headings) if headings else _line_people(path))
    if not people:
        raise InputError(f"{path} lists no names. Write one on each line, or a table with a column headed name.")
    return NameList(people)


def name_list_for(result: Result, path: Path | None = None) -> NameList:
    """Without a path, the list that the video was run with, if it is there. One file is read once for many videos."""
    file = path or Path(str(result.settings.get("name_list") or ""))
    if not file.is_file():
        return read_name_list(path) if path else NameList()
    return _read_once(file, stamp_of(file))


@lru_cache(maxsize=8)
def _read_once(path: Path, _stamp: str) -> NameList:
    return read_name_list(path)


def _headings(path: Path) -> dict[str, str]:
    """The header's cells by their column; empty if there is no header."""
    for _, line in islice(read_lines(path), _HEADER_LINES):
        cells = [cell.strip(' "') for cell in _SEPARATOR.split(line)]
        headings = {_COLUMNS.get(name_key(cell), name_key(cell)): cell for cell in cells if name_key(cell)}
        if "name" in headings or "family" in headings:
            return headings
    return {}


def _table_people(path: Path, headings: dict[str, str]) -> Iterator[ListedPerson]:
    required = "name" if "name" in headings else "family"
    role_of_cell: dict[str, Role | None] = {}
    others = {column: heading for column, heading in headings.items() if column not in _HEADINGS}
    if is_own := headings.keys() >= _OWN_COLUMNS:
        others = {column: heading for column, heading in others.items() if column not in _OWN_FINDINGS}
    records = read_table(path, [required], list(headings), _COLUMNS)
    since, until = (_date_column(records, _PERIOD[end].split(), others) for end in _PERIOD)
    dates = Dates(records, (since, until))
    for record in records:
        cells = record.cells
        name, given, family, role = cells[required], cells.get("given"), cells.get("family"), cells.get("role", "")
        if name.startswith("#") or (is_own and not name):
            continue
        role = "" if is_own else role
        if given and not family and not name.startswith(given):  # "name" beside "first name" is the family name
            family = name
        if family and (given or not name) and name in ("", family):
            name = f"{given} {family}"
        if not name and not record["aliases"] and not role:
            continue
        if role not in role_of_cell:
            role_of_cell[role] = None if _is_empty(role) or is_job_title(role) else parse_role(record, role)
        details = {heading: cells[column] for column, heading in others.items() if cells.get(column)}
        if not role_of_cell[role] and not _is_empty(role):
            details[headings["role"]] = role
        first = date.min if _is_open(record[since]) else dates.period(record, since)[0]
        last = date.max if _is_open(record[until]) else dates.period(record, until)[1]
        if last < first:
            raise record.error(f"the row would end on {last}, before it starts on {first}")
        yield ListedPerson(_name(name, record), _aliases(record), role_of_cell[role], details, first, last)


def _date_column(records: list[Record], headings: list[str], columns: Collection[str]) -> str:
    """Empty if there is none. A column headed From may as well hold towns, or Start seconds."""
    found = (heading for heading in headings if heading in columns)
    return next((column for column in found if any(_DATED.search(record[column]) for record in records)), "")


def _is_open(cell: str) -> bool:
    return _is_empty(cell) or cell.casefold() in _ONGOING


def _is_empty(cell: str) -> bool:
    return is_blank(cell) or cell.casefold() in _UNKNOWN


def _aliases(record: Record) -> tuple[str, ...]:
    cell = record["aliases"]
    if _is_empty(cell):
        return ()
    parts = re.split(r"[;|\n]", cell) if re.search(r"[;|\n]", cell) else re.split(r"[,/]", cell)
    return tuple(_name(part, record) for part in parts if part.strip())


def _line_people(path: Path) -> Iterator[ListedPerson]:
    for number, line in read_lines(path):
        if (text := line.strip(',;\t|" ')) and not text.startswith(("#", "```")) and _LETTER.search(text):
            yield ListedPerson(_name(text, Place(path, number)))


def _name(text: str, place: Place) -> str:
    """The listed spelling, given names first. Only a name wholly in one case is given ordinary capitals."""
    if _SEPARATOR.search(text):
        text = _reordered(text.replace("\t", " ") if isinstance(place, Record) else text, place)
    name = " ".join(text.replace("_", " ").split())
    if not name:
        raise place.error("the name is empty; fill it in or delete the row")
    return tidy_name(name) if name.isupper() or name.islower() else name


def _reordered(text: str, place: Place) -> str:
    """`Le Gall, Anne` gives `Anne Le Gall`. With no header, two cells that may be two things are refused."""
    family, *rest = (part.strip(' "') for part in _SEPARATOR.split(text))
    if not rest or (len(rest) == 1 and _SUFFIX.fullmatch(rest[0])):
        return " ".join([family, *rest])
    short_family = all(len(word) <= 3 for word in family.split()[:-1])
    one_name = isinstance(place, Record) or " " not in family or (short_family and " " not in rest[0])
    if len(rest) == 1 and "," in text and one_name and name_key(rest[0]) not in ROLES:
        return f"{rest[0]} {family}"
    raise place.error(
        f"{text[:60]!r} is not one name; write a name a line, or add a header row such as name,aliases,role"
    )

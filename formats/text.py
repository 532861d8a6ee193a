"""The one place where text files are read, and where CSV is written."""

import csv
import gzip
import io
import math
import os
import re
import stat
import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import BinaryIO, TextIO

from ..records import InputError, Span, name_key

MAX_TIME_S = 7 * 24 * 3600
"""Far above any recording, so a later time is in another unit or in another column."""

CSV_MARK = "\ufeff"
"""The byte-order mark, without which Excel does not read a CSV file as UTF-8."""

_BLANKS = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "null", "nan"})
_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 30
"""How far down a header is looked for: more than any title and notes above a table."""
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\ufeff\x1a")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_DOUBTFUL_STARTS = frozenset({*_FORMULA_STARTS, "'", " "})
_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_NUMBER = re.compile(rf"[+-]?{_DECIMAL}(?:[eE][+-]?\d+)?")
# Digits in groups, where that cannot be misread: with blanks, or with another sign for the decimals.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:( )\d{3}(?: \d{3})*(?:[.,]\d+)?|(?:(,)\d{3})+\.\d+|(?:(\.)\d{3})+,\d+)")
_COMMENT = re.compile(r";|#(?!\S)")  # an id can start with a hash
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_CLOCK = re.compile(r"(?:(\d{1,3}):([0-5]?\d)|(\d{1,4})):([0-5]?\d(?:[.,]\d+)?)")

OtherCells = tuple[tuple[str, str], ...]
"""The heading and the cell of each column that was not asked for."""


@dataclass(frozen=True, slots=True)
class Place:
    """A line of a file. Reads the values that stand there, and says where they are when they are wrong."""

    path: Path
    line: int
    """From 1; 0 where it is not known."""

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}" if self.line else f"{self.path}: {cause}")

    def parse_number(self, text: str, what: str) -> float:
        """A finite number, with a decimal point or a decimal comma."""
        plain = text.strip().replace("−", "-")
        if _NUMBER.fullmatch(plain) and math.isfinite(value := float(plain.replace(",", "."))):
            return value
        raise self.error(f"{what} is {text[:40]!r}; write a number such as 12.5")

    def parse_integer(self, text: str, what: str) -> int:
        if re.fullmatch(r"[+-]?\d{1,15}(?:[.,]0{1,2})?", text.strip()):
            return int(self.parse_number(text, what))
        raise self.error(f"{what} is {text[:40]!r}; write a whole number")

    def parse_seconds(self, text: str, what: str) -> float:
        """A time written as `83.5`, `83,5`, `83.5 s`, `1,250.5`, `1:23.5` or `0:01:23.5`."""
        plain = text.strip().removesuffix("s").rstrip()
        if grouped := _GROUPED.fullmatch(plain):
            plain = plain.replace("".join(grouped.groups("")), "")
        if clock := _CLOCK.fullmatch(plain):
            hours, minutes, lone_minutes, seconds = clock.groups()
            value = 3600 * int(hours or 0) + 60 * int(minutes or lone_minutes) + float(seconds.replace(",", "."))
        elif _NUMBER.fullmatch(plain):
            value = self.parse_number(plain, what)
        else:
            raise self.error(f"{what} is {text[:40]!r}; write seconds (83.5) or a clock time (1:23.5 or 0:01:23.5)")
        if abs(value) > MAX_TIME_S:
            raise self.error(f"{what} is {text[:40]!r}, which is more than a week; give it in seconds")
        return value

    def checked_span(self, start: float, end: float) -> Span:
        if end < start:
            raise self.error(f"the end ({end:g} s) is before the start ({start:g} s)")
        return Span(start, end)

    def parse_span(self, start: str, end: str) -> Span:
        return self.checked_span(self.parse_seconds(start, "the start"), self.parse_seconds(end, "the end"))

    def parse_lasting(self, start: str, duration: str) -> Span:
        start_s, duration_s = self.parse_seconds(start, "the start"), self.parse_seconds(duration, "the duration")
        # Rounded, so that a turn that ends where the next one starts doesn't overlap it by a floating-point error.
        return self.checked_span(round(start_s, 9), round(start_s + duration_s, 9))


@dataclass(frozen=True, slots=True)
class Row(Place):
    """A line of fields that blanks separate."""

    fields: list[str]

    def expect(self, layout: str, more: bool = False) -> list[str]:
        """The fields, if there is one for each word of `layout`, such as "video shot name". `more` allows others."""
        wanted = len(layout.split())
        if len(self.fields) < wanted or (len(self.fields) > wanted and not more):
            raise self.error(f"expected {wanted} fields ({layout}), found {len(self.fields)}")
        return self.fields


@dataclass(frozen=True, slots=True)
class Record(Place):
    """A row of a table."""

    cells: dict[str, str]
    """By column, for the columns that the table has."""
    decimal_signs: str = "."
    """Those that the table's other numbers show, or else its separator."""
    grouping_signs: str = ""
    """Those that set thousands apart in its other numbers."""
    others: OtherCells = ()

    def parse_number(self, text: str, what: str) -> float:
        if (found := _THOUSANDS.fullmatch(text.strip())) and (sign := found[1]) not in self.decimal_signs:
            if sign in self.grouping_signs:
                return Place.parse_number(self, text.replace(sign, ""), what)
            whole, decimal = text.replace(sign, ""), text.replace(sign, self.decimal_signs)
            raise self.error(f"{what} is {text!r}; write {whole} or {decimal}")
        return Place.parse_number(self, text, what)

    def __getitem__(self, column: str) -> str:
        """The cell, without blanks around it; empty where the table has no such column."""
        return self.cells.get(column, "")

    def given(self, column: str) -> str:
        """The cell, or nothing where it says that it is empty."""
        return "" if is_blank(self[column]) else self[column]

    def filled(self, column: str) -> str:
        if not self[column]:
            raise self.error(f"the {column} is empty; fill it in or delete the row")
        return self[column]


def is_blank(cell: str) -> bool:
    """Whether a cell says that it is empty, as people, spreadsheets and pandas write that. Nan and Na are names."""
    return cell.casefold() in _BLANKS and not (cell.isalpha() and cell.istitle())


@contextmanager
def open_text(path: Path) -> Generator[TextIO]:
    """Opens UTF-8 text, gzipped if its name ends in `.gz`. What goes wrong while it is read is an InputError."""
    try:
        with _open(path) as file, io.TextIOWrapper(file, encoding="utf-8-sig") as text:
            yield text
    except UnicodeDecodeError as error:
        with _open(path) as file, io.TextIOWrapper(file, encoding="utf-8", errors="replace") as text:
            line = next((number for number, line in enumerate(text, 1) if "\ufffd" in line), 1)
        raise Place(path, line).error('this is not UTF-8 text; save it as UTF-8 (in Excel, "CSV UTF-8")') from error


def read_bytes(path: Path, limit: int = -1) -> bytes:
    """For formats that declare their own encoding."""
    with _open(path) as file:
        return file.read(limit)


@contextmanager
def _open(path: Path) -> Generator[gzip.GzipFile | BinaryIO]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from error


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without blanks around it, after its number."""
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            if "\0" in line:
                raise Place(path, number).error("this is not UTF-8 text; save it as UTF-8")
            if stripped := line.strip().strip("\ufeff\x1a"):  # marks that are left where files were joined
                yield number, stripped


def read_entries(path: Path) -> list[str]:
    """One from each line that is no comment."""
    return [line for _, line in read_lines(path) if not _COMMENT.match(line)]


def read_rows(path: Path) -> Iterator[Row]:
    """Each line that is no comment, split at blanks."""
    for number, line in read_lines(path):
        if (fields := line.split()) and not _COMMENT.match(line):
            yield Row(path, number, fields)


def synonyms_of(headings: Mapping[str, str]) -> dict[str, str]:
    """The `synonyms` of `read_table`, from each column's other headings with blanks between them."""
    return {heading: column for column, others in headings.items() for heading in others.split()}


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), synonyms: Mapping[str, str] | None = None
) -> list[Record]:
    """The rows of a table as a spreadsheet saves it or a person types it.

    The header is the first row that has every required column, under any of the usual separators. Headings are
    compared by `name_key`, so "Start (s)" is `start_s`; `synonyms` maps other headings to the columns that are
    not there by name, and otherwise keep their own. Titles above the header, empty rows, repeats of the header,
    Markdown's fences and unknown columns are skipped.
    """
    with open_text(path) as text:
        lines = text.readlines()
    known = {**(synonyms or {}), **{column: column for column in (*required, *optional)}}
    separator, header_line, header = _find_header(path, lines, required, known)
    keys = [name_key(cell) for cell in header]
    columns = [known.get(key) if known.get(key) == key or known.get(key) not in keys else key for key in keys]
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise Place(path, header_line).error(f"two columns give the {column}; remove or rename one")
    rows, records = list(_split(path, lines, separator, header_line)), []
    signs = _signs_in({cell for _, cells in rows for cell in cells}, separator)
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise Place(path, number).error(
                f"{len(cells)} cells under {len(header)} headings; put quotes around a cell that holds {separator!r}"
            )
        by_column, others = {}, []
        for heading, column, cell in zip_longest(header, columns, map(_unguarded, cells[: len(header)]), fillvalue=""):
            if column and _CONTROL.search(cell):
                raise Place(path, number).error(f"the {column} holds a control character; type it again")
            if column:
                by_column[column] = cell
            elif heading:
                others.append((heading, cell))
        if any(by_column.values()) and cells != header and not cells[0].startswith("```"):
            records.append(Record(path, number, by_column, *signs, tuple(others)))
    return records


def _signs_in(cells: set[str], separator: str) -> tuple[str, str]:
    """The decimal and the grouping signs of the numbers that can be read in only one way. `3.600` cannot."""
    clear = (c for c in cells if (_NUMBER.fullmatch(c) or _GROUPED.fullmatch(c)) and not _THOUSANDS.fullmatch(c))
    signs = [re.findall("[.,]", cell) for cell in clear]
    decimal, grouping = {sign for own in signs for sign in own[-1:]}, {sign for own in signs for sign in own[:-1]}
    return "".join(decimal) or ("," if separator == ";" else "."), "".join(grouping)


def _find_header(
    path: Path, lines: list[str], required: Sequence[str], known: Mapping[str, str]
) -> tuple[str, int, list[str]]:
    """The separator, the header's line number and its cells."""
    closest: tuple[int, list[str]] = (1, list(required))
    for number, line in islice(((n, line) for n, line in enumerate(lines, 1) if line.strip()), _MAX_TITLE_ROWS):
        splits = {s: [cell.strip().strip('"').strip() for cell in line.split(s)] for s in _SEPARATORS}
        separator = max(splits, key=lambda s: (sum(name_key(cell) in known for cell in splits[s]), len(splits[s])))
        header = next(_split(path, [line], separator, 0, strict=False))[1]
        missing = [column for column in required if column not in {known.get(name_key(cell)) for cell in header}]
        if not missing:
            return separator, number, header
        if len(missing) < len(closest[1]):
            closest = number, missing
    raise Place(path, closest[0]).error(
        f"no column is headed {' or '.join(closest[1])}; the table needs a header row with {', '.join(required)}"
    )


def _split(
    path: Path, lines: list[str], separator: str, skipped: int, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row below the first `skipped` lines, after the number of the line where the row starts."""
    padded_cell = rf'("[^"]*")(?: +(?={re.escape(separator)}|$))?'
    text = "".join(lines[skipped:]).translate(_INVISIBLE)
    unpadded = io.StringIO(re.sub(padded_cell, r"\1", text, flags=re.MULTILINE))
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict)
    number = skipped + 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise Place(path, number).error(f"the row cannot be split into cells ({error}); check its quotes") from error


def csv_rows(rows: Iterable[Sequence[object]]) -> str:
    """Rows in which no text can run as a spreadsheet formula. None gives an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_guarded(cell) if isinstance(cell, str) and cell[:1] in _DOUBTFUL_STARTS else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_rows(chain([header], rows))


def csv_file(header: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> bytes:
    """A whole file. More of `csv_rows` can follow it."""
    return (CSV_MARK + csv_text(header, rows)).encode()


def csv_file_with_others(header: Sequence[str], rows: Sequence[tuple[Sequence[object], OtherCells]]) -> bytes:
    """For a table that the user may have added columns to. Those come last."""
    headings = list(dict.fromkeys(heading for _, others in rows for heading, _ in others))
    return csv_file((*header, *headings), ((*cells, *map(dict(others).get, headings)) for cells, others in rows))


def csv_mark_for(stream: BinaryIO) -> bytes:
    """The mark if standard output was sent to a new file. A program at the end of a pipe would take it for text."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.fstat(stream.fileno())).st_mode) and not status.st_size:
            return CSV_MARK.encode()
    return b""


def _guarded(cell: str) -> str:
    return f"'{cell}" if cell.lstrip("' ").startswith(_FORMULA_STARTS) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _guarded(cell) != cell else cell

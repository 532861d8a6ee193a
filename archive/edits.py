"""Keeps the tables and the page from being written over a file of the user's, or over the user's edits to them."""

import csv
import hashlib
import io
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..formats.packed import load_json, save_json
from ..formats.result_file import result_stamps
from ..formats.text import csv_text, open_text
from ..records import InputError, name_key
from ..records.files import replacing
from .folder import Folder, VideoFiles, locked
from .index.tables import TABLES

log = logging.getLogger(__name__)


class _Written(NamedTuple):
    size: int
    time_ns: int
    digest: str


def protect_edits(out: Path) -> None:
    """Refuse a folder in which a file of the user's is in the way, and set aside what the user has edited.

    Call it before any result changes: a table that came without its record is compared with the results.
    """
    folder = Folder(out)
    files, record = (*folder.tables.values(), folder.page), _record(folder)
    for file in files:
        if os.path.lexists(file) and not (file.is_file() and (file.name in record or _looks_ours(file))):
            raise InputError(
                f"{file} is not castlist's, and would be written over. Choose another output folder, or rename it."
            )
    with locked(out):
        for file in files:
            _set_aside_if_edited(folder, file)


@contextmanager
def rewriting(out: Path, file: Path) -> Iterator[Path]:
    """`replacing`, for a table or the page."""
    folder = Folder(out)
    with locked(out), replacing(file) as draft:
        yield draft
        _set_aside_if_edited(folder, file)
        _note(folder, file.name, draft)


def _set_aside_if_edited(folder: Folder, file: Path) -> None:
    if not file.exists():
        return
    status, known = file.stat(), _record(folder).get(file.name, [])
    if any((status.st_size, status.st_mtime_ns) == (each.size, each.time_ns) for each in known):
        return
    if known:
        is_untouched = _digest(file) in {each.digest for each in known}
    else:
        is_untouched = _looks_ours(file) and (file == folder.page or _follows_results(folder.out, file))
    if is_untouched:
        _note(folder, file.name, file)
        return
    copy = next(path for n in count(1) if not (path := file.with_stem(f"{file.stem}.edited-{n}")).exists())
    file.rename(copy)
    log.warning(
        "%s was edited, and that copy is now %s. castlist does not read it: to change a name, use `castlist correct`.",
        *(file, copy.name),
    )


def _record(folder: Folder) -> dict[str, list[_Written]]:
    return load_json(folder.written, dict[str, list[_Written]]) or {}


def _note(folder: Folder, name: str, file: Path) -> None:
    """The version before stays on record, since a kill can come before the new one takes its place."""
    record, status = _record(folder), file.stat()
    record[name] = [_Written(status.st_size, status.st_mtime_ns, _digest(file)), *record.get(name, [])[:1]]
    save_json(folder.written, record)


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _looks_ours(file: Path) -> bool:
    if file.suffix == ".html":
        return b"castlistData" in file.read_bytes()
    with file.open(errors="replace", encoding="utf-8") as text:
        return {"video", "name", "confidence", "person"} <= set(name_key(text.readline(1000)).split("_"))


def _follows_results(out: Path, file: Path) -> bool:
    """Whether each row is one that its video's result gives."""
    (table,) = (table for table in TABLES if table.name == file.stem)
    given, videos = {hash(table.columns)}, {table.columns[0]}
    for video in result_stamps(out):
        with suppress(InputError):
            text = csv_text(table.columns, table.rows(VideoFiles(out, video).result()))
            given.update(map(hash, _rows(io.StringIO(text, newline=None))))
            videos.add(video)
    with suppress(InputError, csv.Error), open_text(file) as text:
        rows = _rows(text)
        return next(rows) == table.columns and all(hash(row) in given for row in rows if row[0] in videos)
    return False


def _rows(lines: Iterable[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(row) for row in csv.reader(lines) if row)

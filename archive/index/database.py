"""Opens the index."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from lz4.block import LZ4BlockError

from ...formats.result_file import require_results
from ...records.files import CLOSED_FILE
from ..folder import Folder

log = logging.getLogger(__name__)

Database = sqlite3.Connection
Outcome = TypeVar("Outcome")

# It goes up when a table changes, or how its contents are worked out. An older index is built again.
_VERSION = 6
_SCHEMA = """
CREATE TABLE IF NOT EXISTS videos (
    no INTEGER PRIMARY KEY, video TEXT UNIQUE NOT NULL,
    stamp TEXT NOT NULL,  -- of result.json when it was entered
    basis TEXT,           -- a key for the corrections that its profiles follow
    applied TEXT          -- a key for the corrections and matches that result.json follows
);
CREATE TABLE IF NOT EXISTS revisions (
    no INTEGER PRIMARY KEY, own_names BLOB, missed BLOB,
    matches BLOB          -- those that result.json follows
);
CREATE TABLE IF NOT EXISTS recordings (no INTEGER PRIMARY KEY, recording BLOB);
CREATE TABLE IF NOT EXISTS facts (no INTEGER PRIMARY KEY, facts BLOB, spans BLOB);
CREATE TABLE IF NOT EXISTS contents (no INTEGER PRIMARY KEY, content TEXT, duration_s REAL, cuts BLOB);
CREATE TABLE IF NOT EXISTS cut_pairs (pair INTEGER, no INTEGER, PRIMARY KEY (no, pair)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS videos_by_cuts ON cut_pairs (pair);
CREATE TABLE IF NOT EXISTS table_rows (no INTEGER, name TEXT, text BLOB, UNIQUE (no, name));
CREATE TABLE IF NOT EXISTS spellings (
    spelling TEXT PRIMARY KEY,
    namesakes BLOB        -- empty if one person has the name; NULL until that is worked out
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS occurrences (spelling TEXT, no INTEGER, occurrences BLOB, UNIQUE (no, spelling));
CREATE INDEX IF NOT EXISTS occurrences_by_spelling ON occurrences (spelling);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5 (
    text, kind UNINDEXED, start UNINDEXED, end UNINDEXED, name UNINDEXED, role UNINDEXED, starts UNINDEXED,
    tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TABLE IF NOT EXISTS profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT, no INTEGER, name TEXT, is_shared INTEGER, gallery TEXT,
    is_seed INTEGER,      -- has direct evidence for its name, if only enough to be a rival
    state TEXT,           -- 'new' and 'gone' last until the findings allow for the change; then 'known'
    role TEXT,            -- the role that it teaches other videos; '' if it learns one from them
    set_up TEXT,          -- how the picture shows them
    votes BLOB,           -- what those who teach say of it
    finding BLOB, gallery_key TEXT, gallery_finding BLOB
);
CREATE INDEX IF NOT EXISTS profiles_by_video ON profiles (no);
CREATE TABLE IF NOT EXISTS embeddings (id INTEGER PRIMARY KEY, profile BLOB);
CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value TEXT);
"""
_WAIT_S = 600  # for another process's write
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB


class _OtherVersionError(Exception):
    pass


def with_index(out: Path, work: Callable[[Database], Outcome]) -> Outcome:
    """Do some work on the index. If that proves damaged or outdated, the work is done again on a new one."""
    folder = Folder(out)
    file = folder.index
    if not folder.exists():
        require_results(out)
    try:
        if not os.access(folder.private if folder.exists() else out, os.W_OK):
            return _without_writing(file, work)
        folder.make()
        try:
            return _work_on(file, work)
        except (sqlite3.DatabaseError, _OtherVersionError, msgspec.DecodeError, LZ4BlockError) as error:
            if isinstance(error, sqlite3.Error) and error.sqlite_errorcode & 0xFF not in _DAMAGE:
                raise
        log.warning("The index of %s is damaged or outdated, so it is built again from the results.", out)
        folder.remove_index()
        return _work_on(file, work)
    except sqlite3.OperationalError as error:
        raise OSError(f"The index {file} cannot be used ({error}); check the disk, or delete that file.") from error


def _without_writing(file: Path, work: Callable[[Database], Outcome]) -> Outcome:
    """The folder's own index serves if it is up to date. Otherwise a temporary one is built."""
    with suppress(sqlite3.DatabaseError, _OtherVersionError):
        return _work_on(f"{file.resolve().as_uri()}?mode=ro", work)
    return _work_on("", work)


def _work_on(place: Path | str, work: Callable[[Database], Outcome]) -> Outcome:
    if isinstance(place, Path):
        with suppress(FileExistsError):
            place.touch(CLOSED_FILE, exist_ok=False)
    connection = sqlite3.connect(place, timeout=_WAIT_S, isolation_level="IMMEDIATE", uri=isinstance(place, str))
    with closing(connection) as database:
        # Waiting for the disk at each video would take longer than the work. A killed process still leaves it whole.
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA secure_delete = ON")  # what is deleted can be someone's face
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) == 0:
            database.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} PRAGMA user_version = {_VERSION}; COMMIT;")
        elif version != _VERSION:
            raise _OtherVersionError
        return work(database)

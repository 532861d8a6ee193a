"""Joins each video's saved rows into the CSV tables."""

import os
from pathlib import Path

from lz4.block import decompress

from ...formats.text import csv_file
from ...records.files import key_of, stamp_of, sweep_drafts
from ..edits import rewriting
from ..folder import Folder
from .database import Database
from .tables import TABLES

# A process cannot be stopped while it waits for the disk, so it never has more than this many videos' rows to wait for.
_FLUSHED_VIDEOS = 300


def write_tables(database: Database, out: Path) -> None:
    """A table is left alone if neither it nor any result has changed since it was written."""
    videos = database.execute("SELECT no, video, stamp FROM videos ORDER BY video").fetchall()
    contents, marks = key_of(videos), dict(database.execute("SELECT name, value FROM marks"))
    sweep_drafts(out)
    for table in TABLES:
        file = Folder(out).tables[table.name]
        if file.is_file() and marks.get(file.name) == key_of(contents, stamp_of(file)):
            continue
        with rewriting(out, file) as draft, draft.open("wb") as text:
            text.write(csv_file(table.columns))
            for count, (no, _, _) in enumerate(videos, 1):
                for (rows,) in database.execute(
                    "SELECT text FROM table_rows WHERE no = ? AND name = ?", (no, table.name)
                ):
                    text.write(decompress(rows))
                if not count % _FLUSHED_VIDEOS:
                    os.fsync(text.fileno())
        with database:
            database.execute("REPLACE INTO marks VALUES (?, ?)", (file.name, key_of(contents, stamp_of(file))))

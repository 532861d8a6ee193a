"""Joins each video's saved rows into the CSV tables."""

import zlib
from pathlib import Path

from ...formats.text import csv_file
from ...records.files import key_of, stamp_of
from ..edits import rewriting
from ..folder import Folder
from .database import Database
from .tables import TABLES


def write_tables(database: Database, out: Path) -> None:
    """A table is left alone if neither it nor any result has changed since it was written."""
    videos = database.execute("SELECT no, video, stamp FROM videos ORDER BY video").fetchall()
    contents, marks = key_of(videos), dict(database.execute("SELECT name, value FROM marks"))
    for table in TABLES:
        file = Folder(out).tables[table.name]
        if file.is_file() and marks.get(file.name) == key_of(contents, stamp_of(file)):
            continue
        with rewriting(out, file) as draft, draft.open("wb") as text:
            text.write(csv_file(table.columns))
            for no, _, _ in videos:
                for (rows,) in database.execute(
                    "SELECT text FROM table_rows WHERE no = ? AND name = ?", (no, table.name)
                ):
                    text.write(zlib.decompress(rows))
        with database:
            database.execute("REPLACE INTO marks VALUES (?, ?)", (file.name, key_of(contents, stamp_of(file))))

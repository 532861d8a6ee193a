"""What the index holds of each result, and keeping that in step with the files."""

import logging
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import msgspec
from lz4.block import compress

from ...formats.result_file import no_results, result_stamps
from ...formats.text import csv_rows
from ...records import InputError, Recording, Result
from ..folder import VideoFiles
from .database import Database, Outcome, with_index
from .facts import enter_facts, spelling_of
from .occurrences import occurrences_in
from .passages import clear_passages, enter_passages
from .tables import TABLES

log = logging.getLogger(__name__)

_RECORDINGS = "SELECT video, recording FROM videos JOIN recordings USING (no)"
_recording = msgspec.msgpack.Decoder(Recording | None).decode


def with_fresh_index(out: Path, work: Callable[[Database], Outcome]) -> Outcome:
    """`with_index`, once the results that changed behind its back are entered."""

    def refreshed(database: Database) -> Outcome:
        stamps, stale = stale_videos(database, out, thorough=False)
        if not stamps:
            raise no_results(out)
        for video in sorted(stale):
            if result := readable_result(database, out, video):
                with database:
                    enter_result(database, result, stamps[video])
        return work(database)

    return with_index(out, refreshed)


def entered_stamps(database: Database) -> dict[str, str]:
    """By video, the stamp that its result had when it was entered."""
    return dict(database.execute("SELECT video, stamp FROM videos"))


def number_of(database: Database, video: str) -> int | None:
    row = database.execute("SELECT no FROM videos WHERE video = ?", (video,)).fetchone()
    return row and row[0]


def load_recordings(database: Database) -> dict[str, Recording | None]:
    return {video: _recording(packed) for video, packed in database.execute(_RECORDINGS)}


def load_recording(database: Database, no: int) -> tuple[str, Recording | None]:
    """With its video's id."""
    video, packed = database.execute(f"{_RECORDINGS} WHERE no = ?", (no,)).fetchone()
    return video, _recording(packed)


def stale_videos(database: Database, out: Path, thorough: bool = True) -> tuple[dict[str, str], set[str]]:
    """The stamp of every result, and the videos whose entry is missing or old. Videos that have gone are removed."""
    entered = entered_stamps(database)
    # Telling copies opens every file. A reader skips that while the index holds just what the last update left.
    if thorough or (stamps := result_stamps(out, entered, with_copies=True)) != entered:
        stamps = result_stamps(out, () if thorough else entered)
    for video in entered.keys() - stamps.keys():
        with database:
            remove_video(database, video)
    return stamps, {video for video, stamp in stamps.items() if entered.get(video) != stamp}


def readable_result(database: Database, out: Path, video: str) -> Result | None:
    """One that cannot be read is reported and left out, so that it does not hold up the rest."""
    try:
        return VideoFiles(out, video).result()
    except InputError as error:
        log.warning("Left out: %s", error)
        with database:
            remove_video(database, video)
        return None


def enter_result(database: Database, result: Result, stamp: str) -> int:
    """Gives the video's number."""
    database.execute(
        "INSERT INTO videos (video, stamp) VALUES (?, ?)"
        " ON CONFLICT (video) DO UPDATE SET stamp = excluded.stamp, basis = NULL, applied = NULL",
        (result.video, stamp),
    )
    (no,) = database.execute("SELECT no FROM videos WHERE video = ?", (result.video,)).fetchone()
    _clear(database, no)
    database.execute("UPDATE revisions SET matches = NULL WHERE no = ?", (no,))
    database.execute("INSERT INTO recordings VALUES (?, ?)", (no, msgspec.msgpack.encode(result.recording)))
    enter_facts(database, no, result)
    for table in TABLES:
        text = csv_rows(table.rows(result))
        database.execute("INSERT INTO table_rows VALUES (?, ?, ?)", (no, table.name, compress(text.encode())))
    by_spelling = defaultdict(list)
    for occurrence in occurrences_in(result):
        by_spelling[spelling_of(occurrence.name)].append(occurrence)
    for spelling, occurrences in by_spelling.items():
        database.execute("REPLACE INTO spellings VALUES (?, NULL)", (spelling,))
        database.execute(
            "INSERT INTO occurrences VALUES (?, ?, ?)", (spelling, no, msgspec.msgpack.encode(occurrences))
        )
    enter_passages(database, no, result)
    return no


def remove_video(database: Database, video: str) -> None:
    if (no := number_of(database, video)) is not None:
        _clear(database, no)
        database.execute("UPDATE profiles SET state = 'gone' WHERE no = ?", (no,))
        database.execute("DELETE FROM revisions WHERE no = ?", (no,))
        database.execute("DELETE FROM videos WHERE no = ?", (no,))


def _clear(database: Database, no: int) -> None:
    spellings = database.execute("SELECT spelling FROM occurrences WHERE no = ?", (no,)).fetchall()
    for table in ("occurrences", "table_rows", "recordings", "facts", "contents", "cut_pairs"):
        database.execute(f"DELETE FROM {table} WHERE no = ?", (no,))
    database.executemany("UPDATE spellings SET namesakes = NULL WHERE spelling = ?", spellings)
    database.executemany(
        "DELETE FROM spellings WHERE spelling = ?"
        " AND NOT EXISTS (SELECT 1 FROM occurrences WHERE occurrences.spelling = spellings.spelling)",
        spellings,
    )
    clear_passages(database, no)

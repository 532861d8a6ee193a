"""What is done, partial, failed and waiting in an output folder."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import msgspec

from ..formats.packed import load_json, save_json
from ..records import InputError, Recording
from ..records.files import key_of, printable
from .folder import Folder, VideoFiles
from .index import with_fresh_index
from .index.entries import load_recordings
from .register import Entry, Register

State = Literal["done", "partial", "failed", "waiting"]
STATES: tuple[State, ...] = get_args(State)


class VideoStatus(NamedTuple):
    state: State
    video: str
    """For a file that no run has seen, the id that it would wish."""
    reason: str
    file: str


class _RunNote(msgspec.Struct):
    paths: list[str]
    failures: dict[str, str]


def note_run(out: Path, paths: Sequence[Path], failures: Mapping[str, str]) -> None:
    """Keeps what a run was given, and what has failed so far, in place of the last run on the same paths."""
    given = sorted(printable(path.resolve()) for path in paths)
    run = _RunNote(given, {video: printable(cause) for video, cause in failures.items()})
    save_json(Folder(out).runs / f"{key_of(given)}.json", run)


def status(out: Path, videos_in: Callable[[Path], Mapping[Path, str]]) -> list[VideoStatus]:
    """`videos_in` lists what a run on a path would take, with the ids that they wish."""
    recordings, runs = _recordings(out), sorted(_runs(out), key=lambda each: each[0])
    failures = {
        video: cause
        for written_ns, run in runs
        for video, cause in run.failures.items()
        if video not in recordings or VideoFiles(out, video).result_file.stat().st_mtime_ns <= written_ns
    }
    found = {video: _of_result(video, recording) for video, recording in recordings.items()}
    entries = Register(out).entries()
    in_place = {entry.path: entry for entry in entries if not entry.is_displaced}
    for entry in in_place.values():
        if unfinished := _of_file(entry, entry.video in recordings, failures.get(entry.video)):
            found[entry.video] = unfinished
    unopened = failures.keys() - {entry.video for entry in entries}
    rows = [*found.values(), *(VideoStatus("failed", name, failures[name], "") for name in unopened)]
    paths = sorted({Path(path) for _, run in runs for path in run.paths})
    for file, wished in {file: wished for path in paths for file, wished in videos_in(path).items()}.items():
        if wished not in unopened and printable(file) not in in_place and printable(file.resolve()) not in in_place:
            rows.append(VideoStatus("waiting", wished, "it is new", printable(file)))
    return sorted(rows, key=lambda row: (STATES.index(row.state), row.video))


def _recordings(out: Path) -> dict[str, Recording | None]:
    """Of the results that can be read."""
    try:
        return with_fresh_index(out, load_recordings)
    except InputError:
        if Folder(out).exists():  # its first run has finished nothing yet
            return {}
        raise


def _runs(out: Path) -> Iterator[tuple[int, _RunNote]]:
    for file in Folder(out).runs.glob("[!.]*.json"):
        if run := load_json(file, _RunNote):
            yield file.stat().st_mtime_ns, run


def _of_result(video: str, recording: Recording | None) -> VideoStatus:
    damage = "; ".join(recording.damage) if recording else ""
    return VideoStatus("partial" if damage else "done", video, damage, recording.path if recording else "")


def _of_file(entry: Entry, has_result: bool, failure: str | None) -> VideoStatus | None:
    """None if a run would have nothing to do for it."""
    try:
        has_changed = bool(entry.size) and os.path.getsize(entry.path) != entry.size  # noqa: PTH202 - much faster
    except OSError:
        return None
    if failure and not has_changed:
        return VideoStatus("failed", entry.video, failure, entry.path)
    if has_changed or not has_result:
        reason = "the file has changed" if has_changed else "no run has finished it"
        return VideoStatus("waiting", entry.video, reason, entry.path)
    return None

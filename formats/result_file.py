"""Finding and reading the `result.json` files of an output folder."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from ..records import FORMAT_VERSION, InputError, Result

RESULT_FILE = "result.json"
PRIVATE = ".castlist"
"""The sub-folder of what only castlist reads: the register of videos, the saved stages and the index."""


class _Version(msgspec.Struct):
    format_version: int = FORMAT_VERSION


def find_results(out: Path) -> dict[str, Path]:
    """Each result's file by video id, in order of id. `out` is an output folder, one video's folder, or its file."""
    if (single := out if out.is_file() else out / RESULT_FILE).is_file():
        return {read_result(single).video: single}
    return {video: out / video / RESULT_FILE for video in result_stamps(out)}


def result_stamps(out: Path, known: Collection[str] = ()) -> dict[str, str]:
    """The stamp of each result in an output folder, in order of id.

    The folders of `known` videos are not searched for more, which saves most of the time in a large archive.
    """
    if not out.is_dir():
        raise InputError(f"{out} does not exist; give the output folder of `castlist run` or `castlist fuse`")
    root, videos, waiting = str(out), set(known), [""]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError), os.scandir(f"{root}/{folder}") as entries:
            for entry in entries:
                if entry.name == RESULT_FILE and folder:
                    videos.add(folder[:-1])
                elif entry.is_dir(follow_symlinks=False) and entry.name != PRIVATE and folder + entry.name not in known:
                    waiting.append(f"{folder}{entry.name}/")
    stamps = {}
    for video in sorted(videos):
        with suppress(OSError):
            if stat.S_ISREG((status := os.stat(f"{root}/{video}/{RESULT_FILE}")).st_mode):  # noqa: PTH116 - 5 times faster
                stamps[video] = stamp_from(status)
    return stamps


def no_results(out: Path) -> InputError:
    return InputError(f"{out} holds no results; give the output folder of `castlist run` or `castlist fuse`")


def stamp_from(status: os.stat_result) -> str:
    """A file's size and times, which change whenever it does."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def read_result(path: Path) -> Result:
    try:
        data = path.read_bytes()
        _refuse_newer(path, data)
        result = msgspec.json.decode(data, type=Result)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read as a result ({error}); run castlist on that video again") from error
    people = result.people_by_id()
    if unknown := {part.person for part in (*result.turns, *result.faces, *result.appearances)} - people.keys():
        raise InputError(f"{path} does not list the person {min(unknown)!r}; run castlist on that video again")
    if any(part.span.duration < 0 for part in (*result.turns, *result.faces, *result.shots)):
        raise InputError(f"{path} has a span that ends before it starts; run castlist on that video again")
    return result


def require_replaceable(path: Path) -> None:
    """A missing or damaged result may be written over; one from a later castlist may not."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        _refuse_newer(path, path.read_bytes())


def _refuse_newer(path: Path, data: bytes) -> None:
    if (version := msgspec.json.decode(data, type=_Version).format_version) > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this castlist reads up to {FORMAT_VERSION}; upgrade castlist"
        )

"""Finding and reading the `result.json` files of an output folder."""

import os
import re
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from ..records import FORMAT_VERSION, InputError, Result
from ..records.files import stamp_of

RESULT_FILE = "result.json"
PRIVATE = ".castlist"
"""The sub-folder of what only castlist reads: the register of videos, the saved stages and the index."""
REPORT_DATA = "_report"
"""The sub-folder of what the page loads. Either of the two marks an output folder."""

_OPENING, _OPENING_BYTES = re.compile(rb'\s*\{\s*"video"\s*:\s*("(?:[^"\\]|\\.)*")'), 4096


class _Version(msgspec.Struct):
    format_version: int = FORMAT_VERSION


def find_results(out: Path) -> dict[str, Path]:
    """Each result's file by video id, in order of id. `out` is an output folder, one video's folder, or its file."""
    if (single := out if out.is_file() else out / RESULT_FILE).is_file():
        return {read_result(single).video: single}
    return {video: out / video / RESULT_FILE for video in result_stamps(out)}


def result_stamps(out: Path, known: Collection[str] = (), *, with_copies: bool = False) -> dict[str, str]:
    """The stamp of each result in an output folder, in order of id.

    Another output folder inside it is left out, and so is a copy of a video's folder. The folders of `known` videos
    are not searched for more, which saves most of the time in a large archive.
    """
    if not out.is_dir():
        raise InputError(f"{out} does not exist; give the output folder of `castlist run` or `castlist fuse`")
    root, videos, waiting = str(out), set(known), [""]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError), os.scandir(f"{root}/{folder}") as listing:
            entries = {entry.name: entry for entry in listing}
            if folder and entries.keys() & {PRIVATE, REPORT_DATA}:
                videos, entries = {v for v in videos if not v.startswith(folder)}, {}
            videos.add(folder[:-1])
            inner = (name for name, entry in entries.items() if entry.is_dir(follow_symlinks=False) and name != PRIVATE)
            waiting += (f"{folder}{name}/" for name in inner if folder + name not in known)
    stamps = {}
    for video in sorted(videos - {""}):
        with suppress(OSError):
            if stat.S_ISREG((status := os.stat(f"{root}/{video}/{RESULT_FILE}")).st_mode):  # noqa: PTH116 - 5 times faster
                stamps[video] = stamp_of(status)
    for copy in () if with_copies else _copies(out, stamps):
        del stamps[copy]
    return stamps


def stated_id(path: Path | str) -> str | None:
    """The video's id in a result's file, without reading the rest."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
        if found := _OPENING.match(file.read(_OPENING_BYTES)):
            return msgspec.json.decode(found[1], type=str)
    return None


def _copies(out: Path, videos: Collection[str]) -> list[str]:
    """Folders that hold the result of another's video. One that was only renamed counts, under its new name."""

    def identity(video: str) -> tuple[str, str]:
        with suppress(InputError):
            result = read_result(out / video / RESULT_FILE)
            return result.video, result.fingerprint
        return video, ""

    strays = {video: id for video in videos if (id := stated_id(f"{out}/{video}/{RESULT_FILE}")) not in (None, video)}
    first: dict[tuple[str, str], str] = {}
    for video in (*(id for id in strays.values() if id and id in videos and id not in strays), *strays):
        first.setdefault(identity(video), video)
    return sorted(strays.keys() - first.values())


def require_results(out: Path) -> Collection[str]:
    """The ids of an output folder's videos."""
    if not (videos := result_stamps(out)):
        raise no_results(out)
    return videos


def no_results(out: Path) -> InputError:
    return InputError(f"{out} holds no results; give the output folder of `castlist run` or `castlist fuse`")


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

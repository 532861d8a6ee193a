"""Writing a file so that it is either whole or absent, telling whether one has changed, and naming one."""

import hashlib
import os
import platform
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import msgspec

AnyPath = str | os.PathLike[str]

CLOSED_FILE, CLOSED_FOLDER = 0o600, 0o700
"""The modes of what only its owner may read."""
_DRAFT_LIFE_S = 24 * 3600


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to make a file or folder at. It takes the place of `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{os.getpid()}-{uuid.uuid4().hex[:8]}-{_machine()}{target.suffix}")
    try:
        yield draft
        if draft.is_dir():
            shutil.rmtree(target, ignore_errors=True)
        else:
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        remove(draft)


def sweep_drafts(folder: Path) -> None:
    """Remove what killed processes left half written. Another machine's may still be at work, until they are old."""
    import psutil

    for draft in folder.glob(".draft-*-*"):
        _, writer, _, *machine = draft.stem.split("-")
        with suppress(FileNotFoundError):  # it has just been finished
            if machine and machine[0] != _machine():
                is_left = time.time() - draft.stat().st_mtime > _DRAFT_LIFE_S
            else:
                is_left = writer.isdecimal() and not psutil.pid_exists(int(writer))
            if is_left:
                remove(draft)


@cache
def _machine() -> str:
    """Stands for where a process id means one process. Containers on a host can share its name, but not their ids."""
    processes = Path("/proc/self/ns/pid")
    return key_of(platform.node(), str(processes.readlink()) if processes.is_symlink() else "")[:8]


def remove(path: Path) -> None:
    """A file, or a folder with all that it holds, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_whole(target: Path, content: bytes, *, closed: bool = False) -> None:
    """Write `content` atomically, and if `closed`, for its owner alone. A file that already holds it is left alone."""
    if target.is_file() and target.stat().st_size == len(content) and target.read_bytes() == content:
        return
    with replacing(target) as draft:
        if closed:
            draft.touch(CLOSED_FILE)
        draft.write_bytes(content)


def stamp_of(path: Path | os.stat_result) -> str:
    """A file's size and times, which change whenever it does."""
    status = path.stat() if isinstance(path, Path) else path
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def key_of(*parts: object) -> str:
    """A short hash of everything that some work depends on. Saved files are named by it, so it must not change."""
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:16]


def printable(path: Path | str) -> str:
    """A path as valid text: bytes of a file name that are not UTF-8 become escapes."""
    return os.fsencode(path).decode(errors="backslashreplace")

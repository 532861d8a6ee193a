"""Gives each recording its id, which never changes and is never shared."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..formats.packed import load_json, save_json
from ..formats.result_file import result_stamps
from ..records import InputError, Recording, name_key
from ..records.files import printable, stamp_of
from .folder import Folder, VideoFiles, locked
from .provenance import load_provenance

# A fingerprint hashes the size and this many evenly spread blocks: all of a small file, and 16 MB of any other.
_BLOCKS, _BLOCK_BYTES = 64, 256 * 1024


@dataclass(frozen=True, slots=True)
class Entry:
    video: str
    path: str
    fingerprint: str
    stamp: str = ""
    """The file's size and time when it was fingerprinted."""
    wished: str = ""
    """The id that its path suggested."""
    is_displaced: bool = False
    """Whether another recording has taken its path since."""

    @property
    def size(self) -> int:
        """In bytes; 0 if it is not known."""
        return int(self.stamp.partition(" ")[0] or 0)


def fingerprint_of(path: Path, size: int | None = None) -> str:
    """Of the file, or of its first `size` bytes."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END) if size is None else size
        digest = hashlib.sha256(str(size).encode())
        step = max(_BLOCK_BYTES, (size - _BLOCK_BYTES) // (_BLOCKS - 1))
        for position in range(0, size, step):
            file.seek(position)
            digest.update(file.read(min(_BLOCK_BYTES, size - position)))
    return digest.hexdigest()[:24]


class Register:
    def __init__(self, out: Path) -> None:
        self._out, self._folder = out, Folder(out)
        self._known = {entry.path: entry for entry in self.entries() if not entry.is_displaced}

    def entries(self) -> list[Entry]:
        """Every video that a run was given, whether or not it has a result."""
        return load_json(self._folder.register, list[Entry]) or []

    def inspect(self, path: Path, wished: str) -> Entry:
        """A file as it is now, before it has an id."""
        name, stamp = printable(path), stamp_of(path)
        known = self._known.get(name)
        return Entry(
            "", name, known.fingerprint if known and known.stamp == stamp else fingerprint_of(path), stamp, wished
        )

    def enter(self, files: Sequence[Entry]) -> list[Entry]:
        """The same files, with their ids.

        A file keeps the id of its content, wherever it was moved. Any other takes the id that it wishes, with a
        suffix if that is taken.
        """
        with locked(self._out):
            entries = {entry.video: entry for entry in self.entries()}
            entries |= {entry.video: entry for entry in self._unregistered(entries)}
            ids = self._earlier_ids(files, list(entries.values()))
            taken = set(map(_clash_key, (*entries, *self._folder.reserved_names())))
            entered = [replace(file, video=ids.get(file) or self._free_id(file.wished, taken)) for file in files]
            paths = {file.path for file in files}
            entries = {v: replace(e, is_displaced=True) if e.path in paths else e for v, e in entries.items()}
            entries |= {entry.video: entry for entry in entered}
            save_json(self._folder.register, list(entries.values()))
        return entered

    def _unregistered(self, entries: dict[str, Entry]) -> Iterator[Entry]:
        """Results that were copied in, or that outlived the register, say themselves which recording they are of."""
        fingerprints = {entry.fingerprint for entry in entries.values()}
        known = {video for video, entry in entries.items() if entry.fingerprint}
        if result_stamps(self._out, known, with_copies=True).keys() <= known:  # telling copies opens every file
            return
        for video in sorted(result_stamps(self._out).keys() - known):
            recording = self._recording_of(video)
            if recording and recording.fingerprint not in fingerprints:
                yield Entry(video, recording.path, recording.fingerprint, wished=video)

    def _recording_of(self, video: str) -> Recording | None:
        if provenance := load_provenance(self._out, video):
            return provenance.recording
        with suppress(InputError):
            return VideoFiles(self._out, video).result().recording
        return None

    def _earlier_ids(self, files: Sequence[Entry], entries: Sequence[Entry]) -> dict[Entry, str]:
        """The surest rule comes first. An entry serves one file, so a copy gets an id of its own."""
        alike: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            alike[entry.fingerprint].append(entry)
            alike[entry.path].append(entry)
        rules: tuple[Callable[[Entry, Entry], bool], ...] = (
            lambda file, old: file.fingerprint == old.fingerprint and file.path == old.path,
            lambda file, old: file.fingerprint == old.fingerprint and file.wished == old.wished,
            lambda file, old: file.fingerprint == old.fingerprint and not _is_in_place(old),
            lambda file, old: file.path == old.path and not old.is_displaced and self._goes_on(file, old),
        )
        ids: dict[Entry, str] = {}
        used: set[str] = set()
        for rule in rules:
            for file in (file for file in files if file not in ids):
                candidates = (old for old in (*alike[file.fingerprint], *alike[file.path]) if old.video not in used)
                if earlier := next((old for old in candidates if rule(file, old)), None):
                    ids[file] = earlier.video
                    used.add(earlier.video)
        return ids

    def _goes_on(self, file: Entry, old: Entry) -> bool:
        """Whether a file takes over the id of its path: the one before never had a result, or this is it, grown."""
        files = VideoFiles(self._out, old.video)
        if not files.provenance.exists() and not files.result_file.exists():
            return True
        with suppress(OSError):
            return 0 < old.size < file.size and fingerprint_of(Path(file.path), old.size) == old.fingerprint
        return False

    def _free_id(self, wished: str, taken: set[str]) -> str:
        """The suffix goes on the name. Where the way to it is barred, it goes on the first folder."""
        first, slash, rest = wished.partition("/")
        probe = VideoFiles(self._out, f"{wished.rpartition('/')[0] or '.'}/.probe")
        is_barred = slash and (first.lower() in self._folder.reserved_names() or not probe.is_vacant())
        for number in count(2 if is_barred else 1):
            video = wished if number == 1 else f"{first}-{number}/{rest}" if is_barred else f"{wished}-{number}"
            if _clash_key(video) not in taken and VideoFiles(self._out, video).is_vacant():
                taken.add(_clash_key(video))
                return video
        raise AssertionError


def _is_in_place(entry: Entry) -> bool:
    with suppress(OSError):
        return stamp_of(Path(entry.path)) == entry.stamp or fingerprint_of(Path(entry.path)) == entry.fingerprint
    return False


def _clash_key(video: str) -> str:
    """Ids must also differ on a file system that ignores case and accents, and in formats that forbid spaces."""
    return "/".join(name_key(part) for part in video.split("/"))

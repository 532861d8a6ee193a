"""Finds the videos among the paths that a user gives, and works out what is left to do for each."""

import logging
import os
import shutil
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..archive.provenance import Provenance
from ..archive.register import Register, fingerprint_of
from ..archive.stages import StageCache
from ..formats.video_ids import MEDIA_EXTENSIONS
from ..records import InputError, Recording
from ..records.files import printable, stamp_of
from .imports.inputs import Inputs, Supplied
from .options import Options
from .stages.keys import LANES, Lane, stage_keys
from .workers.job import Job, cause_of, still_written

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Task:
    """One video's way through a run."""

    path: Path
    stamp: str
    provenance: Provenance
    cache: StageCache
    supplied: Supplied
    shares: dict[Lane, float] = field(default_factory=dict)
    """How much is finished of each lane that has work."""

    @property
    def share(self) -> float:
        return sum(self.shares.values()) / len(self.shares)

    @property
    def size(self) -> int:
        """In bytes. It stands for the video's length, which only opening the file would tell."""
        return int(self.stamp.split()[0])

    @property
    def work(self) -> tuple[object, ...]:
        """The same for copies of one recording, unless different things are supplied for them."""
        return self.cache.folder, *self.provenance.stages.values()

    def jobs(self) -> list[Job]:
        """Saves the stages that files give, and leaves the rest to the workers."""
        keys = self.provenance.stages
        missing = {stage for stage, key in keys.items() if not self.cache.has(key)}
        for stage in missing & self.supplied.stages.keys():
            self.cache.save(keys[stage], self.supplied.stages[stage].read())
            missing.remove(stage)
        self.shares = {lane: 0.0 for lane, stages in LANES.items() if missing & {*stages}}
        return [Job(self.path, lane, self.cache, keys, self.size, self.supplied.turns) for lane in self.shares]

    def require_unchanged(self) -> None:
        """Stages of a file that changed meanwhile do not belong to its fingerprint, and are removed."""
        is_touched = self.shares and stamp_of(self.path) != self.stamp
        if is_touched and fingerprint_of(self.path) != self.provenance.recording.fingerprint:
            shutil.rmtree(self.cache.folder, ignore_errors=True)
            raise still_written()


def find_videos(paths: Sequence[Path], unreadable: dict[str, str]) -> dict[Path, str]:
    """Each video once, with the id that its path suggests. Folders that cannot be listed are added to `unreadable`.

    A file that is named is taken whatever its extension.
    """
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{printable(missing[0])} does not exist.")
    videos: dict[Path, tuple[Path, str]] = {}
    for path in paths:
        root = path if path.is_dir() else path.parent
        for file in _walk(path, set(), unreadable) if path.is_dir() else [path]:
            wished = unicodedata.normalize("NFC", printable(file.relative_to(root).with_suffix("").as_posix()))
            videos.setdefault(file.resolve(), (file, wished.replace("\\", "_") if wished.strip(".") else "video"))
    if not videos and not unreadable:
        where = ", ".join(map(printable, paths))
        raise InputError(f"There is no video in {where}. A file with an unusual extension must be named itself.")
    return dict(videos.values())


def _walk(folder: Path, visited: set[Path], unreadable: dict[str, str]) -> Iterator[Path]:
    """Follows links, but enters no folder twice. Hidden files, such as macOS's `._` ones, are passed over."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        children = [child for child in folder.iterdir() if not child.name.startswith(".")]
    except OSError as error:
        unreadable[printable(folder)] = f"the folder cannot be listed ({error.strerror})"
        return
    for child in sorted(children, key=lambda child: (child.is_symlink(), child.name)):
        if os.path.isdir(child):  # noqa: PTH112 - this one answers no for a link that loops
            yield from _walk(child, visited, unreadable)
        elif child.suffix.lower() in MEDIA_EXTENSIONS:
            if os.path.isfile(child):  # noqa: PTH113
                yield child
            else:
                unreadable[printable(child)] = "it is a link to nothing, or not an ordinary file"


def plan(
    videos: Mapping[Path, str],
    out: Path,
    models: dict[str, str],
    options: Options,
    inputs: Inputs,
    fail: Callable[[str, str], None],
) -> list[Task]:
    register, files = Register(out), {}
    for path, wished in videos.items():
        try:
            files[path] = register.inspect(path.resolve(), wished)
        except OSError as error:
            fail(wished, cause_of(error))
    entries, tasks = register.enter(list(files.values())), []
    inputs.match([entry.video for entry in register.entries()])
    for path, entry in zip(files, entries, strict=True):
        try:
            supplied = inputs.of(entry.video, path)
        except (InputError, OSError) as error:
            fail(entry.video, cause_of(error))
            continue
        recording, keys = Recording(entry.path, entry.fingerprint), stage_keys(models, options, supplied)
        provenance = Provenance(entry.video, recording, models, keys)
        tasks.append(Task(path.resolve(), entry.stamp, provenance, StageCache(out, entry.fingerprint), supplied))
    return tasks


def announce_changes(saved: Iterable[Provenance], models: dict[str, str], videos: set[str]) -> None:
    """A folder never changes models, or mixes them, without a word."""
    changes = Counter(
        (provenance.video in videos, slot, model)
        for provenance in saved
        for slot, model in provenance.models.items()
        if models.get(slot, model) != model
    )
    for (is_given, slot, model), count in sorted(changes.items()):
        outcome = (
            "that stage is done again for them"
            if is_given
            else "they are not in this run, so the folder will mix the two"
        )
        log.warning(
            "%d earlier videos used %s for %s, and this run uses %s: %s.", count, model, slot, models[slot], outcome
        )

"""Works out what is left to do for each video."""

import logging
import shutil
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..archive.folder import PRIVATE
from ..archive.provenance import Provenance, all_provenances
from ..archive.register import Register, fingerprint_of, stamp_of
from ..archive.stages import StageCache
from ..records import Recording
from ..records.files import sweep_drafts
from .options import Options
from .stages import LANES, Lane, stage_keys
from .workers.job import Job, cause_of, still_written

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Task:
    """One video's way through a run."""

    path: Path
    stamp: str
    provenance: Provenance
    cache: StageCache
    shares: dict[Lane, float] = field(default_factory=dict)
    """How much is finished of each lane that has work."""

    @property
    def share(self) -> float:
        return sum(self.shares.values()) / len(self.shares)

    @property
    def size(self) -> int:
        """In bytes. It stands for the video's length, which only opening the file would tell."""
        return int(self.stamp.split()[0])

    def jobs(self) -> list[Job]:
        keys = self.provenance.stages
        lanes: list[Lane] = [
            lane for lane, stages in LANES.items() if not all(self.cache.has(keys[stage]) for stage in stages)
        ]
        self.shares = dict.fromkeys(lanes, 0.0)
        return [Job(self.path, lane, self.cache, keys, self.size) for lane in lanes]

    def require_unchanged(self) -> None:
        """Stages of a file that changed meanwhile do not belong to its fingerprint, and are removed."""
        is_touched = self.shares and stamp_of(self.path) != self.stamp
        if is_touched and fingerprint_of(self.path) != self.provenance.recording.fingerprint:
            shutil.rmtree(self.cache.folder, ignore_errors=True)
            raise still_written()


def plan(
    videos: Mapping[Path, str], out: Path, models: dict[str, str], options: Options, fail: Callable[[str, str], None]
) -> list[Task]:
    register, sightings = Register(out), {}
    for path, wished in videos.items():
        try:
            sightings[path] = register.sighting(path, wished)
        except OSError as error:
            fail(wished, cause_of(error))
    keys = stage_keys(models, options)
    tasks = [
        Task(
            path,
            entry.stamp,
            Provenance(entry.video, Recording(entry.path, entry.fingerprint), models, keys),
            StageCache(out, entry.fingerprint),
        )
        for path, entry in zip(sightings, register.enter(list(sightings.values())), strict=True)
    ]
    for folder in (out, out / PRIVATE, *(out / PRIVATE).glob("*/")):
        sweep_drafts(folder)
    for task in tasks:
        sweep_drafts(task.cache.folder)
        for folder in (out / task.provenance.video, *(out / task.provenance.video).glob("*/")):
            sweep_drafts(folder)
    _announce_changes(out, models, {task.provenance.video for task in tasks})
    return tasks


def _announce_changes(out: Path, models: dict[str, str], videos: set[str]) -> None:
    """A folder never changes models, or mixes them, without a word."""
    changes = Counter(
        (provenance.video in videos, slot, model)
        for provenance in all_provenances(out)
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

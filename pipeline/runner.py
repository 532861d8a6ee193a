"""Runs the whole job on files and folders."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from ..archive import Results
from ..archive.edits import protect_edits
from ..archive.folder import Folder, VideoFiles
from ..archive.provenance import all_provenances
from ..archive.status import note_run
from ..models.runtime.device import Device, choose_devices
from ..models.store.model_store import ModelStore
from ..models.store.selection import select_models
from ..models.toolkit import Toolkit
from ..records.files import AnyPath
from .fuse_video import VideoFuser
from .imports.inputs import Inputs
from .ocr.scripts.choice import script_reader
from .options import options_for, remember
from .plan import Task, announce_changes, find_videos, plan
from .progress import Progress
from .stages.keys import unused_slots
from .workers.job import Job, Outcome, cause_of
from .workers.pool import Event, Workers
from .workers.stopwatch import Stopwatch

log = logging.getLogger(__name__)

_CORES_PER_FUSING_THREAD = 4  # the workers keep every core busy, and threads that wait for each other spin


class Run(Results):
    """The results of the videos that a run was given."""

    def __init__(
        self, files: Mapping[str, Path], failures: dict[str, str], seconds: dict[str, float], renewed: list[str]
    ) -> None:
        super().__init__(files)
        self.failures = failures
        """Why, for each video that could not be done."""
        self.seconds = seconds
        """The time spent in each stage, added up over the workers."""
        self.renewed = renewed
        """The videos whose results this run wrote."""


def run(paths: AnyPath | Iterable[AnyPath], out: AnyPath, *, progress: Progress | None = None, **options: Any) -> Run:
    """Analyse videos, or folders of them, into the folder `out`. Work that is saved there is not done again.

    The keywords are those of `Options`. One that is left out is as in the folder's last run, and None is its default.
    A video that fails is listed in `Run.failures`, and the rest go on.
    """
    given = [paths] if isinstance(paths, str | PathLike) else list(paths)
    return _Runner([Path(path) for path in given], Path(out), options, progress or Progress()).run()


@contextmanager
def _held(records: list[logging.LogRecord], function: Callable[..., object]) -> Iterator[None]:
    """What the function's module logs goes to the list, and is not shown."""
    logger, hold = logging.getLogger(function.__module__), lambda record: bool(records.append(record))
    logger.addFilter(hold)
    try:
        yield
    finally:
        logger.removeFilter(hold)


class _Runner:
    def __init__(self, paths: Sequence[Path], out: Path, options: Mapping[str, Any], progress: Progress) -> None:
        self._paths, self._out, self._progress = paths, out.absolute(), progress
        self._notices: list[logging.LogRecord] = []
        """Those that every run would repeat. They wait for work, so that a run with nothing to do says one line."""
        with _held(self._notices, options_for):
            self._options = options_for(out, options)
        self._fuser = VideoFuser(out, self._options)
        self._failures: dict[str, str] = {}
        self._seconds: Counter[str] = Counter()

    def run(self) -> Run:
        options, unreadable = self._options, {}
        videos, inputs = find_videos(self._paths, unreadable), Inputs(options)
        devices = [Device()] if options.ray else choose_devices(options.device)
        store = ModelStore(Path(options.models) if options.models else None)
        protect_edits(self._out)
        with _held(self._notices, select_models):
            selection = select_models(store, options.model_set, options.whisper, unused_slots(options))
        toolkit = Toolkit(store, selection, devices[0])
        toolkit.prepare(options.language)
        for path, cause in unreadable.items():
            self._fail(path, cause)
        tasks = plan(videos, self._out, models := self._models(toolkit), options, inputs, self._fail)
        note_run(self._out, self._paths, self._failures)
        stale = self._stale({task.provenance.video: task for task in tasks}, models)
        try:
            if stale:
                for notice in self._notices:
                    log.handle(notice)
                self._work(stale, toolkit, devices)
            remember(self._out, options)
        finally:  # what was finished before an interruption shows in the tables too
            self._fuser.update(task.provenance for task in stale)
        done = [video for task in tasks if (video := task.provenance.video) not in self._failures]
        renewed = [video for task in stale if (video := task.provenance.video) not in self._failures]
        files = {video: VideoFiles(self._out, video).result_file for video in done}
        return Run(files, self._failures, dict(self._seconds), renewed)

    def _stale(self, tasks: dict[str, Task], models: dict[str, str]) -> list[Task]:
        saved = {provenance.video: provenance for provenance in all_provenances(self._out)}
        announce_changes(saved.values(), models, set(tasks))
        videos = list(self._fuser.stale((task.provenance for task in tasks.values()), saved))
        Folder(self._out).sweep_drafts(videos)
        return [tasks[video] for video in videos]

    def _models(self, toolkit: Toolkit) -> dict[str, str]:
        with _held(self._notices, script_reader):
            reader = script_reader(self._options.ocr, self._options.language, notify=True)
        return toolkit.identities | ({"text reading": reader.name} if reader else {})

    def _work(self, tasks: list[Task], toolkit: Toolkit, devices: list[Device]) -> None:
        originals: dict[tuple[object, ...], Task] = {}
        for task in tasks:  # copies of one recording share its stages
            originals.setdefault(task.work, task)
        task_of = {job: task for task in originals.values() for job in task.jobs()}
        if self._options.ray and task_of:
            from .workers.ray import RayWorkers

            workers = RayWorkers(list(task_of), toolkit, self._options)
        else:
            workers = Workers(list(task_of), toolkit, devices, self._options)
        with workers:
            _ = self._fuser.fusion  # loads while the workers start, and refuses a bad name list before they get far
            remember(self._out, self._options)
            if task_of:
                with threadpool_limits(max(1, joblib.cpu_count() // _CORES_PER_FUSING_THREAD)):
                    self._follow(workers.events(), task_of, workers.place)
        for task in tasks:
            if not task.shares:
                self._finish(task, self._failures.get(originals[task.work].provenance.video, ""))

    def _follow(self, events: Iterable[Event], task_of: Mapping[Job, Task], place: str) -> None:
        lanes_left = Counter(task_of.values())
        total, reached = max(1, sum(task.size for task in lanes_left)), 0.0
        self._progress.started(len(lanes_left), place)
        for job, news in events:
            task = task_of[job]
            reached -= task.share * task.size
            task.shares[job.lane] = 1.0 if isinstance(news, Outcome) else min(news, 0.99)
            reached += task.share * task.size
            self._progress.advanced(task.provenance.video, task.share, reached / total)
            if isinstance(news, Outcome):
                lanes_left[task] -= 1
                self._seconds.update(news.seconds)
                if news.failure or not lanes_left[task]:
                    self._finish(task, news.failure)

    def _finish(self, task: Task, failure: str) -> None:
        if task.provenance.video in self._failures:
            return
        clock = Stopwatch()
        try:
            task.require_unchanged()
            if not failure:
                self._progress.finished(self._fuser.fuse(task.provenance))
        except Exception as error:  # whatever went wrong, it costs this one video
            failure = cause_of(error)
        clock.lap("fusion")
        self._seconds.update(clock.seconds)
        if failure:
            self._fail(task.provenance.video, failure)

    def _fail(self, video: str, cause: str) -> None:
        self._failures[video] = cause
        self._progress.failed(video, cause)
        note_run(self._out, self._paths, self._failures)

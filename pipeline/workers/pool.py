"""Spreads jobs over worker processes, within the cores and memory that the run really has."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import SimpleQueue
from threading import Event as Flag
from threading import Lock, Thread
from types import TracebackType
from typing import IO, Self, cast

import joblib

from ...models.runtime.device import Device
from ...models.toolkit import Toolkit
from ..options import Options
from .job import SPARE_CORE, Job, Outcome
from .memory import Footprint, available_bytes, worker_footprint

# A worker reports several times a second, except that a batch of a large Whisper on one core takes minutes.
MAX_SILENCE_S = {"pictures": 180, "sound": 900}
# glibc hands large arrays back to the system when they are freed, and taking the pages again costs a tenth of the run.
# With an arena for each thread, each would keep such a reserve of its own.
_ALLOCATOR = {
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "MALLOC_ARENA_MAX": "1",
}
# Threads that spin while they wait make Whisper many times slower whenever the machine has other work.
_WAITING = {"OMP_WAIT_POLICY": "PASSIVE"}
_COMMAND = [sys.executable, "-P", "-m", f"{__package__}.process"]

Event = tuple[Job, float | Outcome]
"""A job with the share of it that is finished, or, once it has ended, with its outcome."""


def share_out(devices: Sequence[Device], jobs: int, wanted: int | None, footprint: Footprint) -> list[Device]:
    """A device for each worker, with its share of the cores as threads.

    One worker cannot decode fast enough to keep a GPU busy, so as many share it as fit. Each takes the emptiest.
    """
    cores = joblib.cpu_count()  # which heeds affinity and a container's quota
    most = min(cores, int(available_bytes() / footprint.host_bytes))
    if footprint.gpu_bytes:
        most = min(most, sum(int(gpu.free_bytes / footprint.gpu_bytes) for gpu in devices))
    count = max(1, min(jobs, wanted or most))
    places = [(gpu.free_bytes - taken * footprint.gpu_bytes, gpu) for taken in range(count) for gpu in devices]
    places.sort(key=lambda place: -place[0])
    return [replace(device, threads=max(1, cores // count)) for _, device in places[:count]]


class Workers:
    """Starts on the jobs at once, and stops every process when the block is left."""

    def __init__(self, jobs: Sequence[Job], toolkit: Toolkit, devices: Sequence[Device], options: Options) -> None:
        self._waiting, self._left = list(jobs), len(jobs)
        self._options = options
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._lock, self._stopping = Lock(), Flag()
        self._workers: list[_Worker] = []
        devices = share_out(devices, len(jobs), options.workers, worker_footprint(toolkit))
        self.place = ", ".join(dict.fromkeys(map(str, devices)))
        """Where the work is done, in words."""
        self._threads = [
            Thread(target=self._drive, args=(Toolkit(toolkit.store, toolkit.selection, device),), daemon=True)
            for device in devices
        ]

    def __enter__(self) -> Self:
        for thread in (*self._threads, Thread(target=self._watch, daemon=True)):
            thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._stopping.set()
        with self._lock:
            self._waiting.clear()
            for worker in self._workers:
                worker.process.kill()
        for thread in self._threads:
            thread.join()

    def events(self) -> Iterator[Event]:
        while self._left:
            event = self._events.get()
            self._left -= isinstance(event[1], Outcome)
            yield event

    def _drive(self, toolkit: Toolkit) -> None:
        """Keep one worker busy, and start another in its place if it dies."""
        while True:
            with self._lock:
                if not (job := self._take()):
                    for other in self._workers:
                        with suppress(OSError, ValueError):  # it has just ended
                            other.send(SPARE_CORE)
                    return
                try:
                    self._workers.append(worker := _Worker(_start(toolkit.device), job))
                except OSError as error:
                    self._events.put((job, Outcome(f"no worker could be started ({error.strerror})")))
                    continue
            try:
                with worker.process:
                    worker.send((toolkit, self._options))
                    while job:
                        for news in worker.run(job):
                            self._events.put((job, news))
                        with self._lock:
                            job = self._take()
            except (EOFError, OSError, pickle.UnpicklingError):
                if job:
                    crash = f"its analysis crashed (status {worker.process.wait()})"
                    self._events.put((job, Outcome("its analysis hung" if worker.has_hung else crash)))
            with self._lock:
                self._workers.remove(worker)

    def _watch(self) -> None:
        """Counts seconds and does not read the clock, so that a run that was suspended has not hung."""
        while not self._stopping.wait(1):
            with self._lock:
                for worker in self._workers:
                    worker.silent_s += 1
                    if worker.has_hung:
                        worker.process.kill()

    def _take(self) -> Job | None:
        """Sound keeps a few videos ahead, so that a run ends on pictures, which make better use of a spare core."""
        soon = self._waiting[: 2 * len(self._threads)]
        position = next((position for position, job in enumerate(soon) if job.lane == "sound"), 0)
        return self._waiting.pop(position) if soon else None


@dataclass(slots=True, eq=False)
class _Worker:
    process: subprocess.Popen[bytes]
    job: Job
    silent_s: int = 0

    @property
    def has_hung(self) -> bool:
        return self.silent_s > MAX_SILENCE_S[self.job.lane]

    def send(self, message: object) -> None:
        pipe = cast(IO[bytes], self.process.stdin)
        pipe.write(pickle.dumps(message))  # in one piece, since two threads send
        pipe.flush()

    def run(self, job: Job) -> Iterator[float | Outcome]:
        self.job, news = job, 0.0
        self.send(job)
        while not isinstance(news, Outcome):
            news = pickle.load(cast(IO[bytes], self.process.stdout))
            self.silent_s = 0
            yield news


def worker_environment(threads: int) -> dict[str, str]:
    """NumPy keeps to one thread: its products round differently on more, and Whisper's words would follow."""
    counts = {"OMP": threads, "MKL": threads, "OPENBLAS": 1}
    return _ALLOCATOR | _WAITING | {f"{library}_NUM_THREADS": str(count) for library, count in counts.items()}


def _start(device: Device) -> subprocess.Popen[bytes]:
    """In a process group of its own, so that Ctrl-C reaches only the run, which then stops it."""
    environment = os.environ | worker_environment(device.threads)
    return subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, process_group=0)

"""Progress bars with the time left. Where the output is a log file, a line for each video stands in."""

from typing import Self

from rich import progress

from ..pipeline.progress import Progress
from ..records import Result
from ..records.errors import counted
from .messages import notices, notify, plain


class Bars(Progress):
    def __init__(self) -> None:
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
        )
        # The time left is judged over ten minutes, since a batch of speech shows no progress for some seconds.
        self._bars = progress.Progress(
            *columns,
            console=notices,
            transient=True,
            speed_estimate_period=600,
            refresh_per_second=4,
            disable=not notices.is_terminal,
        )
        self._tasks: dict[str | None, progress.TaskID] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars.live.is_started:
            self._bars.stop()

    def started(self, videos: int, place: str) -> None:
        notify(f"Analysing {counted(videos, 'video')} on {place}")
        self._tasks[None] = self._bars.add_task("All", total=1)
        self._bars.start()

    def advanced(self, video: str, share: float, total_share: float) -> None:
        if video not in self._tasks:
            self._tasks[video] = self._bars.add_task(plain(video).plain[-40:], total=1)
        self._bars.update(self._tasks[None], completed=total_share)
        self._bars.update(self._tasks[video], completed=share)
        if share == 1:
            self._bars.remove_task(self._tasks.pop(video))

    def finished(self, result: Result) -> None:
        if result.damage:
            notify(f"{result.video} is partial: {result.damage}", "yellow")
        elif not notices.is_terminal:
            left_s = self._bars.tasks[0].time_remaining if self._tasks else None
            notify(
                f"{result.video} is done" + (f"; about {left_s / 60:.0f} min left" if left_s and left_s > 60 else "")
            )

    def failed(self, video: str, cause: str) -> None:
        notify(f"{video} failed: {cause}", "red")

"""The page's lists, kept in step with the folder, whoever changes it."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from threading import RLock

import msgspec

from ..archive.folder import Folder, VideoFiles, locked
from ..archive.forgetting.forgotten import Forgotten
from ..archive.index import with_index
from ..archive.index.entries import entered_stamps
from ..records import InputError
from ..records.files import stamp_of
from ..report.cast import Member
from ..report.lists import Catalogue, Check, Lists, longest
from ..report.summaries import Summary, refresh_summaries, summary_of

MAX_EFFECTS = 500
# Results that are read for one request. A rename can change a thousand, and the page must not wait for all.
MAX_READ = 5
_ABSENT = Member("", "", 0.0, 0.0, 0.0)

Who = tuple[str, str]
"""A video, and a person's id in it."""


class Effect(msgspec.Struct):
    """What one name gained or lost in one video."""

    revision: int
    video: str
    name: str
    speaking_s: float
    visible_s: float
    role: str
    """The new one, if it changed."""


class Changes(msgspec.Struct):
    revision: int
    lists: Lists | None = None
    """The names and videos that changed, and the whole queue."""
    keys: list[str] = []
    """Of the names that changed or went; likewise `videos`."""
    videos: list[str] = []
    effects: list[Effect] = []


class LiveCatalogue:
    """Each change raises the revision, so that a page can ask for what is new since its own."""

    def __init__(self, out: Path) -> None:
        self._out, self._lock = out, RLock()
        with locked(out):
            self._catalogue = Catalogue(refresh_summaries(Folder(out)))
        self._revision = 0
        self._groups: dict[Who, list[Who]] = {}
        self._videos_changed: dict[str, int] = {}
        self._names_changed: dict[str, int] = {}
        self._effects: deque[Effect] = deque(maxlen=MAX_EFFECTS)

    def videos(self) -> set[str]:
        with self._lock:
            return set(self._catalogue.videos)

    def summary(self, video: str) -> Summary | None:
        with self._lock:
            return self._catalogue.summaries.get(video)

    def bearers(self, key: str) -> tuple[str, list[str]]:
        """How a name is spelt, and the videos in which someone has it."""
        with self._lock:
            return (name.name, name.videos) if (name := self._catalogue.names.get(key)) else ("", [])

    def catch_up(self, first: Sequence[str] = ()) -> bool:
        """Read the results that changed: those given, or else those that the index shows. True if there were any."""
        stamps = {} if first else with_index(self._out, entered_stamps)
        with self._lock:
            known = self._catalogue.summaries
            due = first or [
                *(video for video, stamp in stamps.items() if video not in known or stamp not in known[video].stamp),
                *(known.keys() - stamps.keys()),
            ]
        read = list(islice(self._read(due), MAX_READ))
        with self._lock:  # another request may have entered the same meanwhile, or something later
            if new := {files.video: summary for files, summary in read if self._is_news(files, summary)}:
                self._enter(new)
        return bool(read)

    def _is_news(self, files: VideoFiles, summary: Summary | None) -> bool:
        return summary != self.summary(files.video) and (not summary or summary.stamp == _stamp(files.result_file))

    def _read(self, videos: Sequence[str]) -> Iterator[tuple[VideoFiles, Summary | None]]:
        for files in (VideoFiles(self._out, video) for video in videos):
            old, stamp = self.summary(files.video), _stamp(files.result_file)
            if not (old and stamp and stamp in old.stamp):
                try:
                    yield files, summary_of(files, files.result(), stamp)
                except InputError:
                    if old:
                        yield files, None

    def _enter(self, summaries: dict[str, Summary | None]) -> None:
        self._revision += 1
        for video, new in summaries.items():
            if new and (old := self._catalogue.summaries.get(video)):
                self._effects += _effects(self._revision, old, new)
        self._videos_changed |= dict.fromkeys(summaries, self._revision)
        self._names_changed |= dict.fromkeys(self._catalogue.enter(summaries), self._revision)
        forgotten = Forgotten(self._out)
        self._effects = deque((each for each in self._effects if not forgotten.includes(each.name)), MAX_EFFECTS)

    def set_groups(self, groups: list[list[Who]]) -> None:
        """Each is one unnamed person in several videos. The first stands for all until the groups are found anew."""
        while self.catch_up():
            pass
        with self._lock:
            unnamed = ([who for who in group if (one := self._member(who)) and not one.name] for group in groups)
            if (found := {group[0]: group[1:] for group in unnamed if len(group) > 1}) != self._groups:
                self._groups = found
                self._revision += 1

    def _member(self, who: Who) -> Member | None:
        summary = self._catalogue.summaries.get(who[0])
        return next((one for one in summary.members if one.id == who[1]), None) if summary else None

    def _queue(self) -> list[Check]:
        followers, checks = {who for group in self._groups.values() for who in group}, []
        for check in self._catalogue.checks():
            if (who := (check.video, check.person.id)) in self._groups and not check.person.name:
                others = ((other[0], self._member(other)) for other in self._groups[who])
                check.others = tuple(Check(video, one) for video, one in others if one and not one.name)
            if who not in followers or check.person.name:
                checks.append(check)
        return checks

    def changes(self, since: int | None) -> Changes:
        """Without a revision, everything."""
        with self._lock:
            if since == self._revision:
                return Changes(self._revision)
            catalogue, queue = self._catalogue, self._queue()
            checks, totals = longest(queue), catalogue.totals() | {"checks": len(queue)}
            if since is None:
                return Changes(self._revision, replace(catalogue.lists(), checks=checks, totals=totals))
            keys = [key for key, revision in self._names_changed.items() if revision > since]
            videos = [video for video, revision in self._videos_changed.items() if revision > since]
            names = [catalogue.names[key] for key in keys if key in catalogue.names]
            lists = Lists(names, checks, [catalogue.videos[v] for v in videos if v in catalogue.videos], totals)
            return Changes(self._revision, lists, keys, videos, [e for e in self._effects if e.revision > since])


def _effects(revision: int, old: Summary, new: Summary) -> Iterator[Effect]:
    before, after = ({one.name: one for one in summary.members if one.name} for summary in (old, new))
    for name in after | before:
        was, now = before.get(name, _ABSENT), after.get(name, _ABSENT)
        times = round(now.speaking_s - was.speaking_s, 1), round(now.visible_s - was.visible_s, 1)
        role = now.role if was is not _ABSENT and now.role != was.role else ""
        if any(times) or role:
            yield Effect(revision, new.video, name, *times, role)


def _stamp(file: Path) -> str:
    with suppress(OSError):
        return stamp_of(file)
    return ""

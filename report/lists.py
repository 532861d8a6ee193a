"""The page's lists across videos: names, people to check, and the videos themselves."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter

import msgspec

from ..records.roles import FoundRole
from .cast import Member
from .summaries import Summary

# More than anyone checks between two runs. Each video's own page lists everyone.
MAX_CHECKS = 2000
FACES_PER_VIDEO = 6

_ON_AIR = attrgetter("on_air_s")


class Name(msgspec.Struct, array_like=True, gc=False):
    """There can be 100,000 of these, so they are sent without their field names; `data.js` puts those back."""

    name: str
    key: str
    title: str
    role: FoundRole
    speaking_s: int
    visible_s: int
    portrait: tuple[str, str] | None
    """A video and a person's id."""
    videos: list[str]
    """From the one in which the name is longest on air."""
    on_air_s: float


class Video(msgspec.Struct, gc=False):
    id: str
    duration_s: float
    named: int
    to_check: int
    is_partial: bool
    has_poster: bool
    portraits: list[str]
    speaking_s: float
    named_speaking_s: float


class Check(msgspec.Struct, omit_defaults=True, gc=False):
    video: str
    person: Member
    others: tuple["Check", ...] = ()
    """The same unnamed person in other videos."""

    @property
    def on_air_s(self) -> float:
        return self.person.on_air_s + sum(map(_ON_AIR, self.others)) if self.others else self.person.on_air_s


@dataclass(frozen=True, slots=True)
class Lists:
    names: list[Name]
    """The longest on air first, like `checks`."""
    checks: list[Check]
    videos: list[Video]
    totals: dict[str, float]

    def first(self, count: int) -> "Lists":
        """The start of each list, to show while the whole is loading."""
        return replace(self, names=self.names[:count], checks=self.checks[:count], videos=self.videos[:count])


class _Named(msgspec.Struct, gc=False):
    """There are too many of these for the garbage collector to keep looking at."""

    on_air_s: float
    video: str
    member: Member


class Catalogue:
    """The lists' entries. When one video changes, only its own are worked out again."""

    def __init__(self, summaries: Iterable[Summary]) -> None:
        self.summaries: dict[str, Summary] = {}
        self.videos: dict[str, Video] = {}
        self.names: dict[str, Name] = {}
        """By key."""
        self._named: dict[str, list[_Named]] = defaultdict(list)
        self.enter({summary.video: summary for summary in summaries})

    def enter(self, summaries: Mapping[str, Summary | None]) -> Collection[str]:
        """None takes a video out. Gives the keys of the names that the videos have or had."""
        keys: dict[str, None] = {}
        for video, summary in summaries.items():
            old, _ = self.summaries.pop(video, None), self.videos.pop(video, None)
            for key in {one.key for one in old.members if one.name} if old else ():
                self._named[key] = [one for one in self._named[key] if one.video != video]
                keys[key] = None
            if summary:
                self.summaries[video], self.videos[video] = summary, _video(summary)
                for one in (one for one in summary.members if one.name):
                    self._named[one.key].append(_Named(one.on_air_s, video, one))
                    keys[one.key] = None
        for key in keys:
            if self._named[key]:
                self.names[key] = _name(sorted(self._named[key], key=_ON_AIR, reverse=True))
            else:
                del self.names[key], self._named[key]
        return keys

    def checks(self) -> Iterator[Check]:
        return (Check(video, one) for video, own in self.summaries.items() for one in own.members if one.to_check)

    def totals(self) -> dict[str, float]:
        sums = {"checks": "to_check", **{each: each for each in ("duration_s", "speaking_s", "named_speaking_s")}}
        totals = {total: sum(map(attrgetter(figure), self.videos.values())) for total, figure in sums.items()}
        return {"names": len(self.names), "videos": len(self.videos), **totals}

    def lists(self) -> Lists:
        names = sorted(self.names.values(), key=_ON_AIR, reverse=True)
        videos = [self.videos[video] for video in sorted(self.videos)]
        return Lists(names, longest(self.checks()), videos, self.totals())


def longest(checks: Iterable[Check]) -> list[Check]:
    return heapq.nlargest(MAX_CHECKS, checks, key=_ON_AIR)


def _name(group: list[_Named]) -> Name:
    """The spelling, the title and the portrait come from the longest appearance that has one."""
    speaking_s: dict[FoundRole, float] = defaultdict(float)
    visible_s, title, portrait = 0.0, "", None
    for one in group:
        member = one.member
        speaking_s[member.role] += member.speaking_s
        visible_s += member.visible_s
        title = title or member.title
        if member.has_portrait and not portrait:
            portrait = one.video, member.id
    return Name(
        name=group[0].member.name,
        key=group[0].member.key,
        title=title,
        role=max(speaking_s, key=lambda role: (bool(role), speaking_s[role])),
        speaking_s=round(sum(speaking_s.values())),
        visible_s=round(visible_s),
        portrait=portrait,
        videos=list({one.video: None for one in group}),
        on_air_s=round(sum(map(_ON_AIR, group)), 1),
    )


def _video(summary: Summary) -> Video:
    return Video(
        id=summary.video,
        duration_s=round(summary.duration_s, 1),
        named=sum(bool(member.name) for member in summary.members),
        to_check=sum(member.to_check for member in summary.members),
        is_partial=summary.is_partial,
        has_poster=summary.has_poster,
        portraits=[member.id for member in summary.members if member.has_portrait][:FACES_PER_VIDEO],
        speaking_s=round(sum(member.speaking_s for member in summary.members), 1),
        named_speaking_s=round(sum(member.speaking_s for member in summary.members if member.name), 1),
    )

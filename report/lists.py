"""The page's lists across videos: names, people to check, and the videos themselves."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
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
    videos: list[int]
    """Positions in `Lists.videos`, from the one in which the name is longest on air."""


class Video(msgspec.Struct, gc=False):
    id: str
    duration_s: float
    named: int
    to_check: int
    is_partial: bool
    has_poster: bool
    portraits: list[str]


class Check(msgspec.Struct, gc=False):
    video: str
    person: Member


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
    position: int
    member: Member


def lists_of(summaries: Sequence[Summary]) -> Lists:
    named = [_Named(one.on_air_s, i, one) for i, summary in enumerate(summaries) for one in summary.members if one.name]
    by_key: dict[str, list[_Named]] = defaultdict(list)
    for one in sorted(named, key=_ON_AIR, reverse=True):
        by_key[one.member.key].append(one)
    groups = sorted(by_key.values(), key=lambda group: -sum(map(_ON_AIR, group)))
    checks = (Check(summary.video, one) for summary in summaries for one in summary.members if one.to_check)
    videos = [_video(summary) for summary in summaries]
    return Lists(
        names=[_name(group, summaries) for group in groups],
        checks=heapq.nlargest(MAX_CHECKS, checks, key=attrgetter("person.on_air_s")),
        videos=videos,
        totals={
            "names": len(groups),
            "checks": sum(video.to_check for video in videos),
            "videos": len(videos),
            "duration_s": sum(video.duration_s for video in videos),
            "speaking_s": sum(one.speaking_s for summary in summaries for one in summary.members),
            "named_speaking_s": sum(one.member.speaking_s for one in named),
        },
    )


def _name(group: list[_Named], summaries: Sequence[Summary]) -> Name:
    """The spelling, the title and the portrait come from the longest appearance that has one."""
    speaking_s: dict[FoundRole, float] = defaultdict(float)
    visible_s, title, portrait = 0.0, "", None
    for one in group:
        member = one.member
        speaking_s[member.role] += member.speaking_s
        visible_s += member.visible_s
        title = title or member.title
        if member.has_portrait and not portrait:
            portrait = summaries[one.position].video, member.id
    return Name(
        name=group[0].member.name,
        key=group[0].member.key,
        title=title,
        role=max(speaking_s, key=lambda role: (bool(role), speaking_s[role])),
        speaking_s=round(sum(speaking_s.values())),
        visible_s=round(visible_s),
        portrait=portrait,
        videos=list({one.position: None for one in group}),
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
    )

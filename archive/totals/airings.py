"""Each time that a recording went out. What an archive holds more than once counts once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...formats.schedules.manifest import Broadcast, NamePattern, read_manifest
from ...formats.video_ids import match_videos
from ...records.files import AnyPath
from ..index.facts import SAME_LENGTH_S, Facts
from ..register import Register

_UNKNOWN = Broadcast()


@dataclass(slots=True)
class Airing:
    video: str
    facts: Facts
    """Empty for a video that has no result."""
    broadcast: Broadcast
    start_s: float = 0.0
    """What comes before is in an earlier recording too."""

    @property
    def end_s(self) -> float:
        """With what a damaged file lost, and what the manifest lists beyond that."""
        recorded_s, listed_s = self.facts.duration_s + self.facts.unread_s, self.broadcast.duration_s or 0.0
        return listed_s if listed_s > recorded_s + SAME_LENGTH_S else recorded_s


def find_airings(
    out: Path, done: Mapping[str, Facts], manifest: AnyPath | None, pattern: str | None, notes: list[str]
) -> list[Airing]:
    """Those of videos that failed, are waiting, or are only in the manifest too."""
    fingerprints = {facts.fingerprint for facts in done.values()}
    waiting = (entry for entry in Register(out).entries() if entry.fingerprint not in fingerprints)
    known = {entry.video: Facts(0.0, content=entry.fingerprint) for entry in waiting} | dict(done)
    broadcasts = _broadcasts(list(known), manifest, pattern)
    if (manifest or pattern) and (unplaced := sorted(done.keys() - broadcasts.keys())):
        notes.append(f"No broadcast is known for {len(unplaced)} of the videos, such as {unplaced[0]}.")
    airings = [
        Airing(video, known.get(video) or Facts(0.0, content=video), broadcast)
        for video in sorted({*known, *broadcasts})
        for broadcast in broadcasts.get(video, [_UNKNOWN])
    ]
    airings = list(_without_repeats(airings, notes))
    _skip_overlaps(airings, notes)
    return airings


def _broadcasts(videos: list[str], manifest: AnyPath | None, pattern: str | None) -> dict[str, list[Broadcast]]:
    """The manifest outranks the pattern."""
    found = zip(videos, map(NamePattern(pattern).broadcast_of, videos), strict=True) if pattern else ()
    listed = read_manifest(Path(manifest)) if manifest else {}
    ids = match_videos(typed, set(videos) - listed.keys()) if (typed := listed.keys() - videos) else {}
    return {video: [own] for video, own in found if own} | {ids.get(v, v): own for v, own in listed.items()}


def _without_repeats(airings: Sequence[Airing], notes: list[str]) -> Iterator[Airing]:
    """Of those with one content that are not known to have gone out apart, the one of which most is known counts."""
    kept: dict[str, list[Airing]] = defaultdict(list)
    for airing in sorted(airings, key=lambda airing: airing.broadcast.placement.count(None)):
        others = kept[airing.facts.content]
        if same := next((other for other in others if not airing.broadcast.is_apart_from(other.broadcast)), None):
            notes.append(f"{airing.video} repeats {same.video}, and is not counted.")
        else:
            others.append(airing)
            yield airing


def _skip_overlaps(airings: Sequence[Airing], notes: list[str]) -> None:
    timed = [(at_s, airing) for airing in airings if (at_s := airing.broadcast.clock_s) and airing.facts.duration_s]
    covered_to_s: dict[str | None, float] = defaultdict(float)
    for at_s, airing in sorted(timed, key=lambda pair: (pair[0], -pair[1].facts.duration_s)):
        channel = airing.broadcast.placement[0]
        if channel and at_s < covered_to_s[channel]:
            airing.start_s = min(covered_to_s[channel] - at_s, airing.end_s)
            if airing.start_s > SAME_LENGTH_S:
                notes.append(
                    f"The first {airing.start_s:.0f} s of {airing.video} are in another recording, and count once."
                )
        covered_to_s[channel] = max(covered_to_s[channel], at_s + airing.facts.duration_s)

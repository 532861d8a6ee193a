"""The sums, by any keys."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ...formats.manifest import Broadcast, NamePattern, read_manifest
from ...formats.name_list import read_name_list
from ...formats.video_ids import match_videos
from ...fusion.revision.draft import key_of_name
from ...records import InputError, name_key
from ...records.files import AnyPath
from ...records.names.name_list import NameList
from ..folder import VideoFiles
from ..index import Database, Facts, refresh, with_index
from ..index.entries import Time, times_of
from ..register import Register
from .namesakes import namesake_numbers
from .repeats import copies, uncovered

FIGURES = (
    "speaking_s",
    "visible_s",
    "videos",
    "unnamed_speaking_s",
    "unnamed_visible_s",
    "unanalysed_s",
    "unanalysed_videos",
)
UNKNOWN, NOT_LISTED = "(unknown)", "(not listed)"

_OF_VIDEO: dict[str, Callable[[str, Broadcast], object]] = {
    "video": lambda video, _: video,
    "channel": lambda _, broadcast: broadcast.channel,
    "programme": lambda _, broadcast: broadcast.programme,
    "date": lambda _, broadcast: broadcast.day,
    "month": lambda _, broadcast: broadcast.day and f"{broadcast.day:%Y-%m}",
}
_SYNONYMS = {"name": "person", "program": "programme", "show": "programme", "day": "date"}

Key = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Totals:
    columns: tuple[str, ...]
    """The keys, then `FIGURES`."""
    rows: list[tuple[str | float, ...]]
    notes: list[str]
    """What was left out or could not be placed."""


@dataclass(slots=True)
class _Sum:
    speaking_s: float = 0.0
    visible_s: float = 0.0
    videos: set[str] = field(default_factory=set)


def totals(
    out: AnyPath,
    by: Sequence[str] = ("person",),
    *,
    manifest: AnyPath | None = None,
    pattern: str | None = None,
    names: AnyPath | None = None,
    merge_namesakes: bool = False,
) -> Totals:
    """The time of named people. Beside each sum stands what could belong to it, but is unnamed or was not analysed."""
    out, by = Path(out), [by] if isinstance(by, str) else by
    keys = list(dict.fromkeys(_SYNONYMS.get(name_key(key), name_key(key)) for key in by))
    if not (manifest or pattern) and (needy := [key for key in keys if key in _OF_VIDEO and key != "video"]):
        raise InputError(f"Totals by {needy[0]} need --manifest, or a --pattern for the file names.")

    def read(database: Database) -> tuple[dict[str, Facts], dict[tuple[str, str], int]]:
        refresh(database, Path(out))
        rows = database.execute("SELECT video, facts FROM videos JOIN details USING (no) ORDER BY video")
        facts = {video: msgspec.msgpack.decode(packed, type=Facts) for video, packed in rows}
        return facts, namesake_numbers(database, Path(out)) if "person" in keys and not merge_namesakes else {}

    facts, namesakes = with_index(out, read)
    done = {own.recording.fingerprint for own in facts.values() if own.recording}
    waiting = {
        e.fingerprint: e.video for e in Register(out).entries() if e.video not in facts and e.fingerprint not in done
    }
    broadcasts = _broadcasts([*facts, *waiting.values()], manifest, pattern)
    tally = _Tally(keys, broadcasts, _name_list(keys, names, facts), namesakes)
    repeated = copies(facts, broadcasts)
    parts = uncovered({video: own for video, own in facts.items() if video not in repeated}, broadcasts)
    for video in (video for video in facts if video not in repeated):
        times = times_of(VideoFiles(out, video).result(), parts[video]) if video in parts else facts[video].times
        tally.add(video, times, _unanalysed_s(facts[video], broadcasts.get(video)))
    for video in sorted({*waiting.values(), *broadcasts} - facts.keys()):
        tally.add_missing(video)
    notes = [f"{video} repeats {original}, and is not counted." for video, original in sorted(repeated.items())]
    notes += [
        f"The first {parts[v].start:.0f} s of {v} are in another recording, and count once." for v in sorted(parts)
    ]
    if (manifest or pattern) and (unplaced := sorted(facts.keys() - broadcasts.keys())):
        notes.append(f"No broadcast is known for {len(unplaced)} of the videos, such as {unplaced[0]}.")
    if namesakes:
        notes.append("A number after a name marks another person of that name; --merge-namesakes adds them up.")
    return Totals((*keys, *FIGURES), tally.rows(), notes)


class _Tally:
    """A row's setting is its keys less those that need a name. Unnamed time is known only by its setting."""

    def __init__(
        self, keys: list[str], broadcasts: dict[str, Broadcast], people: NameList, namesakes: dict[tuple[str, str], int]
    ) -> None:
        self._keys, self._broadcasts, self._people, self._namesakes = keys, broadcasts, people, namesakes
        self._named: dict[Key, _Sum] = defaultdict(_Sum)
        self._unnamed: dict[Key, _Sum] = defaultdict(_Sum)
        self._unanalysed_s: dict[Key, float] = defaultdict(float)
        self._missing: Counter[Key] = Counter()
        self._spellings: dict[str, str] = {}

    def add(self, video: str, times: Sequence[Time], unanalysed_s: float) -> None:
        place = self._place(video)
        self._unanalysed_s[self._row(place)] += unanalysed_s
        for time in times:
            cells = place | {"role": time.role} | (self._about(video, time) if time.name else {})
            own = (self._named if time.name else self._unnamed)[self._row(cells)]
            own.speaking_s += time.speaking_s
            own.visible_s += time.visible_s
            if time.speaking_s or time.visible_s:
                own.videos.add(video)

    def add_missing(self, video: str) -> None:
        row = self._row(self._place(video))
        self._missing[row] += 1
        self._unanalysed_s[row] += self._broadcasts.get(video, Broadcast()).duration_s or 0.0

    def rows(self) -> list[tuple[str | float, ...]]:
        """A setting in which nobody is named has a row too, so that no time goes unshown."""
        sums = dict(self._named)
        for others, kept in ((self._unnamed, ("role", *_OF_VIDEO)), (self._unanalysed_s, _OF_VIDEO)):
            sums |= {row: _Sum() for row in others.keys() - {self._only(row, kept) for row in sums}}
        rows = []
        for row in sorted(sums, key=lambda row: (self._only(row, _OF_VIDEO), -sums[row].speaking_s, row)):
            own, place = sums[row], self._only(row, _OF_VIDEO)
            unnamed = self._unnamed.get(self._only(row, ("role", *_OF_VIDEO)), _Sum())
            named = round(own.speaking_s, 2), round(own.visible_s, 2), len(own.videos)
            beside = round(unnamed.speaking_s, 2), round(unnamed.visible_s, 2), round(self._unanalysed_s[place], 2)
            rows.append((*row, *named, *beside, self._missing[place]))
        return rows

    def _place(self, video: str) -> dict[str, str]:
        broadcast = self._broadcasts.get(video, Broadcast())
        return {key: str(cell(video, broadcast) or UNKNOWN) for key, cell in _OF_VIDEO.items()}

    def _about(self, video: str, time: Time) -> dict[str, str]:
        listed = self._people.find(time.name) if self._people.people else None
        name = listed.name if listed else self._spellings.setdefault(key_of_name(time.name), time.name)
        details = {name_key(heading): cell for heading, cell in listed.details.items()} if listed else {}
        number = self._namesakes.get((time.origin or video, key_of_name(time.name)))
        columns = (key for key in self._keys if key not in ("role", *_OF_VIDEO))
        return {key: details.get(key, NOT_LISTED) for key in columns} | {
            "person": f"{name} ({number})" if number else name
        }

    def _row(self, cells: dict[str, str]) -> Key:
        return tuple(cells.get(key, "") for key in self._keys)

    def _only(self, row: Key, kept: Collection[str]) -> Key:
        return tuple(cell if key in kept else "" for key, cell in zip(self._keys, row, strict=True))


def _broadcasts(videos: list[str], manifest: AnyPath | None, pattern: str | None) -> dict[str, Broadcast]:
    """The manifest outranks the pattern. A video that only the manifest has stays in, as one that was not analysed."""
    found = dict(zip(videos, map(NamePattern(pattern).broadcast_of, videos), strict=True)) if pattern else {}
    listed = read_manifest(Path(manifest)) if manifest else {}
    ids = match_videos(listed, videos)
    return {video: own for video, own in found.items() if own} | {ids.get(v, v): own for v, own in listed.items()}


def _name_list(keys: list[str], names: AnyPath | None, facts: dict[str, Facts]) -> NameList:
    """Without one given, the list that the videos were run with."""
    wanted = [key for key in keys if key not in ("person", "role", *_OF_VIDEO)]
    used = {own.name_list for own in facts.values()} - {""}
    if not names and wanted and len(used) == 1:
        names = used.pop()
    people = read_name_list(Path(names)) if names else NameList()
    columns = {name_key(heading) for person in people.people for heading in person.details}
    if unknown := [key for key in wanted if key not in columns]:
        known = ", ".join(["person", "role", *_OF_VIDEO, *sorted(columns)])
        raise InputError(f"There are no totals by {unknown[0]!r}. Choose from {known}, or a column of a --names list.")
    return people


def _unanalysed_s(facts: Facts, broadcast: Broadcast | None) -> float:
    """Seconds of which the sound, the picture or both are missing."""
    recording, listed_s = facts.recording, broadcast and broadcast.duration_s
    is_whole = not recording or (recording.has_sound and recording.has_picture)
    lost_s = max(recording.unread_s if recording else 0.0, (listed_s or 0.0) - facts.duration_s)
    return lost_s + (0.0 if is_whole else facts.duration_s)

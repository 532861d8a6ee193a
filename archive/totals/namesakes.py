"""Tells apart people who share a name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from ...fusion.revision.profiles import Profile, profiles_of
from ...fusion.revision.recognition import CLEARLY_DIFFERENT, SIDES, log_odds
from ...records import InputError
from ..folder import VideoFiles
from ..index import Database
from ..index.facts import spelling_of
from ..recognition.matches import load_profiles

# A person is compared by their first few profiles only, which keeps a daily host's thousands cheap.
MAX_COMPARED = 8

_UNSETTLED = "FROM spellings WHERE namesakes IS NULL"
_THEIR_VIDEOS = f"SELECT no FROM occurrences WHERE spelling IN (SELECT spelling {_UNSETTLED})"


def namesake_numbers(database: Database, out: Path) -> dict[str, dict[str, int]]:
    """By spelling and video: 2 for the second person of a name, and so on. The first is left out.

    Only the names of videos that have changed are worked out again.
    """
    if database.execute(f"SELECT 1 {_UNSETTLED} LIMIT 1").fetchall():
        with database:
            database.execute("BEGIN IMMEDIATE")
            due: dict[str, list[Profile]] = {name: [] for (name,) in database.execute(f"SELECT spelling {_UNSETTLED}")}
            for profile in _named_profiles(database, out):
                due.get(spelling_of(profile.name), []).append(profile)
            rows = ((_packed_numbers(profiles), spelling) for spelling, profiles in due.items())
            database.executemany("UPDATE spellings SET namesakes = ? WHERE spelling = ?", rows)
    shared = database.execute("SELECT spelling, namesakes FROM spellings WHERE length(namesakes)")
    return {spelling: msgspec.msgpack.decode(packed) for spelling, packed in shared}


def _packed_numbers(profiles: Sequence[Profile]) -> bytes:
    people: list[list[Profile]] = []
    for profile in sorted(profiles, key=lambda p: (not (p.face and p.voice), p.video, p.person)):
        same = next((group for group in people if not _is_someone_else(profile, group[:MAX_COMPARED])), None)
        if same is None:
            people.append([profile])
        else:
            same.append(profile)
    ranked = sorted(people, key=len, reverse=True)
    numbers = {profile.video: number for number, group in enumerate(ranked[1:], 2) for profile in group}
    return msgspec.msgpack.encode(numbers) if numbers else b""


def _named_profiles(database: Database, out: Path) -> Iterator[Profile]:
    """The index lacks those of results that have come since the folder was last updated."""
    videos = f"FROM videos WHERE no IN ({_THEIR_VIDEOS}) AND basis"
    yield from load_profiles(
        database, f"is_seed AND state != 'gone' AND no IN (SELECT no {videos} IS NOT NULL)"
    ).values()
    for (video,) in database.execute(f"SELECT video {videos} IS NULL").fetchall():
        with suppress(InputError):
            result = (files := VideoFiles(out, video)).result()
            yield from (profile for profile in profiles_of(result, files.biometrics(result)) if profile.confidence)


def _is_someone_else(profile: Profile, group: Sequence[Profile]) -> bool:
    """Only if the face, and the voice too where it is known, clearly differ. A telephone alone changes a voice."""
    faces_differ = False
    for other in group:
        face, voice = (log_odds(getattr(profile, side), getattr(other, side)) for side in SIDES)
        if any(odds is not None and odds > CLEARLY_DIFFERENT for odds in (face, voice)):
            return False
        faces_differ |= face is not None
    return faces_differ

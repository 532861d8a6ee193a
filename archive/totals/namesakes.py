"""Tells apart people who share a name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...fusion.revision.draft import key_of_name
from ...fusion.revision.profiles import Profile, profiles_of
from ...fusion.revision.recognition import CLEARLY_DIFFERENT, SIDES, log_odds
from ..folder import VideoFiles
from ..index import Database
from ..index.entries import readable_result
from ..recognition.matches import load_profiles

# A person is compared by their first few profiles only, which keeps a daily host's thousands cheap.
MAX_COMPARED = 8


def namesake_numbers(database: Database, out: Path) -> dict[tuple[str, str], int]:
    """By video and the name's key: 2 for the second person of a name, and so on. The first is left out."""
    by_name: dict[str, list[Profile]] = defaultdict(list)
    for profile in _named_profiles(database, out):
        by_name[key_of_name(profile.name)].append(profile)
    numbers = {}
    for key, profiles in by_name.items():
        people: list[list[Profile]] = []
        for profile in sorted(profiles, key=lambda p: (not (p.face and p.voice), p.video, p.person)):
            same = next((group for group in people if not _is_someone_else(profile, group[:MAX_COMPARED])), None)
            people.append([profile]) if same is None else same.append(profile)
        ranked = sorted(people, key=len, reverse=True)
        numbers |= {(p.video, key): number for number, group in enumerate(ranked[1:], 2) for p in group}
    return numbers


def _named_profiles(database: Database, out: Path) -> Iterator[Profile]:
    """The index lacks those of results that have come since the folder was last updated."""
    entered = "is_seed AND state != 'gone' AND no IN (SELECT no FROM videos WHERE basis IS NOT NULL)"
    yield from load_profiles(database, entered).values()
    for (video,) in database.execute("SELECT video FROM videos WHERE basis IS NULL").fetchall():
        if result := readable_result(database, out, video):
            yield from (p for p in profiles_of(result, VideoFiles(out, video).biometrics(result)) if p.confidence)


def _is_someone_else(profile: Profile, group: Sequence[Profile]) -> bool:
    """Only if the face, and the voice too where it is known, clearly differ. A telephone alone changes a voice."""
    faces_differ = False
    for other in group:
        face, voice = (log_odds(getattr(profile, side), getattr(other, side)) for side in SIDES)
        if any(odds is not None and odds > CLEARLY_DIFFERENT for odds in (face, voice)):
            return False
        faces_differ |= face is not None
    return faces_differ

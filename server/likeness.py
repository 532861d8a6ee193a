"""Who looks or sounds like whom. Only ids and names leave this module, never a vector."""

import heapq
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ..archive.folder import VideoFiles
from ..archive.index import Database, with_index
from ..archive.recognition.matches import load_profiles
from ..fusion.revision.profiles import Profile, profiles_of
from ..fusion.revision.recognition import Finding, bar_for, likenesses
from ..records import Result
from ..report.lists import MAX_CHECKS
from .live_catalogue import Who

# One stranger in a thousand is this alike. That is too many to give a name by, and few enough to ask about.
MIN_SUGGESTED_SCORE = 0.0


def unnamed_groups(out: Path) -> list[list[Who]]:
    """In each, the first is so like the rest that a name given to it would reach them."""

    def read(database: Database) -> tuple[list[Profile], float]:
        (names,) = database.execute("SELECT count(DISTINCT name) FROM profiles WHERE is_seed AND is_shared").fetchone()
        return list(load_profiles(database, "name = '' AND is_shared AND state != 'gone'").values()), bar_for(names + 1)

    unnamed, bar = with_index(out, read)
    firsts = heapq.nlargest(MAX_CHECKS, unnamed, key=lambda one: sum(e.seconds for e in (one.face, one.voice) if e))
    taken: set[Who] = set()
    groups = []
    for position, findings in sorted(likenesses(firsts, unnamed, bar), key=lambda pair: pair[0]):
        first, alike = firsts[position], (unnamed[finding.seed or 0] for finding in findings)
        group = [(one.video, one.person) for one in (first, *(one for one in alike if one.video != first.video))]
        if group[0] not in taken and len(group := [who for who in group if who not in taken]) > 1:
            groups.append(group)
            taken.update(group)
    return groups


def named_likenesses(files: VideoFiles, result: Result, person: str) -> Iterator[tuple[Profile, Finding]]:
    """The named people of the video who are like one of its people, and the most alike of any other video."""
    profiles = profiles_of(result, files.biometrics(result))
    named = [one for one in profiles if one.name and one.person != person]
    for _, findings in likenesses([one for one in profiles if one.person == person], named, MIN_SUGGESTED_SCORE):
        yield from ((named[finding.seed or 0], finding) for finding in findings)
    yield from with_index(files.out, lambda database: list(_best_seed(database, files.video, person)))


def _best_seed(database: Database, video: str, person: str) -> Iterator[tuple[Profile, Finding]]:
    own = load_profiles(database, "no = (SELECT no FROM videos WHERE video = ?) AND finding IS NOT NULL", video)
    for id in (id for id, profile in own.items() if profile.person == person):
        for (packed,) in database.execute("SELECT finding FROM profiles WHERE id = ?", (id,)).fetchall():
            if (finding := msgspec.msgpack.decode(packed, type=Finding)).score >= MIN_SUGGESTED_SCORE:
                seeds = load_profiles(database, "id = ? AND state != 'gone'", finding.seed)
                yield from ((seed, finding) for seed in seeds.values())

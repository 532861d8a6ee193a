"""What totals need of each video: its people's times, and which other videos are the same recording."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, product

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...records import Person, Result, Span
from ...records.geometry import merged
from ...records.names.keys import plain_spelling
from .database import Database

# Another encoding of a recording has nearly its length, and nearly all of its first cuts at nearly the same times.
SAME_LENGTH_S, SAME_CUT_S, SAME_CUTS, KEPT_CUTS = 1.0, 0.15, 0.9, 40
# Fewer cuts could agree by chance.
MIN_CUTS = 8

Spans = NDArray[np.int32]
"""A row for each stretch: twice its `Time`'s position, plus 1 if it is seen; and its start and end in milliseconds."""


class Time(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One person's time in one role. Speech counts under its turn's role, and time on screen under the person's."""

    name: str
    spelling: str
    role: str
    speaking_s: float = 0.0
    visible_s: float = 0.0
    origin: str = ""
    """The other video that the name comes from, if it has no evidence in this one."""


class Facts(msgspec.Struct, frozen=True, array_like=True, gc=False):
    duration_s: float
    unread_s: float = 0.0
    is_heard: bool = False
    """Whether it has a sound track that was analysed."""
    is_seen: bool = False
    content: str = ""
    """The same for the copies and the other encodings of one recording."""
    fingerprint: str = ""
    name_list: str = ""
    times: tuple[Time, ...] = ()


_facts = msgspec.msgpack.Decoder(Facts).decode


def spelling_of(name: str) -> str:
    return plain_spelling(name) or " ".join(name.split())


def load_facts(database: Database) -> dict[str, Facts]:
    """By video, in order."""
    rows = database.execute("SELECT video, facts FROM videos JOIN facts USING (no) ORDER BY video")
    return {video: _facts(packed) for video, packed in rows}


def load_spans(database: Database, video: str) -> Spans:
    (packed,) = database.execute("SELECT spans FROM videos JOIN facts USING (no) WHERE video = ?", (video,)).fetchone()
    return np.frombuffer(packed, "<i4").reshape(-1, 3)


def enter_facts(database: Database, no: int, result: Result) -> None:
    recording, (times, spans) = result.recording, _times(result)
    is_whole_run = not result.settings.get("only")
    facts = Facts(
        result.duration_s,
        recording.unread_s if recording else 0.0,
        bool(result.turns) or (is_whole_run and (not recording or recording.has_sound)),
        bool(result.faces) or (is_whole_run and (not recording or recording.has_picture)),
        _enter_cuts(database, no, result, result.fingerprint or result.video),
        result.fingerprint,
        str(result.settings.get("name_list") or ""),
        times,
    )
    database.execute("REPLACE INTO facts VALUES (?, ?, ?)", (no, msgspec.msgpack.encode(facts), spans.tobytes()))


def _times(result: Result) -> tuple[tuple[Time, ...], Spans]:
    people = result.people_by_id()
    sides: dict[tuple[str, str], tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for turn in result.turns:
        sides[turn.person, turn.role][0].append(turn.span)
    for face in result.faces:
        sides[face.person, people[face.person].role][1].append(face.span)
    columns = (merged(spans) for both in sides.values() for spans in both)
    rows = [(column, 1000 * span.start, 1000 * span.end) for column, spans in enumerate(columns) for span in spans]
    spans = np.array(rows).reshape(-1, 3).round().clip(0, np.iinfo("<i4").max).astype("<i4")
    seconds = np.bincount(spans[:, 0], spans[:, 2] - spans[:, 1], 2 * len(sides)).reshape(-1, 2) / 1000
    times = (_time(people[person], role, *own) for (person, role), own in zip(sides, seconds.tolist(), strict=True))
    return tuple(times), spans


def _time(person: Person, role: str, speaking_s: float, visible_s: float) -> Time:
    name, origin = person.name or "", min((evidence.origin for evidence in person.evidence), default="")
    return Time(name, spelling_of(name), role, speaking_s, visible_s, origin)


def _enter_cuts(database: Database, no: int, result: Result, own_content: str) -> str:
    """Gives the video's content. Only videos that share two cuts in a row are compared."""
    cuts = [shot.span.start for shot in result.shots[1 : KEPT_CUTS + 1]]
    if len(cuts) < MIN_CUTS:
        return own_content
    pairs = list(pairwise(int(cut / SAME_CUT_S) % 2**30 for cut in cuts[-MIN_CUTS:]))
    near = [(a + i << 30) + b + j for a, b in pairs for i, j in product((-1, 0, 1), repeat=2)]
    others = database.execute(
        "SELECT content, cuts FROM contents WHERE abs(duration_s - ?) <= ?"
        f" AND no IN (SELECT no FROM cut_pairs WHERE pair IN ({', '.join('?' * len(near))})) ORDER BY no",
        (result.duration_s, SAME_LENGTH_S, *near),
    )
    content = next((content for content, packed in others if _agree(cuts, np.frombuffer(packed))), own_content)
    others.close()
    database.execute(
        "INSERT INTO contents VALUES (?, ?, ?, ?)", (no, content, result.duration_s, np.array(cuts, float).tobytes())
    )
    database.executemany("INSERT OR IGNORE INTO cut_pairs VALUES (?, ?)", (((a << 30) + b, no) for a, b in pairs))
    return content


def _agree(ours: Sequence[float], theirs: NDArray[np.floating]) -> bool:
    shared = (abs(np.subtract.outer(ours, theirs)) <= SAME_CUT_S).any(axis=1).sum()
    return bool(shared >= SAME_CUTS * max(len(ours), len(theirs)))

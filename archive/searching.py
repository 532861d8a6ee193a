"""Finds where a person is seen, heard, captioned or mentioned, and words on screen and in transcripts."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, starmap
from pathlib import Path
from typing import get_args

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..records import InputError
from ..records.files import AnyPath
from .index import Database, with_fresh_index, with_index
from .index.entries import load_recording
from .index.facts import spelling_of
from .index.occurrences import How, NameHow, Occurrence
from .index.passages import passages_with

HOWS: tuple[How, ...] = get_args(How)
# One slip is allowed for so many letters: none in "Li", one in "Smith", two in "Solheim Jr".
LETTERS_PER_SLIP = 4
MAX_SLIPS = 3
_occurrences = msgspec.msgpack.Decoder(list[Occurrence]).decode


@dataclass(frozen=True, slots=True)
class Hit:
    video: str
    start: float
    end: float
    name: str
    """For a transcript, the speaker's. Empty for someone unnamed."""
    role: str
    how: How
    text: str
    """The person's title, or the words that were found, among those around them."""
    file: str = ""
    timecode: str = ""
    """Of the start. Empty for a file that has none."""


def search(
    out: AnyPath, query: str, hows: Collection[str] = HOWS, limit: int | None = None, *, rescan: bool = True
) -> list[Hit]:
    """People first, by name, video and time; then the places that have the words in that order.

    Without `rescan`, results that were copied in or edited since the last command are not noticed.
    """
    if not query.strip():
        raise InputError("Give a name, or some words, to search for.")
    if unknown := sorted(set(hows) - set(HOWS)):
        raise InputError(f"Nobody appears as {unknown[0]!r}; choose from {', '.join(HOWS)}.")

    def work(database: Database) -> list[Hit]:
        source = cache(partial(load_recording, database))

        def hit(no: int, found: Occurrence) -> Hit:
            video, file = source(no)
            place = (file.path, file.timecode_at(found.start)) if file else ()
            return Hit(video, found.start, found.end, found.name, found.role, found.how, found.text, *place)

        named = ((no, found) for no, found in _people(database, query) if found.how in hows)
        people = list(starmap(hit, islice(named, limit)))
        passages = starmap(hit, islice(passages_with(database, query, hows), limit and limit - len(people)))
        return people + sorted(passages, key=lambda hit: (hit.video, hit.start))

    return (with_fresh_index if rescan else with_index)(Path(out), work)


def videos_with(out: Path, name: str) -> list[str]:
    """Those in which exactly this name, case and accents aside, is given, captioned or mentioned."""
    return with_fresh_index(out, lambda database: [video for _, video in _having(database, spelling_of(name))])


def unknown_name(out: Path, name: str) -> str:
    """A sentence that says that nobody has this name, and who may be meant."""
    near = dict.fromkeys(hit.name for hit in search(out, name, get_args(NameHow), 500))
    return f"nobody is named {name!r}" + (f"; did you mean {' or '.join(map(repr, islice(near, 3)))}?" if near else "")


def _having(database: Database, spelling: str) -> list[tuple[int, str]]:
    """The videos' numbers and ids."""
    query = "SELECT no, video FROM occurrences JOIN videos USING (no) WHERE spelling = ? ORDER BY video"
    return database.execute(query, (spelling,)).fetchall()


def _people(database: Database, query: str) -> Iterator[tuple[int, Occurrence]]:
    (joined,) = database.execute("SELECT group_concat(spelling, char(10)) FROM spellings").fetchone()
    for spelling in spellings_like(spelling_of(query), joined or ""):
        for no, _ in _having(database, spelling):
            row = database.execute("SELECT occurrences FROM occurrences WHERE no = ? AND spelling = ?", (no, spelling))
            found = [s for (packed,) in row.fetchall() for s in _occurrences(packed)]
            yield from ((no, s) for s in sorted(found, key=lambda s: (s.start, HOWS.index(s.how))))


def spellings_like(wanted: str, lines: str) -> list[str]:
    """Among the lines, those that have all the wanted words, in any order; failing any, those nearest to that."""
    words, padded = wanted.split(), f"\n{lines}\n"
    if not words:
        return []
    exact = [line for line in _lines_with(padded, max(words, key=len)) if set(words) <= set(line.split())]
    if exact:
        return sorted(exact, key=lambda line: (line != wanted, line))
    allowed = min(len(wanted) // LETTERS_PER_SLIP, MAX_SLIPS)
    whole = process.extract(wanted, lines.split("\n"), scorer=OSA.distance, score_cutoff=allowed, limit=None)
    slips = {line: count for line, count, _ in whole}
    vocabulary = list(set(lines.split()))
    near = [_near_words(word, vocabulary) for word in words]
    for line in {line for word in min(near, key=len) for line in _lines_with(padded, word)}:
        counts = [min((own[word] for word in line.split() if word in own), default=MAX_SLIPS + 1) for own in near]
        slips[line] = min(sum(counts), slips.get(line, MAX_SLIPS + 1))
    least = min(slips.values(), default=0)
    return sorted(line for line, count in slips.items() if count == least <= max(allowed, 1))


def _near_words(word: str, vocabulary: list[str]) -> dict[str, int]:
    """The slips that each is away. The start of a word, or an initial, counts as one."""
    cutoff = min(len(word) // LETTERS_PER_SLIP, MAX_SLIPS)
    near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=cutoff, limit=None)
    return {each: 1 for each in vocabulary if each.startswith(word)} | {
        each: min(n, 1) if each.startswith(word) else n for each, n, _ in near
    }


def _lines_with(padded: str, part: str) -> Iterator[str]:
    position = padded.find(part)
    while position >= 0:
        end = padded.index("\n", position)
        yield padded[padded.rindex("\n", 0, position) + 1 : end]
        position = padded.find(part, end)

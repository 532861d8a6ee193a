"""The index's full-text table: captions' titles, other text on screen, and transcripts with each word's time."""

import re
from array import array
from collections.abc import Collection, Iterator
from dataclasses import replace

from ...formats.exports.transcript import words_by_turn
from ...records import Result
from ...records.captions import TextLine
from ...records.geometry import SpanIndex
from .database import Database
from .occurrences import Occurrence

_POSITION_BITS = 24  # a row's id is its video's number, shifted by this, plus its position
_CONTEXT_WORDS = 7
# The lines of one headline or subtitle come and go within this time of each other.
_TOGETHER_S = 1.0
# Scripts without spaces are indexed by the character, with an invisible separator.
_UNSPACED, _SEPARATOR = re.compile("[\u3040-\u9fff]"), "\u200b"
_OPEN, _CLOSE = "\x02", "\x03"
_CONTROLS = re.compile("[\0-\x1f]")


def enter_passages(database: Database, no: int, result: Result) -> None:
    database.executemany(
        "INSERT INTO passages (rowid, text, kind, start, end, name, role, starts) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (row, _indexed(p.text), p.how, p.start, p.end, p.name, p.role, array("f", starts).tobytes())
            for row, (p, starts) in enumerate(_passages(result), no << _POSITION_BITS)
        ),
    )


def clear_passages(database: Database, no: int) -> None:
    rows = no << _POSITION_BITS, no + 1 << _POSITION_BITS
    database.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", rows)


def passages_with(database: Database, query: str, kinds: Collection[str]) -> Iterator[tuple[int, Occurrence]]:
    """Each place that has the words in that order, with its video's number, cut down to the words around it."""
    if not (words := re.findall(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*", _indexed(query))):
        return
    for no, marked, kind, start, end, name, role, packed in database.execute(
        f"SELECT rowid >> {_POSITION_BITS}, highlight(passages, 0, ?, ?), kind, start, end, name, role, starts"
        f" FROM passages WHERE passages MATCH ? AND kind IN ({', '.join('?' * len(kinds))})",
        (_OPEN, _CLOSE, f'"{" ".join(words)}"', *kinds),
    ):
        tokens, times = marked.replace(_SEPARATOR, "").split(" "), [*array("f", packed), end]
        firsts, lasts = ([i for i, t in enumerate(tokens) for _ in range(t.count(mark))] for mark in (_OPEN, _CLOSE))
        for first, last in dict.fromkeys(zip(firsts, lasts, strict=True)):
            low, high = max(0, first - _CONTEXT_WORDS), last + 1 + _CONTEXT_WORDS
            text = "…" * (low > 0) + _CONTROLS.sub("", " ".join(tokens[low:high])) + "…" * (high < len(tokens))
            span = (round(times[first], 3), round(max(times[first : last + 2]), 3)) if packed else (start, end)
            yield no, Occurrence(*span, name, role, kind, text)


def _indexed(text: str) -> str:
    return _UNSPACED.sub(f"{_SEPARATOR}\\g<0>{_SEPARATOR}", _CONTROLS.sub("\ufffd", " ".join(text.split())))


def _passages(result: Result) -> Iterator[tuple[Occurrence, list[float]]]:
    """Each with the starts of its words, where they have times."""
    people, roles = result.people_by_id(), {person.name: person.role for person in result.people}
    for c in (caption for caption in result.captions if caption.title):
        yield Occurrence(c.span.start, c.span.end, c.name, roles.get(c.name, ""), "title", c.title), []
    for block in _blocks(result):
        yield Occurrence(block.span.start, block.span.end, "", "", "screen", block.text), []
    for turn, words in zip(result.turns, words_by_turn(result), strict=True):
        if text := " ".join(word.text for word in words) or turn.text:
            start, end = (words[0].span.start, words[-1].span.end) if words else (turn.span.start, turn.span.end)
            said = Occurrence(start, end, people[turn.person].name or "", turn.role, "transcript", text)
            yield said, [word.span.start for word in words]


def _blocks(result: Result) -> list[TextLine]:
    """The text on screen that is in no caption. Lines that stand under each other are joined, as they are read."""
    captions = SpanIndex([caption.span for caption in result.captions])
    lines = [
        line
        for line in sorted(result.text_lines, key=lambda line: line.box.top)
        if not any(
            line.text in (c := result.captions[i]).text or line.text in c.title for i in captions.overlapping(line.span)
        )
    ]
    index, blocks = SpanIndex([line.span for line in lines]), dict[int, TextLine]()
    for position, line in enumerate(lines):
        above = next((i for i in index.overlapping(line.span) if i in blocks and _goes_on(blocks[i], line)), None)
        blocks[position] = line if above is None else replace(line, text=f"{blocks.pop(above).text} {line.text}")
    return list(blocks.values())


def _goes_on(upper: TextLine, lower: TextLine) -> bool:
    return (
        max(abs(upper.span.start - lower.span.start), abs(upper.span.end - lower.span.end)) <= _TOGETHER_S
        and abs(lower.box.top - upper.box.bottom) < min(upper.box.height, lower.box.height)
        and max(upper.box.left, lower.box.left) < min(upper.box.right, lower.box.right)
    )

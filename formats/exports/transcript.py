"""A result's words by turn, and as a text to read."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from ...records import Person, Result, Word
from ...records.geometry import spread
from ...records.speech import turns_of_words
from ...records.timecodes import clock

_WIDTH = 100
# A long speech gets a new paragraph, and so a time to find it by, at the first full stop after so long.
_PARAGRAPH_S = 45.0


def words_by_turn(result: Result) -> list[list[Word]]:
    """Another tool's transcript can time whole sentences. Their words share the time by their lengths."""
    found: list[list[Word]] = [[] for _ in result.turns]
    for word, turn in zip(result.words, turns_of_words(result.words, [t.span for t in result.turns]), strict=True):
        if turn is not None:
            found[turn] += [word] if word.text.isalnum() else _single_words(word)
    return found


def ends_sentence(word: str) -> bool:
    """A short capitalised word before a full stop, as in `Dr.`, is taken for an abbreviation."""
    text = word.rstrip("\"'”’»)")
    return text.endswith((*"?!…。？！؟।",)) or (text.endswith(".") and not (text[0].isupper() and len(text) <= 4))


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def speaker_label(person: Person) -> str:
    return one_line(person.name or f"Unknown {person.id}")


def transcript_text(result: Result) -> str:
    """A speaker's title and role are given where they first speak."""
    people, recording, introduced = result.people_by_id(), result.recording, set()
    facts = (PurePath(recording.path).name if recording else "", clock(round(result.duration_s)))
    blocks = [f"{one_line(result.video)} ({one_line(', '.join(filter(None, facts)))})"]
    for id, pairs in groupby(zip(result.turns, words_by_turn(result), strict=True), lambda pair: pair[0].person):
        person = people[id]
        words = [word for turn, own in pairs for word in own or [Word(turn.span, one_line(turn.text))]]
        for paragraph in _paragraphs(words):
            start = paragraph[0].span.start
            times = (clock(start), recording and recording.timecode_at(start))
            heading = f"[{' | '.join(filter(None, times))}] {speaker_label(person)}"
            if id not in introduced and (about := _about(person)):
                heading += f" ({about})"
            introduced.add(id)
            text = " ".join(word.text for word in paragraph if word.text) or "[no transcript]"
            blocks.append(f"{heading}\n{textwrap.fill(text, _WIDTH, break_on_hyphens=False)}")
    return "\n\n".join(blocks) + "\n\n"


def _about(person: Person) -> str:
    role = "" if person.role == "other" else person.role
    return one_line("; ".join(filter(None, (person.title, role))))


def _paragraphs(words: list[Word]) -> Iterator[list[Word]]:
    first = 0
    for end, word in enumerate(words, 1):
        lasted_s = word.span.end - words[first].span.start
        if end == len(words) or lasted_s > _PARAGRAPH_S * (1 if ends_sentence(word.text) else 2):
            yield words[first:end]
            first = end


def _single_words(word: Word) -> Iterator[Word]:
    return (replace(word, span=span, text=text) for span, text in spread(word.span, one_line(word.text).split()))

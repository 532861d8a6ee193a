"""Replaces names wherever a result has text: in titles, evidence, turns, mentions and the timed words."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ...records import Result, Span, Word, name_key
from ...records.names.affixes import PARTICLES
from ...records.names.comparison import SAME_PERSON, is_full, is_near_name, name_likeness

# Scripts without spaces have a token for each character. Accents and vowel signs stay with their letter.
_TOKEN = re.compile(r"[\u3040-\u9fff]|(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f\u0900-\u0963])+")


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


Editor = Callable[[str], list[Replacement]]
"""Gives the edits for a text, in order, and apart from each other."""


class KeyedText:
    """The words of a text, as keys that ignore case, accents and punctuation."""

    def __init__(self, text: str, key: Callable[[str], str] = name_key) -> None:
        self._found, self._is_cased = list(_TOKEN.finditer(text)), not text.islower()
        self.keys = tuple(key(token[0]) for token in self._found)

    def places_of(self, name: tuple[str, ...]) -> list[range]:
        """Where the keys of a name follow each other, with any initials after the first: `Ann B. Lee` for Ann Lee."""
        places = []
        for start in (i for i, key in enumerate(self.keys) if name and key == name[0]):
            for rest in range(start + 1, len(self.keys) + 1):
                if self.keys[rest : rest + len(name) - 1] == name[1:]:
                    places.append(range(start, rest + len(name) - 1))
                    break
                if rest == len(self.keys) or not (len(self.text(rest)) == 1 and self.text(rest).isupper()):
                    break
        return places

    def text(self, position: int) -> str:
        return self._found[position][0]

    def could_be_name(self, position: int) -> bool:
        """Whether a word could stand for a name on its own: `May` could, but not `may`, `De` or `J`."""
        word = self.text(position)
        return len(word) > 1 and name_key(word) not in PARTICLES and not (self._is_cased and word.islower())

    def edit(self, place: range, text: str) -> Replacement:
        return Replacement(self._found[place[0]].start(), self._found[place[-1]].end(), text)


def edited(text: str, editor: Editor) -> str:
    return _applied(text, editor(text)) if text else text


def reworded(result: Result, editor: Editor) -> Result:
    """Names that stand in a field of their own are left alone."""

    def edit(text: str) -> str:
        return edited(text, editor)

    return replace(
        result,
        people=tuple(
            replace(p, title=edit(p.title), evidence=tuple(replace(e, text=edit(e.text)) for e in p.evidence))
            for p in result.people
        ),
        turns=tuple(replace(turn, text=edit(turn.text)) for turn in result.turns),
        captions=tuple(replace(c, title=edit(c.title), text=edit(c.text)) for c in result.captions),
        mentions=tuple(
            replace(m, before=edit(m.before), after=edit(m.after), heard=edit(m.heard)) for m in result.mentions
        ),
        words=tuple(_edited_words(result.words, editor)),
        text_lines=tuple(replace(line, text=edit(line.text)) for line in result.text_lines),
    )


def names_in(result: Result) -> set[str]:
    named = *result.people, *result.captions, *result.mentions, *result.candidates
    return {each.name for each in named if each.name}


def is_respelling(old: str, new: str) -> bool:
    """Whether `old` may be `new`, misread or misheard. A name that is nothing like it was really said."""
    return is_near_name(old, new) or name_likeness(old, new) >= SAME_PERSON


def better_spelling(known: str, typed: str) -> str:
    """Of two forms of one name, the typed one, unless it was typed without the capitals or the accents."""
    is_careless = typed.islower() or typed.isupper() or (typed.isascii() and not known.isascii())
    return known if is_careless else typed


def respelt(result: Result, new_names: Mapping[str, str], others: set[str]) -> Result:
    """Write names in their new spelling. A lone given or family name follows, unless one of the `others` has it."""
    phrases = {
        KeyedText(old).keys: new for old, new in new_names.items() if old != new and is_full(old) == is_full(new)
    }
    if not phrases:
        return result
    theirs = [KeyedText(name).keys for name in others]
    pairs = ((old, KeyedText(new, str).keys) for old, new in phrases.items())
    lone = {key: word for old, new in pairs if len(old) == len(new) for key, word in zip(old, new, strict=True)}
    lone = {key: word for key, word in lone.items() if not any(key in name for name in theirs)}

    def editor(text: str) -> list[Replacement]:
        tokens = KeyedText(text)
        done = {i for name in theirs if name not in phrases for place in tokens.places_of(name) for i in place}
        edits = []
        for old in sorted(phrases, key=len, reverse=True):
            for place in tokens.places_of(old):
                if done.isdisjoint(place) and (len(old) > 1 or tokens.could_be_name(place[0])):
                    edits.append(tokens.edit(place, phrases[old]))
                    done.update(place)
        alone = (i for i, key in enumerate(tokens.keys) if key in lone and i not in done and tokens.could_be_name(i))
        return sorted([*edits, *(tokens.edit(range(i, i + 1), lone[tokens.keys[i]]) for i in alone)])

    return reworded(result, editor)


def _applied(text: str, edits: Sequence[Replacement], offset: int = 0) -> str:
    for start, end, new in reversed(edits):
        text = text[: start - offset] + new + text[end - offset :]
    return text


def _edited_words(words: Sequence[Word], editor: Editor) -> Iterator[Word]:
    """Words that become more or fewer share their time evenly."""
    text = " ".join(word.text for word in words)
    starts, waiting, first = [0, *accumulate(len(word.text) + 1 for word in words)], editor(text)[::-1], 0
    while first < len(words):
        end, edits = first + 1, []
        while waiting and waiting[-1].start < starts[end]:
            edits.append(waiting.pop())
            while starts[end] <= edits[-1].end:
                end += 1
        old, new = words[first:end], _applied(text[starts[first] : starts[end] - 1], edits, starts[first]).split()
        if not edits:
            yield from old
        elif len(old) == len(new):
            yield from (replace(word, text=each) for word, each in zip(old, new, strict=True))
        else:
            edges = pairwise(np.linspace(old[0].span.start, old[-1].span.end, len(new) + 1).tolist())
            yield from (replace(old[0], span=Span(*edge), text=each) for edge, each in zip(edges, new, strict=True))
        first = end

"""The people who were removed from an output folder, and taking them out of a result."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ..records import Result, Span
from ..records.files import write_whole
from ..records.geometry import SpanIndex
from .folder import PRIVATE
from .revising import Draft
from .revising.draft import key_of_name
from .stages import key_of

REMOVED = "[removed]"


@dataclass(frozen=True, slots=True)
class Erasure:
    result: Result
    """Without the name."""
    turns: list[int]
    """Positions of the person's turns, whose vectors must go."""
    faces: list[int]
    captions: list[Span]
    """When their name is on screen."""


class Forgotten:
    """The list holds a hash of each name, so that a later run can leave the person out without keeping the name."""

    def __init__(self, out: Path) -> None:
        self._file = out / PRIVATE / "forgotten"
        self._hashes = set(self._file.read_text("ascii", "replace").split()) if self._file.exists() else set()

    def includes(self, name: str) -> bool:
        return bool(self._hashes) and key_of(key_of_name(name)) in self._hashes

    def add(self, name: str) -> None:
        self._hashes.add(key_of(key_of_name(name)))
        write_whole(self._file, "".join(f"{each}\n" for each in sorted(self._hashes)).encode())

    def erasure(self, own: Result, shown: Result | None = None) -> Erasure:
        """`shown` is the revised result, in which the person can have the name from elsewhere."""
        if not self._hashes:
            return Erasure(own, [], [], [])
        shown = shown or own
        people = {person.id for person in shown.people if person.name and self.includes(person.name)}
        return Erasure(
            _without(own, self.includes),
            [position for position, turn in enumerate(shown.turns) if turn.person in people],
            [position for position, face in enumerate(shown.faces) if face.person in people],
            [caption.span for caption in (*own.captions, *shown.captions) if self.includes(caption.name)],
        )


def _without(own: Result, is_gone: Callable[[str], bool]) -> Result:
    """The person stays as someone unnamed, so that other people's shares of the time stay true."""
    names = {each.name for each in (*own.people, *own.captions, *own.mentions, *own.candidates) if each.name}
    if not (gone := set(filter(is_gone, names))):
        return own
    draft = Draft(own)
    for person in own.people:
        if person.name in gone:
            draft.detach(draft.parts_of(person.id))
    result = draft.rebuilt()
    said = [mention for mention in own.mentions if mention.name in gone]
    forms = sorted({*gone, *(mention.heard for mention in said if mention.heard)}, key=len, reverse=True)
    pattern = re.compile("|".join(rf"(?<!\w){re.escape(form)}(?!\w)" for form in forms), re.IGNORECASE)
    index = SpanIndex([mention.span for mention in said])

    def clean(text: str) -> str:
        return pattern.sub(REMOVED, text)

    return replace(
        result,
        people=tuple(
            replace(p, title=clean(p.title), evidence=tuple(replace(e, text=clean(e.text)) for e in p.evidence))
            for p in result.people
        ),
        turns=tuple(replace(turn, text=clean(turn.text)) for turn in result.turns),
        candidates=tuple(candidate for candidate in result.candidates if candidate.name not in gone),
        captions=tuple(replace(c, title=clean(c.title)) for c in result.captions if c.name not in gone),
        mentions=tuple(
            replace(m, before=clean(m.before), after=clean(m.after)) for m in result.mentions if m.name not in gone
        ),
        words=tuple(
            replace(word, text=REMOVED) if index.overlapping(Span(word.span.middle, word.span.middle + 1e-3)) else word
            for word in result.words
        ),
    )

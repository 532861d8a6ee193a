"""What the page says about a person in one video."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from ..fusion.revision import key_of_name
from ..records import Person, Result, SeenFace, Span, SpeakerTurn
from ..records.geometry import SpanIndex, covered_s
from ..records.roles import FoundRole

# A name is given from even odds up. Below this, one in five may be wrong, which is worth a look.
DOUBTFUL_BELOW = 0.8
QUOTE_LENGTH = 140
# A person's longest few turns or tracks nearly always hold a moment with nobody else.
MAX_TRIED = 8
# A shorter moment could fall to a neighbour when other models move the boundaries.
MIN_ALONE_S = 0.5


class Handle(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """How a correction points at a person: by a moment, since ids change with the models."""

    at: float
    column: str
    """`speaker` or `face`."""
    x: float | None = None
    """The middle of the face, as a fraction of the picture's width."""


class Member(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    role: FoundRole
    speaking_s: float
    visible_s: float
    on_air_s: float
    """Heard, seen, or both."""
    name: str = ""
    key: str = ""
    """The same for every spelling of the name."""
    title: str = ""
    confidence: float = 0.0
    has_portrait: bool = False
    to_check: bool = False
    handle: Handle | None = None
    quote: str = ""
    """Some of their words, for those to check."""


def members_of(result: Result, portraits: Path) -> tuple[Member, ...]:
    """Everyone in the result, the longest on air first. `portraits` is the folder of their pictures."""
    pictured = {path.stem for path in portraits.glob("*.jpg")}
    turns, faces = _Parts(result.turns), _Parts(result.faces)

    def member(person: Person) -> Member:
        spoken = [result.turns[i] for i in turns.longest_first[person.id]]
        seen = [result.faces[i] for i in faces.longest_first[person.id]]
        name = person.name or ""
        to_check = not name or person.confidence < DOUBTFUL_BELOW
        return Member(
            id=person.id,
            role=person.role,
            speaking_s=round(person.speaking_s, 1),
            visible_s=round(person.visible_s, 1),
            on_air_s=round(covered_s(part.span for part in (*spoken, *seen)), 1),
            name=name,
            key=key_of_name(name),
            title=person.title,
            confidence=math.floor(100 * person.confidence + 1e-9) / 100,
            has_portrait=person.id in pictured,
            to_check=to_check,
            handle=turns.handle(person.id, "speaker") or faces.handle(person.id, "face"),
            quote=_shortened(spoken[0].text) if to_check and spoken else "",
        )

    return tuple(sorted(map(member, result.people), key=lambda one: -one.on_air_s))


class _Parts:
    """A result's turns, or its faces."""

    def __init__(self, parts: Sequence[SpeakerTurn | SeenFace]) -> None:
        self._parts, self._index = parts, SpanIndex([part.span for part in parts])
        self.longest_first: dict[str, list[int]] = defaultdict(list)
        for position in sorted(range(len(parts)), key=lambda i: -parts[i].span.duration):
            self.longest_first[parts[position].person].append(position)

    def handle(self, person: str, column: str) -> Handle | None:
        """The middle of the person's longest stretch alone, or else of their longest stretch."""
        own = self.longest_first[person][:MAX_TRIED]
        if not own:
            return None
        alone = [(span, i) for i in own for span in self._alone(i) if span.duration >= MIN_ALONE_S]
        span, position = max(alone, key=lambda pair: pair[0].duration, default=(self._parts[own[0]].span, own[0]))
        part = self._parts[position]
        x = round(part.box.centre[0], 3) if isinstance(part, SeenFace) and part.box else None
        return Handle(round(span.middle, 2), column, x)

    def _alone(self, position: int) -> Iterator[Span]:
        span = self._parts[position].span
        start = span.start
        for other in self._index.overlapping(span):
            if other != position:
                yield Span(start, self._parts[other].span.start)
                start = max(start, self._parts[other].span.end)
        yield Span(start, span.end)


def _shortened(text: str) -> str:
    return text if len(text) <= QUOTE_LENGTH else text[:QUOTE_LENGTH].rsplit(" ", 1)[0] + "…"

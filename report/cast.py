"""What the page says about a person in one video."""

import math
from collections import defaultdict
from pathlib import Path

import msgspec

from ..fusion.revision import Draft, key_of_name
from ..fusion.revision.handles import Handle, handle_of
from ..records import Person, Result
from ..records.geometry import covered_s
from ..records.roles import FoundRole

# A name is given from even odds up. Below this, one in five may be wrong, which is worth a look.
DOUBTFUL_BELOW = 0.8
QUOTE_LENGTH = 140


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
    draft, parts_of = Draft(result), defaultdict(list)
    for position, part in enumerate(draft.parts):
        parts_of[part.person].append(position)

    def member(person: Person) -> Member:
        name, parts = person.name or "", parts_of[person.id]
        longest = max((result.turns[i] for i in parts if draft.is_turn(i)), key=lambda t: t.span.duration, default=None)
        to_check = not name or person.confidence < DOUBTFUL_BELOW
        return Member(
            id=person.id,
            role=person.role,
            speaking_s=round(person.speaking_s, 1),
            visible_s=round(person.visible_s, 1),
            on_air_s=round(covered_s(draft.parts[part].span for part in parts), 1),
            name=name,
            key=key_of_name(name),
            title=person.title,
            confidence=math.floor(100 * person.confidence + 1e-9) / 100,
            has_portrait=person.id in pictured,
            to_check=to_check,
            handle=handle_of(draft, parts) if parts else None,
            quote=_shortened(longest.text) if to_check and longest else "",
        )

    return tuple(sorted(map(member, result.people), key=lambda one: -one.on_air_s))


def _shortened(text: str) -> str:
    return text if len(text) <= QUOTE_LENGTH else text[:QUOTE_LENGTH].rsplit(" ", 1)[0] + "…"

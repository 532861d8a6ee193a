"""A result that is being changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from ...records import ROLES, Appearance, Candidate, Evidence, Result, Role, SeenFace, Span, SpeakerTurn, name_key
from ...records.geometry import SpanIndex
from ...records.names.comparison import is_full
from ...records.result import TurnOrFace
from ..people import appearances_of, person_of
from .name_edits import better_spelling, is_respelling, names_in, respelt

# Two faces that share the screen for less may be one face, on both sides of a dissolve.
MIN_TOGETHER_S = 0.5
OUTSIDE_HELP = {"correction": "corrections", "gallery": "gallery", "other_video": "other_videos"}
"""For each source of names, the most trusted first, the key of `Result.settings` that says it was used."""


@dataclass(slots=True)
class Identity:
    name: str | None = None
    title: str = ""
    evidence: list[Evidence] = field(default_factory=list)
    role: Role | None = None
    """For someone who never speaks. Anyone else has the role of their turns."""
    is_refused: bool = False
    """Whether a user took the name away, so that no match may give another."""


class Draft:
    """Turns and faces are both parts, known by their position in `parts`: the turns come first."""

    def __init__(self, own: Result) -> None:
        self.own = own
        self.parts: list[TurnOrFace] = [*own.turns, *own.faces]
        self.people = {p.id: Identity(p.name, p.title, list(p.evidence)) for p in own.people}
        self.pins: dict[int, str | None] = {}
        """The parts that a user pointed at, with the names that they gave."""
        self.merged: set[int] = set()
        """The pins that a user has said are one person. A new name for that person does not part them."""
        self.set_roles: dict[int, Role] = {}
        self.spellings: dict[str, str] = {}
        """New names for captions and mentions, by the key of the name that they had."""
        self.helped_by: set[str] = set()
        """The keys of `Result.settings` that say where changes came from."""

    def is_turn(self, part: int) -> bool:
        return part < len(self.own.turns)

    def face(self, part: int) -> SeenFace:
        """As it was before any change."""
        return self.own.faces[part - len(self.own.turns)]

    @cached_property
    def index(self) -> SpanIndex:
        """Of the parts, whose times never change."""
        return SpanIndex([part.span for part in self.parts])

    def parts_of(self, person: str) -> list[int]:
        return [position for position, part in enumerate(self.parts) if part.person == person]

    def holder_of(self, name: str) -> str | None:
        key = key_of_name(name)
        return next((id for id, own in self.people.items() if own.name and key_of_name(own.name) == key), None)

    def spelling_for(self, name: str, person: str) -> str:
        """Where `person` is merged into someone else, how that one's name is written from now on."""
        held = self.people[holder].name if (holder := self.holder_of(name)) and holder != person else None
        return better_spelling(held, name) if held else name

    def span_of(self, parts: Sequence[int]) -> Span:
        return Span(min(self.parts[i].span.start for i in parts), max(self.parts[i].span.end for i in parts))

    def are_seen_together(self, first: Iterable[int], second: Iterable[int]) -> bool:
        ours, theirs = ([self.parts[i].span for i in parts if not self.is_turn(i)] for parts in (first, second))
        index = SpanIndex(theirs)
        return any(span.overlap(theirs[i]) >= MIN_TOGETHER_S for span in ours for i in index.overlapping(span))

    def detach(self, parts: Sequence[int]) -> str:
        """Make some of one person's parts a person of their own, with no name. Gives that person's id."""
        source = self.parts[parts[0]].person
        if len(parts) == len(self.parts_of(source)):
            self.people[source] = Identity(role=self.people[source].role)
            person = source
        else:
            first = min(parts)
            wished = f"voice-{first + 1}" if self.is_turn(first) else f"face-{first - len(self.own.turns) + 1}"
            person = next(id for n in count(1) if (id := wished if n == 1 else f"{wished}-{n}") not in self.people)
            self.people[person] = Identity()
        for part in parts:
            self.parts[part] = replace(self.parts[part], person=person, confidence=0.0)
        return person

    def name(self, person: str, name: str, confidence: float, evidence: Iterable[Evidence], title: str = "") -> None:
        """Name someone unnamed. If the name is someone's already, the two become one."""
        holder = self.holder_of(name) or person
        for part in self.parts_of(person):
            self.parts[part] = replace(self.parts[part], person=holder, confidence=confidence)
        if holder != person:
            del self.people[person]
        identity = self.people[holder]
        identity.name, identity.title, identity.is_refused = identity.name or name, identity.title or title, False
        identity.evidence += evidence

    def set_role(self, parts: Sequence[int], role: Role) -> None:
        self.people[self.parts[parts[0]].person].role = role
        for position in parts:
            if isinstance(turn := self.parts[position], SpeakerTurn):
                self.parts[position] = replace(turn, role=role, role_probabilities=_surely(role))
                self.set_roles[position] = role

    def result(self) -> Result:
        return self.rebuilt() if self.helped_by else self.own

    def rebuilt(self) -> Result:
        turns = tuple(part for part in self.parts if isinstance(part, SpeakerTurn))
        faces = tuple(part for part in self.parts if isinstance(part, SeenFace))
        by_person: dict[str, list[TurnOrFace]] = defaultdict(list)
        for part in sorted(self.parts, key=lambda part: part.span.start):
            by_person[part.person].append(part)
        people, before = [], self.own.people_by_id()
        for id, parts in by_person.items():
            own = self.people[id]
            person = person_of(id, own.name, parts, own.title, own.evidence)
            if own.role and not person.speaking_s:
                person = replace(person, role=own.role, role_probabilities=_surely(own.role))
            elif not person.speaking_s and (was := before.get(id)) and not was.speaking_s and own.title:
                person = replace(person, role=was.role, role_probabilities=was.role_probabilities)
            people.append(person)
        appearances = tuple(appearances_of(self.own.shots, turns, faces))
        result = replace(
            self.own,
            people=tuple(people),
            turns=turns,
            faces=faces,
            appearances=appearances,
            candidates=tuple(sorted(self._candidates(appearances), key=lambda candidate: candidate.shot)),
            captions=tuple(replace(c, name=self.spellings.get(key_of_name(c.name), c.name)) for c in self.own.captions),
            mentions=tuple(replace(m, name=self.spellings.get(key_of_name(m.name), m.name)) for m in self.own.mentions),
            settings=self.own.settings | dict.fromkeys(sorted(self.helped_by), True),
        )
        return self._respelt(result) if self.spellings else result

    def _respelt(self, result: Result) -> Result:
        """The transcript follows the captions and mentions. What was read and heard stays on record in those."""
        forms = [(name, name) for name in names_in(self.own)] + [
            (m.heard, m.name) for m in self.own.mentions if m.heard
        ]
        renamed = ((form, name, self.spellings.get(key_of_name(name))) for form, name in sorted(forms))
        new_names = {form: new for form, name, new in renamed if new and is_respelling(name, new)}
        new = respelt(result, new_names, {name for name in names_in(result) - {*new_names.values()} if is_full(name)})
        mentions = zip(self.own.mentions, new.mentions, strict=True)
        return replace(
            new,
            people=result.people,
            captions=result.captions,
            mentions=tuple(
                replace(m, heard=old.heard or (old.name if m.name != old.name else "")) for old, m in mentions
            ),
        )

    def _candidates(self, appearances: Sequence[Appearance]) -> Iterator[Candidate]:
        """Where a name's presence in a shot has changed, the ranking follows it."""
        before = _by_name(self.own.appearances, {person.id: person.name for person in self.own.people})
        after = _by_name(appearances, {id: own.name for id, own in self.people.items()})
        gone = {name for _, name in before} - {name for _, name in after}
        changed = {place for place in before.keys() | after.keys() if before.get(place) != after.get(place)}
        yield from (c for c in self.own.candidates if c.name not in gone and (c.shot, c.name) not in changed)
        for shot, name in sorted(changed & after.keys()):
            seen, speaking = after[shot, name]
            if not self.own.faces and not self.own.recording:  # no faces were looked for, so the speaker may be seen
                seen = speaking
            yield Candidate(shot, name, seen, speaking, min(seen, speaking))


def is_revised(result: Result) -> bool:
    return any(map(result.settings.get, OUTSIDE_HELP.values()))


def key_of_name(name: str) -> str:
    """A name with no letters in it stands for itself."""
    return name_key(name) or name


def _by_name(
    appearances: Sequence[Appearance], names: dict[str, str | None]
) -> dict[tuple[int, str], tuple[float, float]]:
    return {
        (a.shot, name): (a.seen * a.confidence, a.speaking * a.confidence)
        for a in appearances
        if (name := names[a.person])
    }


def _surely(role: Role) -> dict[Role, float]:
    return {other: float(other == role) for other in ROLES}

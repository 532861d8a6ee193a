"""Takes people out of a result. They are known by hashes of their names' words, and by when they are on air."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_lowercase

from ...records import Result, SeenFace, Span
from ...records.files import key_of
from ...records.geometry import SpanIndex
from ...records.names.affixes import HONORIFICS
from ...records.names.keys import stored_key
from ...records.result import TurnOrFace
from .draft import Draft
from .name_edits import Editor, KeyedText, Replacement, names_in, reworded

REMOVED = "[removed]"
# Another model's turn or track is the erased one if this much of it lies within, and a face is about as near.
MIN_SHARED, MAX_SHIFT_X = 0.5, 0.1

HashedName = tuple[str, ...]


@dataclass(frozen=True, slots=True, order=True)
class Presence:
    """A turn or a track."""

    span: Span
    is_face: bool = False
    x: float = 0.5


@dataclass(frozen=True, slots=True)
class Erasure:
    """What must stay out of one recording's result, however often that is made again."""

    names: frozenset[HashedName] = frozenset()
    parts: frozenset[Presence] = frozenset()
    hidden: frozenset[Span] = frozenset()
    """The shots that show their face or their caption."""

    def __or__(self, other: "Erasure") -> "Erasure":
        return Erasure(self.names | other.names, self.parts | other.parts, self.hidden | other.hidden)

    def __bool__(self) -> bool:
        return bool(self.names or self.parts)

    def covers(self, name: str | None) -> bool:
        """Whether this is one of the names, or a part of one such as `Ms Lee`."""
        words = set(hashed(name or "")) - _HONORIFICS or set(hashed(name or ""))
        return bool(words) and any(words <= set(own) for own in self.names)

    def rows_in(self, result: Result) -> tuple[list[int], list[int]]:
        """Their positions among the turns, and among the faces."""
        positions, turns = self.positions_in([*result.turns, *result.faces]), len(result.turns)
        return [i for i in positions if i < turns], [i - turns for i in positions if i >= turns]

    def positions_in(self, parts: Iterable[TurnOrFace]) -> list[int]:
        ours = sorted(self.parts)
        index = SpanIndex([presence.span for presence in ours])

        def is_ours(part: Presence) -> bool:
            near = (ours[i] for i in index.overlapping(part.span))
            alike = (own for own in near if own.is_face == part.is_face and abs(own.x - part.x) <= MAX_SHIFT_X)
            return (
                part in self.parts
                or sum(own.span.overlap(part.span) for own in alike) > MIN_SHARED * part.span.duration
            )

        presences = list(map(_presence, parts))
        is_same_layout = self.parts.issubset(presences)
        return [i for i, part in enumerate(presences) if (part in self.parts if is_same_layout else is_ours(part))]


@lru_cache(maxsize=1 << 16)
def _hashed_word(word: str) -> str:
    return key_of(stored_key(word))


_HONORIFICS = frozenset(map(_hashed_word, HONORIFICS - {"me", "us"}))
_LETTERS = frozenset(map(_hashed_word, ascii_lowercase))


def hashed(name: str) -> HashedName:
    return KeyedText(name, _hashed_word).keys or ((key_of(name),) if name else ())


def names_said(text: str, names: Collection[HashedName]) -> set[HashedName]:
    tokens = KeyedText(text, _hashed_word)
    present = set(tokens.keys)
    return {name for name in names if name[0] in present and tokens.places_of(name)}


def erasure_of(
    own: Result, shown: Result, names: Collection[HashedName], known: Erasure, doubles: Collection[str] = ()
) -> Erasure:
    """Where the people of these names are in a video, and what else it calls them, added to what is `known`.

    `shown` is the revised result, in which they can have their name from elsewhere. `doubles` are ids in it of
    people who were recognised as one of them.
    """
    erasure = known | Erasure(frozenset(_names_here(own, shown, names)))
    named = shown.people_by_id()
    parts, before = [*shown.turns, *shown.faces], [*own.turns, *own.faces]
    gone = {*doubles, *(person.id for person in shown.people if hashed(person.name or "") in names)}
    was_gone = {person.id for person in own.people if erasure.covers(person.name)}
    someone_else = {person.id for person in shown.people if person.name and not erasure.covers(person.name)}
    positions = {
        *known.positions_in(parts),
        *(i for i, part in enumerate(parts) if part.person in gone),
        *(i for i, part in enumerate(parts) if before[i].person in was_gone and part.person not in someone_else),
    }
    kept = {named[part.person].name for i, part in enumerate(parts) if i not in positions}
    earlier = own.people_by_id()
    aliases = {earlier[before[i].person].name for i in positions} | {named[parts[i].person].name for i in positions}
    for old, new in zip((*own.captions, *own.mentions), (*shown.captions, *shown.mentions), strict=True):
        if erasure.covers(new.name):
            aliases.add(old.name)
    erasure |= Erasure(frozenset(hashed(name) for name in aliases - kept if name))
    heard = frozenset(
        hashed(mention.heard) for mention in own.mentions if mention.heard and erasure.covers(mention.name)
    )
    seen = [parts[i].span for i in positions if isinstance(parts[i], SeenFace)]
    seen += [caption.span for caption in own.captions if erasure.covers(caption.name)]
    shots = (shot.span for shot in own.shots if any(shot.span.overlap(span) for span in seen))
    return erasure | Erasure(heard, frozenset(_presence(parts[i]) for i in positions), frozenset((*shots, *seen)))


def erased(own: Result, erasure: Erasure) -> Result:
    """They stay as people with no name, so that other people's shares of the time stay true."""
    if not erasure:
        return own
    draft = Draft(own)
    positions = set(erasure.positions_in(draft.parts))
    for person in (person for person in own.people if person.name):
        if parts := [part for part in draft.parts_of(person.id) if part in positions or erasure.covers(person.name)]:
            draft.detach(parts)
    result = draft.rebuilt()
    result = replace(
        result,
        candidates=tuple(each for each in result.candidates if not erasure.covers(each.name)),
        captions=tuple(each for each in result.captions if not erasure.covers(each.name)),
        mentions=tuple(each for each in result.mentions if not erasure.covers(each.name)),
        # Where they are shown, the screen can hold their title, and misread forms of their name.
        text_lines=tuple(line for line in result.text_lines if not any(map(line.span.overlap, erasure.hidden))),
    )
    return reworded(result, remover(erasure.names, names_in(result)))


def remover(names: Collection[HashedName], others: Iterable[str] = ()) -> Editor:
    """Removes the names, and any word of them that stands alone. The full names of `others` stay whole."""
    words, theirs = {word for name in names for word in name} - _HONORIFICS, set(map(hashed, others))

    def editor(text: str) -> list[Replacement]:
        tokens = KeyedText(text, _hashed_word)
        gone = {i for i, key in enumerate(tokens.keys) if key in words and tokens.could_be_name(i)}
        gone |= {i for name in names if len(name) > 1 for place in tokens.places_of(name) for i in place}
        if gone:
            gone -= {i for name in theirs for place in tokens.places_of(name) for i in place}
        return [tokens.edit(range(i, i + 1), REMOVED) for i in sorted(gone)]

    return editor


def _names_here(own: Result, shown: Result, names: Collection[HashedName]) -> Iterator[HashedName]:
    """Those that the video has, initials aside; or just a family name, titled or mentioned, that nobody shares."""
    listed = {hashed(name) for name in names_in(own) | names_in(shown)}
    text = " | ".join(_texts(own))
    forms = {*names, *map(_less_initials, names)}
    longer = {name for name in listed if _less_initials(name) in names}
    yield from (full := listed & forms | longer | names_said(text, forms))
    tokens = KeyedText(text, _hashed_word)
    titled = {
        key for i, key in enumerate(tokens.keys) if i and tokens.keys[i - 1] in _HONORIFICS and tokens.could_be_name(i)
    }
    bare = [set(name) - _HONORIFICS for name in listed]
    for family in {name[-1] for name in names if name not in full}:
        if (family in titled or {family} in bare) and not any(family in words and len(words) > 1 for words in bare):
            yield (family,)


def _less_initials(name: HashedName) -> HashedName:
    return tuple(word for i, word in enumerate(name) if word not in _LETTERS or i in (0, len(name) - 1))


def _texts(result: Result) -> Iterator[str]:
    yield " ".join(word.text for word in result.words)
    yield from (part.text for part in (*result.turns, *result.text_lines))
    yield from (f"{caption.text} {caption.title}" for caption in result.captions)
    yield from (f"{mention.before} {mention.heard or mention.name} {mention.after}" for mention in result.mentions)
    yield from (evidence.text for person in result.people for evidence in person.evidence)


def _presence(part: TurnOrFace) -> Presence:
    return Presence(part.span, True, part.x) if isinstance(part, SeenFace) else Presence(part.span)

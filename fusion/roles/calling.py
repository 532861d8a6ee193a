"""Which names in the text are whose. Where a person's name is not known, it is guessed from how others call on them.

A guess only leads the role model to an introduction. It never names anyone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .discourse import CapitalisedRun, Discourse
from .passages import SPELLING, STEM_BITS, Shape
from .phrases import KINDS
from .script import RoleScript

HANDOVER_WORDS, REPLY_WORDS = 30, 12
"""The end of a speech, where the floor is given, and its start, where the last speaker is thanked."""
PANEL_SPEECHES = 12
"""A panel is introduced all at once, so a member may first speak this long after."""
MIN_VOTE = 0.4
KNOWN = 6.0
"""The vote that stands for a known name, and the most that a guess can have."""

_PRESENTING = {KINDS[kind] for kind in ("bringing in", "handing to a report", "welcome", "greeting")}
_THANKING = {KINDS[kind] for kind in ("thanks", "thanks for coming", "signing off")}
_ADDRESSING = {KINDS[kind] for kind in ("you", "asking", "thanks", "bringing in", "handing to a report")}
_CAPITALISED = Shape.ACRONYM, Shape.CAPITALISED, Shape.NAME
_JOURNALIST = {KINDS[kind] for kind in ("commentator title", "reporter title", "editor title", "network")}


@dataclass(frozen=True, slots=True)
class Calling:
    mentions: tuple[CapitalisedRun, ...] = ()
    vote: float = 0.0


def _stem(spelling: int) -> int:
    return spelling % (1 << STEM_BITS)


def _bearers(text: Discourse) -> dict[tuple[int, ...], list[CapitalisedRun]]:
    """The mentions of each full name. A lone word joins the nearest full name that it could be short for."""
    bearers: dict[tuple[int, ...], list[CapitalisedRun]] = defaultdict(list)
    by_word: dict[int, list[CapitalisedRun]] = defaultdict(list)
    by_stem: dict[int, list[CapitalisedRun]] = defaultdict(list)
    addressed = {_stem(name.spellings[0]) for name in text.names if name.address and len(name.spellings) == 1}
    for name in text.names:
        first, last = name.spellings[0], name.spellings[-1]
        if len(name.spellings) > 1 and (name.proper or _stem(first) in addressed):
            if not bearers[_stem(first), last]:
                for holders in (by_word[first], by_word[last], by_stem[_stem(first)]):
                    holders.append(name)
            bearers[_stem(first), last].append(name)
    for name in text.names:
        if len(name.spellings) == 1:
            fuller = by_word[name.spellings[0]] or (by_stem[_stem(name.spellings[0])] if name.address else [])
            if fuller:
                full = min(fuller, key=lambda other: (other.start > name.start, abs(other.start - name.start)))
                bearers[_stem(full.spellings[0]), full.spellings[-1]].append(name)
            elif name.address and name.proper:
                bearers[name.spellings].append(name)
    return bearers


def _names_oneself(text: Discourse, name: CapitalisedRun, kinds: set[int]) -> bool:
    """As in `I'm Ann Lee`, or a last `Ann Lee, for BBC News, Leeds`."""
    last = name.address and text.ends[name.speech] - name.end < REPLY_WORDS and not kinds & _ADDRESSING
    following = text.shapes[name.end : min(name.end + 4, text.ends[name.speech])]
    outlet = following[:1] == [Shape.COMMA] and any(shape in _CAPITALISED for shape in following)
    return (last and outlet) or KINDS["naming oneself"] in text.kinds[max(name.start - 2, 0) : name.start]


def _votes(
    script: RoleScript, text: Discourse, name: CapitalisedRun, entrances: dict[int, int]
) -> Iterator[tuple[int, float]]:
    """Whose name this one mention suggests that it is."""
    person, speech, full = script.person, name.speech, len(name.spellings) > 1
    low, high = text.sentence(name)
    kinds = set(text.kinds[low:high])
    if full and _names_oneself(text, name, kinds):
        yield person[speech], 3.0
        return
    thanked = bool(kinds & _THANKING) and high - low < 2 * REPLY_WORDS
    presented = full and not thanked and bool(kinds & _PRESENTING) + bool(kinds & _JOURNALIST)
    from_start, to_end = name.start - text.starts[speech], text.ends[speech] - name.end
    nearness = 1 / (1 + (text.ends[speech] - high) / HANDOVER_WORDS)
    if speech + 1 < len(person):
        weight = 1.5 * name.address + 0.7 * presented + 0.6 * (full or to_end < HANDOVER_WORDS) * nearness
        yield person[speech + 1], weight * nearness * (0.4 if thanked and to_end > REPLY_WORDS else 1)
    if speech > 0 and from_start < 2 * REPLY_WORDS:
        yield person[speech - 1], 1.5 * thanked + 0.7 * name.address * (from_start < REPLY_WORDS)
    if presented:
        later = [entrances[s] for s in range(speech + 2, speech + PANEL_SPEECHES) if s in entrances]
        for rank, entrant in enumerate(later):
            yield entrant, 0.5 * presented * 0.8**rank * nearness**0.5
    yield person[speech], -1.0


def callings(script: RoleScript, text: Discourse) -> list[Calling]:
    """One for each person."""
    bearers = _bearers(text)
    found = [Calling()] * len(script.people)
    for person, speaker in enumerate(script.people):
        if (name := script.names.get(speaker)) is not None and len(name):
            first, last = name[0, SPELLING], name[-1, SPELLING]
            keys = [k for k in bearers if k[-1] == last] or [k for k in bearers if k[0] in (first, _stem(first))][:1]
            keys = [key for key in keys if key[0] == _stem(first)] or keys
            found[person] = Calling(tuple(mention for key in keys for mention in bearers.pop(key)), KNOWN)
    entrances = {int(own[0]): person for person, own in enumerate(script.speeches_of)}
    votes: Counter[tuple[int, tuple[int, ...]]] = Counter()
    for key, mentions in bearers.items():
        # Whoever the programme is about is named often, and seldom to their face.
        discount = (len(key) / 2) ** 0.5 / (1 + sum(not mention.address for mention in mentions) / 3) ** 0.7
        for mention in mentions:
            for person, vote in _votes(script, text, mention, entrances):
                votes[person, key] += vote * discount  # pyright: ignore[reportArgumentType]
    for (person, key), vote in votes.most_common():
        if vote >= MIN_VOTE and not found[person].vote and key in bearers:
            found[person] = Calling(tuple(bearers.pop(key)), min(vote, KNOWN))
    return found

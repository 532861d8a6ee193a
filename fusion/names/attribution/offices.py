"""Addresses by office, such as "Mr. President" or "Madame la Ministre", and who is said to hold that office."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ....models.mentions.timed_tokens import TimedTokens
from ....models.mentions.tokens import SENTENCE_ENDS, tokens_of
from ....records import Cues, name_key
from ....records.names.affixes import COURTESY_TITLES, OFFICES
from .context_tokens import positions_of
from .coreference import Resolved

_QUALIFIERS = frozenset("vice prime premier premiere primer primera deputy first lieutenant".split())  # noqa: SIM905
"""These make another office of the word that follows."""
_TITLE_TOKENS = 5
"""An office this near a name, in its sentence, is that person's: "the Minister for Health, Ilse Varga"."""

Office = tuple[str, ...]
"""Its word, after any qualifier."""


def offices_held(cues: Cues, mentions: Sequence[Resolved]) -> dict[str, set[Office]]:
    """By full name, from the words around the mentions and from the captions' titles."""
    held: dict[str, set[Office]] = defaultdict(set)
    for one in mentions:
        before = _in_sentence(tokens_of(one.mention.before)[::-1])[::-1]
        after = _in_sentence(tokens_of(one.mention.after))
        own = _offices(before)[-1:] or (_offices(after)[:1] if after[:1] == [","] else [])
        if one.form != "unresolved":
            held[one.name].update(office for office, _ in own)
    for caption in cues.captions:
        held[caption.name].update(office for office, _ in _offices(tokens_of(f"{caption.text}, {caption.title}")))
    return {name: offices for name, offices in held.items() if offices}


def addresses(cues: Cues, mentions: Sequence[Resolved], held: dict[str, set[Office]]) -> Iterator[Resolved]:
    """Each office that stands without a name, after a courtesy or set off by marks. It counts as a lone name."""
    if not (tokens := TimedTokens(cues.words)).texts:
        return
    named = {i for one in mentions for i in positions_of(one.mention, tokens)}
    marks = [True, *(not text[0].isalnum() for text in tokens.texts), True]
    for office, at in _offices(tokens.texts):
        courteous = any(name_key(text) in COURTESY_TITLES for text in tokens.texts[max(0, at.start - 2) : at.start])
        if not (courteous or (marks[at.start] and marks[at.stop + 1])) or named & {*at, at.stop}:
            continue
        if mention := tokens.mention(at.start, at.stop, 1.0):
            holders = [name for name, own in held.items() if office in own]
            holders = holders or [name for name, own in held.items() if any(o[-len(office) :] == office for o in own)]
            if len(holders) == 1:
                yield Resolved(mention, holders[0], "office", mention.confidence, office=office[-1])
            else:
                yield Resolved(mention, mention.name, "unresolved", mention.confidence, tuple(holders), office[-1])


def _in_sentence(tokens: Sequence[str]) -> list[str]:
    return list(takewhile(lambda token: token not in SENTENCE_ENDS, tokens[:_TITLE_TOKENS]))


def _offices(tokens: Sequence[str]) -> list[tuple[Office, range]]:
    keys = [name_key(token).split("_") for token in tokens]
    found = []
    for i, words in enumerate(keys):
        if words[-1] in OFFICES and (i + 1 == len(keys) or keys[i + 1][-1] not in OFFICES):
            start = i - (i > 0 and keys[i - 1][-1] in _QUALIFIERS)
            found.append((tuple(word for own in keys[start : i + 1] for word in own), range(start, i + 1)))
    return found

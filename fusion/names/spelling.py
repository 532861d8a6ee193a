"""Moves names that were misread or misheard to their known spelling, and leaves other people's names alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from rapidfuzz import fuzz, process

from ...records import Cues, Mention
from ...records.geometry import SpanIndex
from ...records.names.comparison import SAME_PERSON, is_full, name_likeness
from ...records.names.lookup import listed_as_heard, listed_as_read
from ...records.names.name_list import NameList
from ...records.names.phonetics import sound_of
from .attribution.search import search

# A mention is compared closely with this many captioned names, those that sound most like it.
SHORTLIST = 10


def respell(cues: Cues, name_list: NameList) -> Cues:
    """Captions take the listed spelling. Mentions take a caption's or the list's, and more are found by sound."""
    read_as = cache(partial(listed_as_read, name_list=name_list))
    heard_as = cache(partial(listed_as_heard, name_list=name_list))
    captions = tuple(replace(caption, name=read_as(caption.name) or caption.name) for caption in cues.captions)
    shown = [name for name in dict.fromkeys(caption.name for caption in captions) if is_full(name)]
    sounds = {name: sound_of(name) for name in shown}

    @cache
    def known_as(name: str) -> str | None:
        if person := name_list.find(name):
            return person.name
        return (_shown_as(name, sounds) or heard_as(name)) if is_full(name) else None

    mentions = [_spelt(mention, known_as(mention.name)) for mention in cues.mentions]
    if cues.words and (shown or name_list.people):
        mentions = _with_found(mentions, search(cues.words, shown, name_list, heard_as), known_as)
    return replace(cues, captions=captions, mentions=tuple(mentions))


def _shown_as(name: str, sounds: Mapping[str, str]) -> str | None:
    near = process.extract(sound_of(name), sounds, scorer=fuzz.ratio, limit=SHORTLIST)
    likeness, best = max(((name_likeness(name, other), other) for *_, other in near), default=(0.0, ""))
    return best if likeness >= SAME_PERSON else None


def _spelt(mention: Mention, name: str | None) -> Mention:
    if name is None or name == mention.name:
        return mention
    return replace(mention, name=name, heard=mention.heard or mention.name)


def _with_found(
    mentions: Sequence[Mention], found: Sequence[Mention], known_as: Callable[[str], str | None]
) -> list[Mention]:
    """A found mention replaces tagged fragments inside it, but never a name that is known or longer than itself."""
    everything = [*mentions, *found]
    index = SpanIndex([mention.span for mention in everything])
    kept = set(range(len(mentions)))
    for position, mention in enumerate(found, len(mentions)):
        rivals = [i for i in index.overlapping(mention.span) if i in kept]
        if mention.span.duration > 0 and all(
            i < len(mentions) and not known_as(everything[i].name) and _is_fragment(everything[i], mention)
            for i in rivals
        ):
            kept.difference_update(rivals)
            kept.add(position)
    return sorted((everything[i] for i in sorted(kept)), key=lambda mention: mention.span)


def _is_fragment(tagged: Mention, found: Mention) -> bool:
    return tagged.name in found.heard and (tagged.name != found.heard or not is_full(tagged.name))

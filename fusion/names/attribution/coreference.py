"""Decides which mentions are of one person, and what that person's full name is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from rapidfuzz import fuzz, process

from ....records import Cues, Mention, name_key
from ....records.names.affixes import COURTESY_TITLES
from ....records.names.comparison import (
    SAME_SOUND,
    differ_in_gender,
    is_familiar_form,
    is_full,
    is_short_for,
    name_likeness,
    word_likeness,
)
from ....records.names.name_list import NameList
from ....records.names.phonetics import plain_spelling, sound_of

Form = Literal["full", "given", "family", "office", "unresolved"]

_MIN_PART_LIKENESS = 0.85
_LISTED_CERTAINTY: dict[Form, float] = {"family": 0.8, "given": 0.4}
"""For a lone name that only the list explains: it may be an unlisted person's. A given name is the likelier to be."""


@dataclass(frozen=True, slots=True)
class Resolved:
    mention: Mention
    name: str
    """The full name; for an unresolved mention, the lone name as it was heard."""
    form: Form
    certainty: float
    """The probability that this is a name and that it stands for `name`."""
    fits: tuple[str, ...] = ()
    """For a lone name that several people have, their full names. It backs other claims to them, and makes none."""
    office: str = ""
    """The word by which someone was addressed in place of a name."""


def resolve(cues: Cues, name_list: NameList) -> list[Resolved]:
    """An entry for each mention."""
    shown = [caption.name for caption in cues.captions if is_full(caption.name)]
    whole = [mention for mention in cues.mentions if is_full(mention.name) or name_list.find(mention.name)]
    spelling = _spellings(shown, whole, name_list)
    parts = _parts(dict.fromkeys(spelling.values()))

    @cache
    def owners(name: str, family_only: bool) -> list[tuple[str, Form, float]]:
        forms: tuple[Form, ...] = ("family",) if family_only else ("family", "given")
        if found := _owners_in_video(name, forms, parts):
            return [(owner, form, 1.0) for owner, form in found.items()]
        listed: dict[str, Form] = {
            one.name: form for form in forms for one in name_list.with_word(plain_spelling(name), first=form == "given")
        }
        return [(owner, form, _LISTED_CERTAINTY[form]) for owner, form in listed.items()]

    resolved: list[Resolved] = []
    for mention in cues.mentions:
        if mention.name in spelling:
            resolved.append(Resolved(mention, spelling[mention.name], "full", mention.confidence))
        elif len(found := owners(mention.name, _follows_courtesy(mention))) == 1:
            name, form, certainty = found[0]
            resolved.append(Resolved(mention, name, form, mention.confidence * certainty))
        else:
            fits = tuple(name for name, _, _ in found)
            resolved.append(Resolved(mention, mention.name, "unresolved", mention.confidence, fits))
    return resolved


def _follows_courtesy(mention: Mention) -> bool:
    return name_key(mention.before).rpartition("_")[2] in COURTESY_TITLES or mention.before.split()[-1:] == ["M."]


def _spellings(shown: Sequence[str], mentions: Sequence[Mention], name_list: NameList) -> dict[str, str]:
    """For each full name its best spelling: a caption's or the list's, or else the one heard most, in full."""
    votes: Counter[str] = Counter()
    for mention in mentions:
        votes[mention.name] += round(100 * mention.confidence)
    fixed = {name: name for name in (*shown, *filter(name_list.find, votes))}
    spelling = dict(fixed)
    sounds = {name: sound_of(name) for name in spelling}
    for name, _ in votes.most_common():
        if name in spelling:
            continue
        near = process.extract(sound_of(name), sounds, scorer=fuzz.ratio, score_cutoff=55, limit=5)
        given = plain_spelling(name).split()[:1]
        alike = (
            other
            for _, _, other in near
            if name_likeness(name, other) >= SAME_SOUND
            and not any(map(differ_in_gender, given, plain_spelling(other).split()))
        )
        spelling[name] = next(alike, name)
        sounds[spelling[name]] = sound_of(spelling[name])
    formal = {
        best: name
        for name, best in spelling.items()
        if best not in fixed and len(name) > len(best) and is_familiar_form(name, best)
    }
    return {name: formal.get(best, best) for name, best in spelling.items()}


def _parts(names: Iterable[str]) -> dict[Form, list[tuple[str, str]]]:
    """The sound of each way to call someone by part of their name, with the name."""
    parts: dict[Form, list[tuple[str, str]]] = {"given": [], "family": []}
    for name in names:
        words = [sound_of(word).replace(" ", "") for word in name.split()]
        parts["given"] += [(words[0], name)] if len(words) > 1 else []
        parts["family"] += [("".join(words[i:]), name) for i in range(1, len(words))]
    return parts


def _owners_in_video(name: str, forms: Sequence[Form], parts: dict[Form, list[tuple[str, str]]]) -> dict[str, Form]:
    """Those who have this very part, or failing that, those who have one like it."""
    sound = sound_of(name).replace(" ", "")
    exact: dict[str, Form] = {}
    near: dict[str, Form] = {}
    for form in forms:
        sounds = [part for part, _ in parts[form]]
        for part, _, position in process.extract(sound, sounds, scorer=fuzz.ratio, score_cutoff=65, limit=None):
            if word_likeness(sound, part) >= _MIN_PART_LIKENESS:
                (exact if part == sound else near)[parts[form][position][1]] = form
    for _, owner in parts["given"] if "given" in forms and not exact else ():
        if is_short_for(plain_spelling(name), plain_spelling(owner.split()[0])):
            near[owner] = "given"
    return exact or near

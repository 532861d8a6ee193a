"""Which listed person a misread or misheard name stands for."""

import math
import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from .comparison import NEAR_SPELLING, differ_in_gender, name_likeness
from .keys import plain_spelling
from .name_list import NameList
from .phonetics import sound_of

_LOOK_ALIKES = {"rn": "m", "vv": "w", "0": "o", "1": "i", "l": "i", "5": "s", "8": "b", " ": ""}
_LOOK_ALIKE = re.compile("|".join(_LOOK_ALIKES))
_LETTERS_PER_EDIT = 9
"""One wrong letter is forgiven from 9 letters, and two from 18."""
_MIN_EDITED_WORD = 5
"""In a shorter word another letter makes another name: Dan and Don, Hall and Hill."""
_MIN_LISTED_LIKENESS, _STRICTER_PER_TENFOLD = 0.85, 0.024
"""Set so that about one unlisted person in a hundred or fewer is captured, however long the list."""
_MIN_LEAD = 0.03
"""A name that is about as close to two people is given to neither."""
_SHORTLIST = 10


def listed_as_read(name: str, name_list: NameList) -> str | None:
    """The one listed name of which this is a plausible misreading."""
    if person := name_list.find(name):
        return person.name
    read = plain_spelling(name)
    near = process.extract(
        read, name_list.spellings, scorer=fuzz.ratio, score_cutoff=100 * NEAR_SPELLING, limit=_SHORTLIST
    )
    return _clear_best(
        (-edits, name_list.by_spelling[listed].name)
        for listed, _, _ in near
        if (edits := _misread_letters(read, listed, name_list)) is not None
    )


def _misread_letters(read: str, listed: str, name_list: NameList) -> int | None:
    """How many letters differ, look-alikes aside; None where the two may well be different people."""
    edits = OSA.distance(_as_seen(read), _as_seen(listed))
    if not edits:
        return 0
    if edits > len(listed.replace(" ", "")) // _LETTERS_PER_EDIT:
        return None
    read_words, listed_words = read.split(), listed.split()
    pairs = zip(read_words, listed_words, strict=True) if len(read_words) == len(listed_words) else ()
    for position, (word, other) in enumerate(pairs):
        if _as_seen(word) == _as_seen(other):
            continue
        first = position == 0
        if (
            _short_and_different(word, other)
            or name_list.with_word(word, first)
            or (first and differ_in_gender(word, other))
        ):
            return None
    return edits


def _short_and_different(word: str, other: str) -> bool:
    return max(len(word), len(other)) < _MIN_EDITED_WORD and sound_of(word) != sound_of(other)


def _other_given_name(heard: str, listed: str) -> bool:
    """Jean and Jeanne may be heard alike; Tim and Tom, or Mario and Maria, are not."""
    word, other = plain_spelling(heard).split()[0], listed.split()[0]
    return _short_and_different(word, other) or (differ_in_gender(word, other) and sound_of(word) != sound_of(other))


def _as_seen(spelling: str) -> str:
    return _LOOK_ALIKE.sub(lambda match: _LOOK_ALIKES[match[0]], spelling)


def listed_as_heard(name: str, name_list: NameList) -> str | None:
    """The one listed name of which this is a plausible mishearing. The longer the list, the closer it must be."""
    if person := name_list.find(name):
        return person.name
    sound = sound_of(name).replace(" ", "")
    if not name_list.people or not sound:
        return None
    least = min(1.0, _MIN_LISTED_LIKENESS + _STRICTER_PER_TENFOLD * math.log10(len(name_list.people)))
    near = process.extract(sound, name_list.sounds, scorer=fuzz.ratio, score_cutoff=200 * least - 100, limit=_SHORTLIST)
    return _clear_best(
        (likeness, name_list.by_spelling[listed].name)
        for listed in (name_list.spellings[position] for _, _, position in near)
        if (likeness := name_likeness(name, listed)) >= least and not _other_given_name(name, listed)
    )


def _clear_best(scored: Iterable[tuple[float, str]]) -> str | None:
    ranking = sorted(scored, reverse=True)
    if not ranking:
        return None
    score, best = ranking[0]
    return None if any(name != best and other > score - _MIN_LEAD for other, name in ranking) else best

"""Whether two spellings, or two hearings, are one name."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from .affixes import FAMILY_PREFIXES, GENERATIONS, PARTICLES
from .keys import plain_spelling
from .phonetics import sound_of

SAME_SPELLING = 0.86
"""From this likeness, two spellings are one name, unless the people who bear them are plainly different."""
NEAR_SPELLING = 0.72
"""From this likeness, two spellings are one name if their bearers seem the same, by face or by voice."""
SAME_PERSON = 0.76
"""From this likeness, a hearing is taken for the name of someone known to be there, such as a captioned person."""
SAME_SOUND = 0.86
"""From this likeness, two hearings in one video are taken for one name."""
_MIN_PART = 0.65
"""The given and the family name must each be this alike, or Hillary Clinton would pass for Bill Clinton."""
_ALIKE = str.maketrans("eioubdgvmSj", "aaaaptkfnss")
_NICKNAMES = (
    " al:albert andy:andrew becky:rebecca beth:elizabeth bill:william billy:william bob:robert bobby:robert"
    " charlie:charles chuck:charles danny:daniel dave:david dick:richard ed:edward hank:henry jake:jacob jim:james"
    " jimmy:james joe:joseph kate:katherine kathy:katherine liz:elizabeth maggie:margaret mike:michael nate:nathan"
    " nick:nicholas pete:peter rick:richard steve:stephen steve:steven sue:susan ted:edward tom:thomas tony:anthony "
)
"""The common English ones that are more than a clipping."""


def spelling_likeness(first: str, second: str) -> float:
    """From 0 to 1, whatever the case, accents, punctuation and spaces."""
    return Indel.normalized_similarity(*(plain_spelling(name).replace(" ", "") or name for name in (first, second)))


@lru_cache(maxsize=1 << 16)
def is_same_name(first: str, second: str) -> bool:
    """Whether two written names differ by a slip at most.

    Numbers, initials and the like must agree: `Guest 12` is not `Guest 13`, nor a Jr a Sr, nor Mario a Maria.
    """
    if spelling_likeness(first, second) < SAME_SPELLING:
        return False
    ours, theirs = (re.findall(r"\d+|\b\w\w?\b", plain_spelling(name)) for name in (first, second))
    return ours == theirs and is_near_name(first, second)


def is_near_name(first: str, second: str) -> bool:
    """Whether two names of what may be one person could be one name. The members of a family stay apart."""
    ours, theirs = (plain_spelling(name).split() or [name] for name in (first, second))
    ends = (ours[0], theirs[0]), (ours[-1], theirs[-1])
    if differ_in_gender(*ends[0]) or min(Indel.normalized_similarity(*pair) for pair in ends) < 0.5:
        return False
    return spelling_likeness(first, second) >= NEAR_SPELLING


def is_full(name: str) -> bool:
    """Whether the name has more than a given name or a family name, such as Le Gall, alone."""
    words = [word for word in re.split(r"[\s_]+", name) if plain_spelling(word) not in GENERATIONS]
    return any(word not in PARTICLES and plain_spelling(word) not in FAMILY_PREFIXES for word in words[:-1])


def word_likeness(first: str, second: str) -> float:
    """From 0 to 1, for two sounds. Another vowel, or a b for a p, counts as half a difference."""
    rough = Indel.normalized_similarity(first.translate(_ALIKE), second.translate(_ALIKE))
    return (Indel.normalized_similarity(first, second) + rough) / 2


@lru_cache(maxsize=1 << 16)
def name_likeness(heard: str, known: str) -> float:
    """From 0 to 1. The heard name may be split in other places, and either may lack a middle name."""
    heard_words, known_words = sound_of(heard).split(), sound_of(known).split()
    if not heard_words or not known_words or _generation(heard) != _generation(known):
        return 0.0
    sound = "".join(heard_words)
    whole = word_likeness(sound, "".join(known_words))
    if len(known_words) == 1:
        return whole
    ends_agree = (heard_words[0], heard_words[-1]) == (known_words[0], known_words[-1])
    if ends_agree and min(len(heard_words), len(known_words)) == 2:
        return max(whole, SAME_SOUND)
    if is_familiar_form(heard, known):
        return SAME_SOUND
    given, family = known_words[0], "".join(known_words[1:])
    cuts = [len(heard_words[0])] if len(heard_words) == len(known_words) else range(1, len(sound))
    parts = max((min(word_likeness(sound[:i], given), word_likeness(sound[i:], family)) for i in cuts), default=0.0)
    return whole if parts >= _MIN_PART or whole >= 0.95 else 0.0


def is_familiar_form(first: str, second: str) -> bool:
    """Whether two full names differ only as Phil Mudd and Philip Mudd, or Bill Gray and William Gray, do."""
    (short, *short_rest), (long, *long_rest) = sorted(
        (plain_spelling(name).split() or [""] for name in (first, second)), key=lambda words: len(words[0])
    )
    if not short_rest or not long_rest or short_rest[-1] != long_rest[-1]:
        return False
    return is_short_for(short, long)


def is_short_for(short: str, long: str) -> bool:
    """For two plain given names."""
    clipped = len(short) >= 3 and long.startswith(short) and len(long) > len(short) + 1
    return (clipped and not differ_in_gender(short, long)) or f" {short}:{long} " in _NICKNAMES


def differ_in_gender(first: str, second: str) -> bool:
    """For two plain words, whether they differ as Mario and Maria, Eric and Erica or Jean and Jeanne do."""
    short, long = sorted((first, second), key=len)
    if len(short) == len(long):
        return short[:-1] == long[:-1] and {short[-1:], long[-1:]} == {"a", "o"}
    return long.startswith(short) and long[len(short) :] in {"a", "e", "ia", "ie", "ine", short[-1:] + "e"}


def _generation(name: str) -> bool:
    return plain_spelling(name).endswith((" jr", " junior"))

"""A name's key, and its tidy spelling."""

import re
import unicodedata
from functools import lru_cache

from .affixes import ARTICLES, HONORIFICS, PARTICLES, POST_NOMINALS
from .alphabets import lowered

_PLAIN = str.maketrans(dict(zip("øłđðıþæœ'’", [*"olddi", "th", "ae", "oe", "", ""], strict=True)))
_VIRAMA = 9
"""The combining class of the sign that silences a vowel. Unlike an accent, it makes another name."""
_LOWERED = PARTICLES - ARTICLES - {"ben"}
_NUMERAL = re.compile(r"I{2,3}|IV|VI{0,3}")
_INITIALS = re.compile(r"[B-DF-HJ-NP-TV-XZ]{2,3}|[AEO]J")
_PREFIXED = re.compile(r"([^\W\d_][a-z]{1,2})([^\W\d_]{2,})")


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """What identifies a name: `Anne-Marie LE GALL` gives `anne_marie_le_gall`. Any script survives."""
    if name.isascii():
        return stored_key(name)
    letters = unicodedata.normalize("NFKD", name).replace("ı", "i")
    kept = "".join(c for c in letters if not unicodedata.combining(c) or unicodedata.combining(c) == _VIRAMA)
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in kept.casefold())
    return "_".join(words.split())


def stored_key(name: str) -> str:
    """A rougher key, without the vowel signs of Indic scripts. Saved hashes are made of it, so it must not change."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


@lru_cache(maxsize=1 << 16)
def plain_spelling(name: str) -> str:
    """The key as someone would type it, for likeness and search: `Søren O'Neill` gives `soren oneill`."""
    return name_key(name.casefold().translate(_PLAIN)).replace("_", " ")


def is_tag(word: str) -> bool:
    """Whether a word that follows a name is a party tag or a qualification: `(R-LA)`, `Ph.D.`, `MP`."""
    return word.startswith(("(", "[")) or name_key(word) in POST_NOMINALS


def bare_name(name: str) -> str:
    """The name without honorifics and tags: `Sen. Mary GEORGE (R)` gives `Mary GEORGE`.

    Two words always remain, since Bishop, Judge and Del are also names.
    """
    words = re.sub(r"\([^)]*\)?|\[[^]]*]?", " ", name).replace(",", ", ").split()
    while len(words) > 2 and name_key(words[0]) in HONORIFICS:
        del words[0]
    while len(words) > 2 and (is_tag(words[-1]) or not name_key(words[-1])):
        del words[-1]
    return " ".join(words).replace(",", "").strip()


def tidy_name(name: str) -> str:
    """The name in ordinary capitalisation, with spaces between its words. Mixed case is taken to be meant."""
    words = [word for word in re.split(r"[\s_]+", name.replace("’", "'")) if word]
    tidy = []
    for position, word in enumerate(words):
        last = position == len(words) - 1
        if word.islower() and not name.islower() and word in PARTICLES:
            tidy.append(word)
        elif 0 < position < len(words) - 1 and word.lower() in _LOWERED and len(word) > 1 and not word.istitle():
            tidy.append(word.lower())
        elif _NUMERAL.fullmatch(word) if last else _INITIALS.fullmatch(word) and word not in ("ST", "MC"):
            tidy.append(word)
        else:
            tidy.append(re.sub(r"[^-.\"“”]+", lambda part: _tidy_part(part[0], name), word))
    return " ".join(tidy)


def _tidy_part(part: str, name: str) -> str:
    """One part of a hyphenated word of the name."""
    caseless = name.islower()
    head, apostrophe, tail = part.partition("'")
    if apostrophe and len(head) <= 1 and len(tail) > 1:  # O'Rourke and d'Estaing, but Ka'eo
        return f"{head.upper() if caseless else head}'{_tidy_part(tail, name)}"
    if (prefixed := _PREFIXED.fullmatch(part)) and prefixed[2].isupper():  # McALLISTER, LeMAHIEU
        return prefixed[1] + prefixed[2].capitalize()
    if part.islower() and not caseless and part in ("al", "el"):
        return part
    if part.isupper() or part.islower():
        is_mac = part[:2].lower() == "mc" and len(part) > 3
        return f"Mc{part[2:].capitalize()}" if is_mac else part[0].title() + lowered(part[1:], name)
    return part

"""The parts of a name line, and the set phrases that mark a name as nobody present."""

import re
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from ...models.ocr.caption_model import LineSense
from ...records.names.affixes import GENERATIONS, HONORIFICS
from ...records.names.alphabets import in_one_alphabet
from ...records.names.keys import bare_name, is_tag, name_key, tidy_name

_PUNCTUATION = " ,;:|/•·●■►▶>*★–—-"
_BARS = ("I", "l", "1", "\\")
"""What a reader makes of the upright bar between a name and a title."""


def _phrases(text: str) -> list[str]:
    return [name_key(phrase) for phrase in text.split(",")]


_CRAFTS = _phrases(
    """camera, cameras, camera operator, sound, audio, lighting, graphics, editing, video editor, make-up, makeup,
    floor director, floor manager, technical director, production assistant, associate producer, engineering, music,
    videotape, photography, research, crew, cast, starring, special thanks, thanks to, courtesy, source, photo, credit,
    production, reportage, image, images, son, prise de son, montage, mixage, réalisation, rédaction, infographie,
    musique, maquillage, lumière, scripte, cadreurs, étalonnage, documentation, remerciements, récit, commentaire,
    kamera, schnitt, ton, bericht, redaktion, regie, imagen, realización, edición, montaje, riprese, montaggio"""
)
"""Work behind the camera, which no caption gives as a title."""
_OFFICES = _phrases(
    """producer, producers, executive producer, series producer, senior producer, editor, editors, director, writer,
    writers, researcher, producteur, productrice, réalisateur, réalisatrice, rédacteur en chef, rédactrice en chef"""
)
"""Credits when they head a name, but also the titles of people who are interviewed."""
_ABSENCES = _phrases(
    """wanted, missing, in memory of, in memoriam, remembering, coming up, up next, next, still to come, later,
    avis de recherche, hommage à, à suivre, vermisst, gesucht, gleich, se busca, a continuación"""
)
_LIFETIME = re.compile(r"\W*1[6-9]\d\d\W+(?:19|20)\d\d\W*")
_BRANDS = _phrases(
    """Morgan Stanley, JP Morgan, Merrill Lynch, Charles Schwab, Dow Jones, Fannie Mae, Freddie Mac, Lockheed Martin,
    Northrop Grumman, John Deere, Philip Morris, Eli Lilly, Walt Disney, Hewlett Packard, Tim Hortons, Leroy Merlin,
    Axel Springer, Ralph Lauren, Hugo Boss, Calvin Klein, Tommy Hilfiger, Louis Vuitton, Estée Lauder, Christian Dior,
    Yves Rocher, Giorgio Armani, Levi Strauss, Jack Daniel's, Johnnie Walker, Stella Artois, Alfa Romeo, Aston Martin,
    Harley Davidson, Rolls Royce, Aston Villa, Roland Garros, Johns Hopkins, Al Jazeera, Al Arabiya"""
)
"""Sponsors, firms and channels that nothing in their words tells from people."""
_LEAD_IN = re.compile(r"(?:^|_)(?:by|par|with|avec|featuring|mit)$|^(?:un|une)_\w+_de$")
_MIN_LIKENESS = 87
"""Allows one misread letter in eight."""


@dataclass(frozen=True, slots=True)
class NameParts:
    name: str
    """Tidy, without honorifics and tags."""
    written: str
    before: str
    after: str
    """The rest of the line on either side."""


def split_line(sense: LineSense) -> NameParts:
    words, start, stop = sense.words, sense.name_words.start, sense.name_words.stop
    name = bare_name(" ".join(map(_letters_only, _given_name_first(words[start:stop]))))
    while start and name_key(words[start - 1]) in HONORIFICS:
        start -= 1
    while stop < len(words) and is_tag(words[stop]):
        stop += 1
    before = " ".join(words[: start - (start > 0 and words[start - 1] in _BARS)])
    if start and words[start - 1] not in _BARS and words[start - 1][-1].isalpha():  # Police Chief is one title
        start = sense.name_words.start
        before = " ".join(words[:start])
    after = " ".join(words[stop + (stop < len(words) and words[stop] in _BARS) :])
    written = " ".join(words[start:stop])
    return NameParts(tidy_name(in_one_alphabet(name)), *(part.strip(_PUNCTUATION) for part in (written, before, after)))


def _given_name_first(words: tuple[str, ...]) -> tuple[str, ...]:
    """A directory writes `Varga, Ilse`."""
    comma = next((i for i, word in enumerate(words[:-1], 1) if word.endswith(",")), 0)
    is_suffix = comma and (name_key(words[comma]) in GENERATIONS or is_tag(words[comma]))
    is_initial = len(words[comma - 1]) == 2  # whose full stop was read as a comma
    return words if is_suffix or is_initial else words[comma:] + words[:comma]


def _letters_only(word: str) -> str:
    """Undoes the slips that a name makes plain: a digit, a small l for a capital I, a capital at its end."""
    word = re.sub(r"^[^\w\"“'(]+|[^\w.\"”')\u0900-\u0963]+$", "", word)  # a Devanagari vowel sign is no \w
    word = re.sub(r"(?<=[a-zà-ÿ]{3})[A-Z]$", "", word)  # the edge of a banner
    word = re.sub(r"^l(?=[bdgmnrsvz])", "I", word)
    if len(word) > 4 and word.endswith(".") and word.count(".") == 1:
        word = word[:-1]
    if re.search("[A-Z]{2}", word) and not re.search("[a-km-z]", word) and not word.startswith(("Al", "El")):
        return word.translate(str.maketrans("015l", "OISI"))
    return word[:1].translate(str.maketrans("015", "OIS")) + word[1:].translate(str.maketrans("015", "ols"))


def _among(text: str, phrases: list[str]) -> bool:
    return process.extractOne(name_key(text), phrases, scorer=fuzz.ratio, score_cutoff=_MIN_LIKENESS) is not None


def is_craft(text: str) -> bool:
    """Whether the text is one craft or several: `Camera`, `Images et montage`."""
    return all(_among(part, _CRAFTS) for part in re.split(r"[/&,]| (?:and|et) ", text.lower()))


def is_credit(text: str) -> bool:
    return is_craft(text) or _among(text, _OFFICES)


def is_brand(name: str) -> bool:
    return name_key(name) in _BRANDS


def marks_absence(text: str) -> bool:
    """Whether a name beside these words is of someone dead, sought or still to come."""
    return bool(_LIFETIME.fullmatch(text)) or _among(text, _ABSENCES)


def leads_in(text: str) -> bool:
    """Whether a name after these words belongs to a byline or a show's title: `Directed by`, `Le Grand Soir avec`."""
    words = name_key(text).split("_")
    while words and words[-1] in HONORIFICS:
        words.pop()
    return bool(_LEAD_IN.search("_".join(words)))

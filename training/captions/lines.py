"""Labelled lines, real and made up, in the styles of many channels."""

import random
import re
import string
from dataclasses import dataclass

from ...models.ocr.caption_model import KINDS, MAX_NAME_WORDS, MAX_WORDS
from ...models.ocr.caption_words import split_words
from . import patterns
from .material import Material
from .noise import coin, garble, misread, restyle

_LANGUAGE_SHARES = {"en": 45, "fr": 28, "de": 4, "es": 4, "it": 3, "pt": 3, "nl": 3, "ru": 5, "ar": 5}
_CAPITALS_SHARE = 0.5
_COINED_SHARE = 0.15
_MISREAD_SHARE = 0.04
"""Of words. The default reader errs less, Tesseract more."""


@dataclass(frozen=True, slots=True)
class LineSample:
    words: list[str]
    name_words: range = range(0)
    kinds: tuple[str, ...] = ()
    """For a line without a name, the kinds that it may be."""


class LineMaker:
    def __init__(self, material: Material, seed: int) -> None:
        self._material = material
        self._rng = random.Random(seed)
        self._language = "en"
        self._capitals = False
        self._people = [locale for locale in material.locales if len(locale.given) > 9 and len(locale.family) > 9]
        self._people += [people for people in self._people if people.language in ("zh", "ja")] * 2

    def line(self) -> LineSample:
        rng, material = self._rng, self._material
        self._language = rng.choices(list(_LANGUAGE_SHARES), list(_LANGUAGE_SHARES.values()))[0]
        self._capitals = rng.random() < _CAPITALS_SHARE
        if rng.random() < 0.38:
            return self._caption()
        share, make, kinds = zip(
            (22, self._title, ("title",)),
            (9, lambda: self._fill(patterns.PLACES), ("place",)),
            (12, lambda: self._headline(), ("sentence",)),
            (14, self._headline_with_name, ("sentence",)),
            (8, self._subtitle, ("sentence",)),
            (20, lambda: self._fill(patterns.LABELS), ("label",)),
            (5, lambda: rng.choice(material.things), ("title", "place", "label")),
            (7, lambda: rng.choice(material.overlays), KINDS),
            (6, lambda: self._run(rng.randint(2, 3)), KINDS),
            (6, lambda: rng.choice(material.debris), ("label", "sentence")),
            (3, lambda: garble(self._run(rng.randint(2, 3)), rng), KINDS),
            strict=True,
        )
        choice = rng.choices(range(len(share)), share)[0]
        words = self._words(restyle(make[choice](), self._capitals, rng))[:MAX_WORDS]
        return LineSample(words, kinds=kinds[choice]) if words else self.line()

    def _caption(self) -> LineSample:
        rng, form = self._rng, self._rng.random()
        language = "fr" if self._language == "fr" else "en"
        before, name, after = "", self._name(), ""
        if form < 0.08:
            before, name, after = rng.choice(self._material.captions)
        elif form < 0.1:
            name = self._listed("given")
        elif form < 0.115:
            before = rng.choice(patterns.INTRODUCTIONS[language])
        elif form < 0.17:
            before = f"{self._title()}{rng.choice(['', ',', ' |', ' -', ':'])}"
        else:
            before = rng.choice(patterns.HONORIFICS[language]) if rng.random() < 0.15 else ""
            after = self._fill(patterns.TAGS[language]) if rng.random() < 0.14 else ""
            if rng.random() < 0.3:
                after += f"{rng.choice(['', '', '', ',', ',', ' |', ' |', ' -', ' /', ' I', ' •'])} {self._title()}"
            elif rng.random() < 0.03:
                deed = rng.choice(self._material.predicates[language]).split()[: rng.randint(2, 5)]
                after += f" {rng.choice('||-')} {' '.join(deed).capitalize()}"
        if rng.random() < 0.04:
            logo = rng.choice([self._field("letters"), self._field("Word"), rng.choice(self._material.debris)[:12]])
            before = f"{rng.choice(['>', '•', '|', '-', f'{logo} |', f'{logo} |'])} {before}"
        if after.startswith(","):
            name, after = f"{name},", after[1:]
        name = self._styled_name(name)
        parts = [self._words(restyle(part, self._capitals and rng.random() < 0.8, rng)) for part in (before, after)]
        words = self._words(name)
        if len(words) > MAX_NAME_WORDS or len(parts[0]) + len(words) > MAX_WORDS:
            return self._caption()
        return LineSample([*parts[0], *words, *parts[1]][:MAX_WORDS], range(len(parts[0]), len(parts[0]) + len(words)))

    def _styled_name(self, name: str) -> str:
        if self._capitals:
            return name.upper()
        name = name.title() if name.isupper() else name
        if self._rng.random() < (0.5 if self._language == "fr" else 0.05):
            given, space, family = name.partition(" ")
            return given + space + family.upper()
        return name.lower() if self._rng.random() < 0.02 else name

    def _words(self, text: str) -> list[str]:
        return [misread(w, self._rng) if self._rng.random() < _MISREAD_SHARE else w for w in split_words(text)]

    def _name(self) -> str:
        rng = self._rng
        if rng.random() < {"en": 0.35, "fr": 0.2}.get(self._language, 0):
            first, second = rng.choices(self._material.names, k=2)
            return first if rng.random() < 0.6 else f"{first.split()[0]} {second.split(maxsplit=1)[1]}"
        local = [people for people in self._people if people.language == self._language]
        locale = rng.choices(local, [(len(people.given) + len(people.family)) ** 0.5 for people in local])[0]
        if self._language not in ("ru", "ar") and rng.random() < 0.4:
            locale = rng.choice(self._people)
        given, second_given, family, second_family = (
            coin(*rng.choices(names, k=2)) if rng.random() < _COINED_SHARE else rng.choice(names)
            for names in (locale.given, locale.given, locale.family, locale.family)
        )
        first, second = rng.choices("ABCDEFGHJJJKLMNPRSTW", k=2)
        particle = rng.choice(["de", "Le", "van", "van der", "von", "de la", "Di", "da", "Ben", "El", "du", "St."])
        shares = {
            f"{given} {family}": 70,
            f"{given} {first}. {family}": 3,
            f"{given} {second_given} {family}": 3,
            f"{given}-{second_given} {family}": 4,
            f"{given} {family} {second_family}": 4,
            f"{given} {family}-{second_family}": 4,
            f"{given} {particle} {family}": 5,
            f"{first}. {given} {family}": 1,
            f"{first}. {family}": 2,
            f"{first} {family}": 0.5,
            f"{family} {given}": 2,
            f"{family}, {given}": 1.5,
            f"{rng.choice(patterns.SHORT_SURNAMES)} {given[:3]}{rng.choice(['', '-'])}{second_given[-3:].lower()}": 1,
            f"{first}.{second}. {family}": 1,
            f"{first}{second} {family}": 1,
            f"{given} {family} {rng.choice(['Jr.', 'Jr', 'Sr.', 'III'])}": 1,
            f"{given} {family}, Jr.": 0.5,
            f'{given} "{second_given}" {family}': 1,
        }
        return rng.choices(list(shares), list(shares.values()))[0]

    def _title(self) -> str:
        if self._language == "en" and self._rng.random() < 0.1:
            return self._rng.choice([" ", ", ", " - "]).join(self._rng.choices(self._material.titles, k=2))
        if self._language == "en" and self._rng.random() < 0.5:
            return self._rng.choice(self._material.titles)
        return self._fill(patterns.TITLES.get(self._language, patterns.TITLES[""]))

    def _headline(self) -> str:
        """A real one, sometimes with other words in it or only its second half."""
        rng = self._rng
        words = rng.choice(self._material.headlines).split()
        words = words[rng.randrange(len(words) - 2) :] if len(words) > 3 and rng.random() < 0.3 else words
        swap = self._language == "en" and rng.random() < 0.5
        words = [
            self._field(rng.choice(["word", "word", "letters", "place"])) if swap and rng.random() < 0.3 else w
            for w in words
        ]
        text = self._cut(" ".join(words), 0.3)
        return text.upper() if sum(map(str.isupper, words)) > 1 else text

    def _headline_with_name(self) -> str:
        rng, material, name = self._rng, self._material, self._name()
        if self._language == "en" and rng.random() < 0.6:
            start, _, rest = rng.choice(material.named_headlines).partition("{name}")
            return f"{start}{name}{self._cut(rest, 0.5)}" if start or rest.strip() else f"{name} wins"
        if self._language not in material.predicates:
            return f"{name} {self._run(rng.randint(3, 6))}"
        predicate = " ".join(rng.choice(material.predicates[self._language]).split()[: rng.randint(1, 8)])
        run = self._run(rng.randint(2, 6))
        return rng.choice([f"{name} {predicate}"] * 3 + [f"{name} : {run}", f'{name}: "{run}"', f"{run} {name}"])

    def _subtitle(self) -> str:
        return self._run(self._rng.randint(4, 10))

    def _run(self, length: int) -> str:
        """Words in a row. Short runs have no capitals inside, since those might be a name."""
        rng = self._rng
        if self._language not in self._material.sentences:
            words = self._material.words[self._language]
            return " ".join(words[int(len(words) ** rng.random()) - 1] for _ in range(length))
        words = rng.choice(self._material.sentences[self._language]).split()
        start = rng.choice([0, rng.randrange(max(1, len(words) - length + 1))])
        run = " ".join(words[start : start + length])
        return run if length > 3 or run[1:].islower() else self._run(length)

    def _cut(self, text: str, share: float) -> str:
        """Sometimes only the first words, as where a headline goes on in a second line."""
        return (
            " ".join(text.split(" ")[: self._rng.randint(2, 5) + (not text[:1].strip())])
            if self._rng.random() < share
            else text
        )

    def _fill(self, choices: list[str]) -> str:
        return re.sub(r"{(\w+)}", lambda field: self._field(field[1]), self._rng.choice(choices))

    def _field(self, field: str) -> str:
        match field:
            case "name":
                return self._name()
            case "body":
                return self._fill(patterns.BODIES.get(self._language, patterns.BODIES["en"]))
            case "letters":
                return "".join(self._rng.choices(string.ascii_uppercase, k=self._rng.randint(2, 4)))
            case "digits":
                return str(self._rng.randrange(1, 100))
            case "word" | "Word":
                words = self._material.words[self._language]
                word = words[int(len(words) * self._rng.random() ** 3)]
                return word.capitalize() if field == "Word" else word
            case _:
                return self._listed(
                    {"job": "jobs", "place": "places", "nationality": "nationalities"}.get(field, field)
                )

    def _listed(self, kind: str) -> str:
        lists = [getattr(locale, kind) for locale in self._material.locales if locale.language == self._language]
        return self._rng.choice(self._rng.choices(lists, [len(entries) ** 0.5 for entries in lists])[0])

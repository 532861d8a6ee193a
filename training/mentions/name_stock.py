"""Names of people and places from many countries, to stand in for those of the transcripts."""

import importlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from random import Random

from ...records import CastlistError, name_key

_PEOPLE = {
    "en": "en en_US en_GB en_IE en_NZ",
    "fr": "fr_FR fr_BE fr_CA fr_CH fr_DZ",
    "es": "es_ES es_MX",
    "de": "de_AT de_DE",
    "other": "cs_CZ da_DK de_AT en_IN en_KE en_NG en_PK es_AR es_CO fi_FI hr_HR hu_HU id_ID it_IT ja_JP nl_BE "
    "nl_NL no_NO pt_BR ro_RO sv_SE sw tr_TR tw_GH yo_NG zh_CN zu_ZA",
}
_PLACES = "de_CH de_DE en_GB en_IE en_IN en_US es_ES fr_DZ fr_FR it_IT nl_BE pt_PT"
_PLACE_LISTS = ("cities", "countries", "states", "counties", "regions", "departments")
_PREFIXES = (
    "de ",
    "De ",
    "Le ",
    "van ",
    "Van ",
    "van der ",
    "von ",
    "El ",
    "al-",
    "Al-",
    "bin ",
    "Ben ",
    "Abu ",
    "Da ",
)
_MAX_PER_PLACE_LIST = 300
_CLEAR_MAJORITY = 4
_ORDINARY_WORDS = 12_000
_LATIN_NAME = re.compile(r"(?:[a-z]{2,3} ){0,2}[A-ZÀ-Þ][a-zà-ž'][A-Za-zÀ-ž'-]*")


@dataclass(frozen=True, slots=True)
class NameStock:
    given: dict[str, list[str]]
    """By locale."""
    family: dict[str, list[str]]
    places: list[str]

    def person(self, language: str, random: Random) -> tuple[str, str]:
        """A given and a family name. Half are foreign to the language, and some mix two countries."""
        locales = (_PEOPLE[language] if random.random() < 0.5 else _PEOPLE["other"]).split()
        home = random.choice(locales)
        given = random.choice(self.given[home if random.random() < 0.7 else random.choice(list(self.given))])
        family = random.choice(self.family[home])
        draw = random.random()
        if draw < 0.05:
            family += "-" + random.choice(self.family[home])
        elif draw < 0.13:
            given += random.choice("- ") + random.choice(self.given[home])
        elif draw < 0.16:
            given += f" {random.choice('ABCDEFGHJKLMPRSTW')}."
        elif draw < 0.19:
            family += " " + random.choice(self.family[home])
        elif draw < 0.25:
            family = random.choice(_PREFIXES) + family
        return given, family


@cache
def name_stock() -> NameStock:
    """From the Faker package's lists."""
    given, family = {}, {}
    for locale in " ".join(_PEOPLE.values()).split():
        people = _provider("person", locale)
        given[locale] = _latin(getattr(people, "first_romanized_names", None) or _listed(people, "first_names"))
        family[locale] = _latin(getattr(people, "last_romanized_names", None) or _listed(people, "last_names"))
    places = []
    for locale in _PLACES.split():
        for kind in _PLACE_LISTS:
            entries = _listed(_provider("address", locale), kind)
            names = sorted(entry if isinstance(entry, str) else entry[-1] for entry in entries)
            places += [
                name for name in names[:: 1 + len(names) // _MAX_PER_PLACE_LIST] if re.fullmatch(r"[\w -]+", name)
            ]
    return NameStock(given, family, places)


@cache
def ordinary_words(language: str) -> list[str]:
    """The language's commonest words, in lower case, but for those that are also names."""
    from wordfreq import top_n_list

    stock = name_stock()
    names = {name.lower() for lists in (stock.given, stock.family) for own in lists.values() for name in own}
    return [word for word in top_n_list(language, _ORDINARY_WORDS) if word.isalpha() and word not in names]


def word_lists() -> dict[str, str]:
    """Ordinary words, and the given names whose gender Faker's countries agree on, with spaces between."""
    votes: dict[str, Counter[str]] = {"women": Counter(), "men": Counter()}
    for locale in " ".join(_PEOPLE.values()).split():
        people = _provider("person", locale)
        for gender, suffix in (("women", "female"), ("men", "male")):
            names = _listed(people, f"first_romanized_names_{suffix}") + _listed(people, f"first_names_{suffix}")
            votes[gender].update({key for key in map(name_key, _latin(names)) if "_" not in key})
    lists = {"ordinary": {name_key(word) for language in ("en", "fr", "de", "es") for word in ordinary_words(language)}}
    for gender, other in (("women", "men"), ("men", "women")):
        lists[gender] = {name for name, count in votes[gender].items() if count > _CLEAR_MAJORITY * votes[other][name]}
    return {kind: " ".join(sorted(words)) for kind, words in lists.items()}


def _provider(kind: str, locale: str) -> type:
    try:
        return importlib.import_module(f"faker.providers.{kind}.{locale}").Provider
    except ModuleNotFoundError as error:
        raise CastlistError("Training the spoken-name models needs Faker: pip install faker") from error


def _listed(provider: type, attribute: str) -> list[str]:
    return list(getattr(provider, attribute, ()))


def _latin(names: Iterable[str]) -> list[str]:
    return sorted({name for name in names if _LATIN_NAME.fullmatch(name)})

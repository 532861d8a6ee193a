"""Alias files: other spellings of the same person's name."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...records import name_key
from ..text import Place, read_lines, read_table, synonyms_of
from .labels import suffix_of

_SYNONYMS = synonyms_of(
    {"alias": "aliases variant variants spelling from", "name": "canonical canonical_name person to"}
)


def read_aliases(path: Path) -> dict[str, str]:
    """For the `name_key` of each variant, the name that it stands for, with chains followed to their end."""
    direct: dict[str, tuple[Place, str]] = {}
    for place, variant, name in _pairs(path):
        if not name_key(variant) or not name_key(name):
            raise place.error("a name is missing; write the variant, then the name that it stands for")
        if name_key(variant) != name_key(name):
            first, known = direct.setdefault(name_key(variant), (place, name))
            if name_key(known) != name_key(name):
                raise place.error(f"{variant} already stands for {known} (line {first.line}); keep one of the two")
    aliases = {}
    for variant, (place, name) in direct.items():
        passed = {variant}
        while (key := name_key(name)) in direct:
            if key in passed:
                raise place.error(f"the aliases of {name} run in a circle; choose one name that the others stand for")
            passed.add(key)
            name = direct[key][1]
        aliases[variant] = name
    return aliases


def _pairs(path: Path) -> Iterator[tuple[Place, str, str]]:
    if suffix_of(path) in (".csv", ".tsv"):
        for record in read_table(path, ("alias", "name"), synonyms=_SYNONYMS):
            yield from ((record, alias, record["name"]) for alias in re.split("[;|]", record["alias"]) if alias.strip())
        return
    for number, line in read_lines(path):
        if not line.startswith((";", "#")):
            names = re.split(r"\s*(?:->|=>?|\t|[,;])\s*", line)
            names = line.split() if len(names) == 1 else names
            if len(names) != 2:
                raise Place(path, number).error("expected two names; write `Bob Smith = Robert Smith`")
            yield Place(path, number), names[0], names[1]

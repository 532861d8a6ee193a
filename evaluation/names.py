"""The keys by which the metrics compare names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..formats.annotations.labels import Annotations, Label, is_named
from ..formats.result_labels import mediaeval_name
from ..records import name_key
from .rough import OPTIONAL, UNSCORED

_UNNAMED = "?"
"""Starts the key of someone unnamed, or whose name is optional. No other key has punctuation."""


def has_name(key: str) -> bool:
    return not key.startswith(_UNNAMED)


def optional_names(keys: Iterable[str]) -> set[str]:
    return {key.partition(OPTIONAL)[2] for key in keys if OPTIONAL in key}


@dataclass(slots=True)
class Names:
    """Turns names into keys, and remembers how they were first written."""

    aliases: Mapping[str, str]
    unnamed: str | None
    """See `Settings.unnamed`."""
    spellings: dict[str, str] = field(default_factory=dict)
    _keys: dict[str, str] = field(default_factory=dict)

    def key(self, name: str) -> str:
        if name not in self._keys:
            meant = self.aliases.get(name_key(name), name)
            plain = mediaeval_name(meant) or name_key(meant)
            named = plain and (not re.search(self.unnamed, meant) if self.unnamed else is_named(meant))
            self._keys[name] = plain if named else _UNNAMED + plain
            self.spellings.setdefault(self._keys[name], meant.replace("_", " ") if named else meant)
        return self._keys[name]

    def _rough_key(self, label: Label) -> str:
        """One `unknown` stands for many people, who are at least told apart by their roles."""
        if label.name == UNSCORED:
            return UNSCORED
        key = self.key(label.name.removeprefix(OPTIONAL))
        if has_name(key) and not label.name.startswith(OPTIONAL):
            return key
        key = _UNNAMED + OPTIONAL + key if has_name(key) else f"{key}_{label.role}"
        self.spellings.setdefault(key, label.name)
        return key

    def applied(self, side: Annotations, rough: bool = False) -> Annotations:
        named = {
            kind: tuple(replace(record, name=self.key(record.name)) for record in getattr(side, kind))
            for kind in ("labels", "roles", "shot_labels", "evidence")
        }
        if rough:
            named["labels"] = tuple(replace(label, name=self._rough_key(label)) for label in side.labels)
        frames = (replace(f, names={m: tuple(map(self.key, who)) for m, who in f.names.items()}) for f in side.frames)
        return replace(side, **named, frames=tuple(frames), queries=tuple(map(self.key, side.queries)))

"""The people who were removed from an output folder, kept as hashes, so that later runs can leave them out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ...formats.packed import save_json, unpacked
from ...fusion.revision.erasure import Erasure, HashedName, erasure_of, hashed, names_said
from ...fusion.revision.name_edits import names_in
from ...records import InputError, Result
from ...records.files import key_of, remove
from ...records.names.keys import stored_key
from ..folder import Folder


@dataclass(slots=True)
class _Saved:
    names: set[HashedName] = field(default_factory=set)
    erasures: dict[str, Erasure] = field(default_factory=dict)
    """By the recording's fingerprint, or for a result that has no recording, by its id."""


class Forgotten:
    """Load, change and save it with the folder locked."""

    def __init__(self, out: Path) -> None:
        self._folder = folder = Folder(out)
        self._keys = set(folder.forgotten_keys.read_bytes().split()) if folder.forgotten_keys.exists() else set()
        try:
            self._saved = msgspec.json.decode(folder.forgotten.read_bytes(), type=_Saved)
        except FileNotFoundError:
            self._saved = _Saved()
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(
                f"{folder.forgotten} is damaged. Restore it, or delete it and run `castlist forget` again."
            ) from error

    @property
    def names(self) -> set[HashedName]:
        return self._saved.names

    def includes(self, name: str) -> bool:
        return hashed(name) in self._saved.names or key_of(stored_key(name) or name).encode() in self._keys

    def add(self, names: Iterable[str]) -> None:
        self._saved.names.update(map(hashed, names))

    def save(self) -> None:
        if self._saved.names:
            save_json(self._folder.forgotten, self._saved)

    def trace(self, own: Result, shown: Result, doubles: Collection[str] = ()) -> Erasure:
        """Find the forgotten in a video, and remember where."""
        if self._keys:
            self.add(filter(self.includes, names_in(own)))
        if not self._saved.names:
            return Erasure()
        if erasure := erasure_of(own, shown, self._saved.names, self.erasure(own), doubles):
            self._saved.erasures[_key(own)] = erasure
        return erasure

    def erasure(self, result: Result) -> Erasure:
        """As it was last traced."""
        return self._saved.erasures.get(_key(result), Erasure())

    def drop_stages(self, fingerprints: Iterable[str]) -> None:
        """All the stages of a recording that has one of them, and any other stage that has one's name.

        Stages hold vectors, pictures and words in many forms, and a run can always make them again.
        """
        for fingerprint in fingerprints if self._saved.names else ():
            folder = self._folder.stages / fingerprint
            if fingerprint in self._saved.erasures:
                remove(folder)
            for stage in folder.glob("[!.]*"):
                if names_said(text_of_packed(stage) or "", self._saved.names):
                    stage.unlink(missing_ok=True)


def text_of_packed(path: Path) -> str | None:
    """All the text in a packed file, in order. None for a file of another kind."""
    try:
        return " ".join(_strings(msgspec.msgpack.decode(packed))) if (packed := unpacked(path)) else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _strings(content: object) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict | list):
        for each in content.values() if isinstance(content, dict) else content:
            yield from _strings(each)


def _key(result: Result) -> str:
    return result.fingerprint or key_of(result.video)

"""Saved stages: what each extractor found, filed under the recording's fingerprint and the stage's key."""

from pathlib import Path
from typing import TypeVar

from ..formats.packed import load_packed, save_packed, unpacked
from .folder import folder_at

Content = TypeVar("Content")


class StageCache:
    """A stage that is missing, cut short or damaged is simply not there."""

    def __init__(self, out: Path, fingerprint: str) -> None:
        self.folder = folder_at(out).stages / fingerprint

    def has(self, key: str) -> bool:
        return unpacked(self.folder / key) is not None

    def load(self, key: str, kind: type[Content]) -> Content | None:
        return load_packed(self.folder / key, kind)

    def save(self, key: str, content: object) -> None:
        save_packed(self.folder / key, content)

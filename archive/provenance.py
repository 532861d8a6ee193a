"""Records what each result was made from, so that a run can tell what is left to do."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from ..records import Recording
from ..records.files import write_whole
from .folder import Folder, VideoFiles


@dataclass(frozen=True, slots=True)
class Provenance:
    video: str
    recording: Recording
    models: dict[str, str]
    stages: dict[str, str]
    """Each stage's key in the `StageCache`."""
    conclusion: str = ""
    """A key for all that fusion was given."""
    result_stamp: str = ""
    """The size and time of the result's file, which show whether it is still as it was written."""


def save_provenance(out: Path, provenance: Provenance) -> None:
    write_whole(VideoFiles(out, provenance.video).provenance, msgspec.json.encode(provenance), closed=True)


def load_provenance(out: Path, video: str) -> Provenance | None:
    return _read(VideoFiles(out, video).provenance)


def all_provenances(out: Path) -> list[Provenance]:
    found = filter(None, map(_read, Folder(out).provenances.glob("[!.]*.json")))
    return sorted(found, key=lambda provenance: provenance.video)


def _read(path: Path) -> Provenance | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Provenance)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None

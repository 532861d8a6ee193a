"""Records what each result was made from, so that a run can tell what is left to do."""

from dataclasses import dataclass
from pathlib import Path

from ..formats.packed import load_json, save_json
from ..records import Recording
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
    save_json(VideoFiles(out, provenance.video).provenance, provenance)


def load_provenance(out: Path, video: str) -> Provenance | None:
    return load_json(VideoFiles(out, video).provenance, Provenance)


def all_provenances(out: Path) -> list[Provenance]:
    found = (load_json(file, Provenance) for file in Folder(out).provenances.glob("[!.]*.json"))
    return sorted(filter(None, found), key=lambda provenance: provenance.video)

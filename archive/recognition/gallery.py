"""A folder of known people: a JSON file for each, with their face and voice vectors."""

import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from filelock import FileLock

from ...fusion.revision.draft import key_of_name
from ...fusion.revision.profiles import Embedding, Profile, mean_embedding
from ...fusion.revision.recognition import FaceOrVoice
from ...records import InputError, name_key
from ...records.files import CLOSED_FILE, CLOSED_FOLDER, key_of, write_whole
from ...records.names.keys import stored_key

GALLERY_VERSION = 1
_SUFFIX = ".person.json"
_MARK = ".gallery"
"""Tells a gallery that has lost its last person from the empty folder of a disk that is not mounted."""


class Sample(msgspec.Struct, frozen=True):
    side: FaceOrVoice
    source: str
    """The file or the video that it was taken from."""
    embedding: Embedding = msgspec.field(name="print")


@dataclass(frozen=True, slots=True)
class Enrolled:
    name: str
    samples: tuple[Sample, ...]
    format_version: int = GALLERY_VERSION

    def profile(self, face_model: str | None, voice_model: str | None) -> Profile:
        """The mean of the samples that these models made."""
        return Profile("", self.name, self.name, self._mean("face", face_model), self._mean("voice", voice_model), 1.0)

    def _mean(self, side: FaceOrVoice, model: str | None) -> Embedding | None:
        if not (embeddings := [s.embedding for s in self.samples if s.side == side and s.embedding.model == model]):
            return None
        vectors, seconds = np.stack([each.array for each in embeddings]), sum(each.seconds for each in embeddings)
        return mean_embedding(embeddings[0].model, embeddings[0].calibration, vectors, [1.0] * len(embeddings), seconds)


class Gallery:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exists(self) -> bool:
        return (self.folder / _MARK).is_file() or any(self.folder.glob(f"[!.]*{_SUFFIX}"))

    def _close(self) -> None:
        """Make sure that only their owner can read the people's files."""
        for path in self.folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError):  # the gallery is someone else's, or on a disk with no modes
                if path.stat().st_mode & stat.S_IROTH:
                    path.chmod(CLOSED_FILE)

    def people(self) -> list[Enrolled]:
        if not self.folder.is_dir():
            raise InputError(f"The gallery {self.folder} is not a folder; make one with `castlist enroll`.")
        self._close()
        return [_read(path) for path in sorted(self.folder.glob(f"[!.]*{_SUFFIX}"))]

    def add(self, name: str, samples: Sequence[Sample]) -> Enrolled:
        """A sample that the person already has is not added again."""
        with self._locked():
            file = self._file(name)
            if not file.exists() and name_key(name) != stored_key(name):  # format 1 named files by a rougher key
                file = next(iter(self._files_of([name])), file)
            earlier = _read(file).samples if file.exists() else ()
            person = Enrolled(
                name, tuple({sample.embedding.vector: sample for sample in (*earlier, *samples)}.values())
            )
            write_whole(file, msgspec.json.format(msgspec.json.encode(person)) + b"\n", closed=True)
        return person

    def has(self, name: str) -> bool:
        return bool(self._files_of([name]))

    def remove(self, *names: str) -> bool:
        """Whether any of them was there."""
        with self._locked():
            files = self._files_of(names)
            for path in [*files, *self.folder.glob(".draft-*.json")]:
                path.unlink()
        return bool(files)

    def _files_of(self, names: Sequence[str]) -> list[Path]:
        """A file that was renamed is known by the name inside."""
        files, keys = set(map(self._file, names)), set(map(key_of_name, names))
        return [p for p in self.folder.glob(f"*{_SUFFIX}") if p in files or key_of_name(_read(p).name) in keys]

    def _file(self, name: str) -> Path:
        return self.folder / f"{name_key(name)[:40]}-{key_of(key_of_name(name))[:8]}{_SUFFIX}"

    def _locked(self) -> FileLock:
        try:
            self.folder.mkdir(CLOSED_FOLDER, parents=True, exist_ok=True)
            (self.folder / _MARK).touch()
        except OSError as error:
            raise InputError(f"The gallery {self.folder} cannot be made: {error.strerror}. Choose another.") from error
        return FileLock(self.folder / ".lock")


def models_in(people: Iterable[Enrolled]) -> dict[FaceOrVoice, set[str]]:
    models: dict[FaceOrVoice, set[str]] = {}
    for sample in (sample for person in people for sample in person.samples):
        models.setdefault(sample.side, set()).add(sample.embedding.model)
    return models


class _GalleryVersion(msgspec.Struct):
    format_version: int = GALLERY_VERSION


def _read(path: Path) -> Enrolled:
    advice = "restore it from a copy, or delete it and enroll that person again"
    try:
        data = path.read_bytes()
        if (version := msgspec.json.decode(data, type=_GalleryVersion).format_version) > GALLERY_VERSION:
            raise InputError(f"{path} has format version {version}, which is newer than this castlist; upgrade it.")
        person = msgspec.json.decode(data, type=Enrolled)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read ({error}); {advice}.") from error
    sizes = {(sample.embedding.model, len(sample.embedding.vector)) for sample in person.samples}
    if len(sizes) > len(dict(sizes)) or any(size % 2 or not size for _, size in sizes):
        raise InputError(f"{path} holds a vector that is cut short; {advice}.")
    return person

"""Where model files are published, and how to fetch them from there."""

import shutil
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from ...records import ModelError
from ...records.files import replacing


class DownloadError(ModelError):
    def __init__(self, message: str, *, refused: bool) -> None:
        super().__init__(message)
        self.refused = refused
        """The server answered no, as opposed to not answering."""


@dataclass(frozen=True, slots=True)
class Hub:
    """A repository on the Hugging Face hub."""

    repository: str
    revision: str

    def __str__(self) -> str:
        return self.repository

    def fetch(self, member: str, target: Path, scratch: Path) -> None:
        import huggingface_hub

        try:
            path = huggingface_hub.hf_hub_download(
                self.repository, member, revision=self.revision, local_dir=scratch / self.repository, token=False
            )
        except Exception as error:  # the client lets its HTTP library's own errors through
            if isinstance(error, OSError) and error.errno:
                raise
            statuses = [getattr(getattr(e, "response", None), "status_code", None) for e in (error, error.__cause__)]
            refusal = next((status for status in statuses if status in (401, 403, 404, 451)), None)
            why = f"answered {refusal}" if refusal else "could not be reached"
            raise DownloadError(f"the hub {why} for {self.repository}", refused=bool(refusal)) from error
        target.parent.mkdir(parents=True, exist_ok=True)
        Path(path).replace(target)


@dataclass(frozen=True, slots=True)
class Package:
    """A Python package that its makers publish weights in. It is downloaded, and none of its code is run."""

    requirement: str
    sha256: str

    def __str__(self) -> str:
        return f"package {self.requirement}"

    def fetch(self, member: str, target: Path, scratch: Path) -> None:
        archive = scratch / self.sha256
        if not archive.exists():
            self._download(archive)
        try:
            with replacing(target) as draft, draft.open("wb") as file:
                if zipfile.is_zipfile(archive):
                    with zipfile.ZipFile(archive) as wheel:
                        shutil.copyfileobj(wheel.open(member), file)
                else:
                    with tarfile.open(archive) as source:
                        shutil.copyfileobj(cast(IO[bytes], source.extractfile(member)), file)
        except (zipfile.BadZipFile, tarfile.TarError, EOFError):
            archive.unlink()
            raise

    def _download(self, archive: Path) -> None:
        from .package_index import download

        try:
            download(self.requirement, self.sha256, archive)
        except LookupError as error:
            raise DownloadError(f"{self.requirement} could not be downloaded ({error})", refused=False) from error


@dataclass(frozen=True, slots=True)
class ModelFile:
    name: str
    """Its path in a models folder."""
    sha256: str | None
    """None only for a Whisper that the user names, and whose hashes castlist does not know."""
    source: Hub | Package
    member: str = ""
    """Its path in the source, if that is not the last part of `name`."""
    is_pickle: bool = False
    """Such a file can run code, so even a copy in the user's folder must match the hash."""

    def fetch(self, target: Path, scratch: Path) -> None:
        self.source.fetch(self.member or Path(self.name).name, target, scratch)

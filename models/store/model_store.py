"""The model store: finds, downloads, checks and converts model files."""

import hashlib
import logging
import os
import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from ...records import InputError, ModelError
from ...records.files import replacing, sweep_drafts, write_whole
from .digests import cache_folder, file_digest
from .sources import DownloadError, ModelFile

log = logging.getLogger(__name__)

# How long a failed download of a model that has a stand-by is not tried again. A policy seldom changes; a network does.
REFUSAL_LASTS_S = 7 * 24 * 3600
OUTAGE_LASTS_S = 3600


class ModelStore:
    """Looks in the user's folder (`CASTLIST_MODELS`), then in the cache (`CASTLIST_CACHE`), and only then downloads."""

    def __init__(self, folder: Path | None = None, cache: Path | None = None) -> None:
        chosen = folder or os.environ.get("CASTLIST_MODELS")
        self.folder = Path(chosen).expanduser().resolve() if chosen else None
        if self.folder and not self.folder.is_dir():
            raise InputError(f"The models folder {chosen} does not exist. Check --models and CASTLIST_MODELS.")
        self.cache = Path(cache).resolve() if cache else cache_folder()
        self._announced: set[str] = set()

    def find(self, file: ModelFile) -> Path | None:
        """A sound copy of the file on this machine, if there is one. The user's own need not be the pinned one."""
        if self.folder and (own := self.folder / file.name).is_file():
            if file.is_pickle and self.digest(own) != file.sha256:
                raise ModelError(f"{own} is a pickle and not the published one, so it is not loaded. Remove it.")
            return own
        cached = self._cached(file)
        return cached if cached.is_file() and file.sha256 in (None, self.digest(cached)) else None

    def path(self, file: ModelFile) -> Path:
        """The file, downloaded first if need be."""
        if found := self.find(file):
            return found
        with self._lock():
            if found := self.find(file):
                return found
            log.info("Downloading %s from %s", file.name, file.source)
            target = self._cached(file)
            try:
                file.fetch(target, self.cache / "downloads")
            except DownloadError as error:
                write_whole(self._failure(file), f"{int(error.refused)}{error}".encode())
                raise
            if file.sha256 not in (None, self.digest(target)):
                target.unlink()
                raise DownloadError(f"{file.name} from {file.source} does not match its checksum", refused=False)
            self._failure(file).unlink(missing_ok=True)
            return target

    def recent_failure(self, file: ModelFile) -> str | None:
        """Why the file could not be downloaded, if that was too recently to try again."""
        note = self._failure(file)
        if not note.is_file() or self.find(file):
            return None
        text = note.read_text(encoding="utf-8")
        lasts_s = REFUSAL_LASTS_S if text.startswith("1") else OUTAGE_LASTS_S
        return text[1:] if time.time() - note.stat().st_mtime < lasts_s else None

    def forget_failures(self) -> None:
        shutil.rmtree(self.cache / "failures", ignore_errors=True)

    def copy_to(self, folder: Path, files: Sequence[ModelFile]) -> None:
        """Make `folder` one that a store with no network can use."""
        for file in files:
            source, target = self.path(file), folder / file.name
            if not target.is_file() or self.digest(target) != self.digest(source):
                with replacing(target) as draft:
                    shutil.copyfile(source, draft)

    def identity(self, files: Sequence[ModelFile]) -> str:
        """A short hash of the files' actual content."""
        return _hash("".join(self.digest(self.path(file)) for file in files))[:12]

    def converted(self, name: str, files: Sequence[ModelFile], convert: Callable[[list[Path], Path], None]) -> Path:
        """The file or folder that `convert(paths, target)` makes from the files: made once, and again if damaged.

        `name` must change whenever the conversion does.
        """
        target = self.cache / "converted" / f"{self.identity(files)}-{name}"
        seal = target.with_name(f"{target.name}.sha256")

        def contents() -> bytes:
            paths = sorted(target.iterdir()) if target.is_dir() else [target]
            return "".join(self.digest(path) for path in paths).encode()

        def is_sound() -> bool:
            return seal.is_file() and target.exists() and seal.read_bytes() == contents()

        if not is_sound():
            paths = [self.path(file) for file in files]
            with self._lock():
                if not is_sound():
                    sweep_drafts(target.parent)
                    if files[0].name not in self._announced:  # a file is converted, and then checked
                        log.info("Preparing %s", files[0].name)
                        self._announced.add(files[0].name)
                    with replacing(target) as draft:
                        convert(paths, draft)
                    write_whole(seal, contents())
        return target

    def digest(self, path: Path) -> str:
        return file_digest(self.cache, path)

    def _cached(self, file: ModelFile) -> Path:
        return self.cache / "models" / file.name

    def _failure(self, file: ModelFile) -> Path:
        return self.cache / "failures" / _hash(f"{file.name} {file.source}")

    def _lock(self) -> FileLock:
        self.cache.mkdir(parents=True, exist_ok=True)
        return FileLock(self.cache / "lock")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

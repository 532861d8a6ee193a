"""Every file that castlist keeps in an output folder. No other module makes up a path in one."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
from filelock import FileLock

from ..formats.packed import load_packed, save_packed
from ..formats.result_file import PRIVATE, REPORT_DATA, RESULT_FILE, read_result, require_replaceable, stated_id
from ..fusion.revision import Biometrics, Draft, is_revised
from ..records import InputError, Result
from ..records.files import CLOSED_FOLDER, key_of, remove, stamp_of, sweep_drafts, write_whole

_PORTRAIT = re.compile(r"(voice|face|person)(-\d+)+\.jpg")


class Folder:
    """The files that all videos share."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.corrections = out / "corrections.csv"
        self.sample = out / "sample.csv"
        self.tables = {name: out / f"{name}.csv" for name in ("people", "shots", "turns")}
        self.page = out / "index.html"
        self.page_lists = out / REPORT_DATA / "catalogue.js"
        self.page_summaries = out / REPORT_DATA / "summaries.msgpack"

        self.private = private = out / PRIVATE
        self.register = private / "videos.json"
        self.options = private / "options.json"
        self.forgotten = private / "forgotten.json"
        self.forgotten_keys = private / "forgotten"
        """The list as castlist 0.1 wrote it."""
        self.written = private / "written.json"
        """How the tables and the page were when they were written."""
        self.applied_corrections = private / "applied-corrections.csv"
        self.earlier_corrections = private / "earlier-corrections"
        self.index = private / "index.sqlite"
        self.sampled = private / "sampled.json"
        """The videos that the sample was drawn from."""
        self.runs = private / "runs"
        """What each run was given, and what failed in it."""
        self.stages = private / "stages"
        self.provenances = private / "provenance"
        self.own_results = private / "own"
        self.biometrics = private / "traits"

    def exists(self) -> bool:
        return self.private.is_dir()

    def reserved_names(self) -> list[str]:
        """No video's folder can have one of these."""
        files = self.corrections, self.sample, *self.tables.values(), self.page
        return [PRIVATE, REPORT_DATA, RESULT_FILE, *(file.name for file in files)]

    def make(self) -> None:
        try:
            self.private.mkdir(CLOSED_FOLDER, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"The output folder {self.out} cannot be made: {error.strerror}. Choose another."
            ) from error
        with suppress(OSError):  # some file systems have no modes
            self.private.chmod(CLOSED_FOLDER)

    def remove_index(self) -> None:
        for file in self.private.glob(f"{self.index.name}*"):  # with its journal
            file.unlink(missing_ok=True)

    def sweep_drafts(self, videos: Collection[str]) -> None:
        """Remove what killed processes left half written, of the shared files and of these videos'."""
        own = [VideoFiles(self.out, video) for video in videos]
        shared = self.out, self.page_lists.parent, self.private, *self.private.glob("*/"), *self.stages.glob("*/")
        for folder in (*shared, *(files.folder for files in own), *(files.portraits for files in own)):
            sweep_drafts(folder)

    def keep_only(self, videos: Collection[str], fingerprints: Collection[str]) -> None:
        """Remove the own results, the vectors and the stages of all other videos and recordings."""
        keys = {*map(key_of, videos), *fingerprints}
        for folder in (self.own_results, self.biometrics, self.stages):
            for path in folder.glob("*"):
                if path.name not in keys:
                    remove(path)


folder_at = lru_cache(Folder)
"""For what is done for each video, since working out a folder's paths takes longer than looking at a file."""


def locked(out: Path) -> FileLock:
    """Held while a file that all videos share is rewritten. A thread that holds it can take it again."""
    Folder(out).make()
    return FileLock(Folder(out.resolve()).private / "lock", is_singleton=True)


@dataclass(frozen=True)
class VideoFiles:
    """The files of one video, its recording's stages aside.

    Its own result is what fusion concluded from it alone. That is kept apart only once it has been revised.
    """

    out: Path
    video: str

    @cached_property
    def folder(self) -> Path:
        return self.out / self.video

    @property
    def result_file(self) -> Path:
        return self.folder / RESULT_FILE

    @property
    def page_data(self) -> Path:
        return self.folder / "report.js"

    @property
    def stills(self) -> Path:
        return self.folder / "stills.js"

    @property
    def poster(self) -> Path:
        return self.folder / "poster.webp"

    @property
    def portraits(self) -> Path:
        return self.folder / "faces"

    @property
    def provenance(self) -> Path:
        return folder_at(self.out).provenances / f"{key_of(self.video)}.json"

    @property
    def own_file(self) -> Path:
        return folder_at(self.out).own_results / key_of(self.video)

    @property
    def biometrics_file(self) -> Path:
        return folder_at(self.out).biometrics / key_of(self.video)

    def is_vacant(self) -> bool:
        """Whether a video could be saved here without touching a file of the user's, or another output folder."""
        steps = [self.out / step for step in (self.video, *Path(self.video).parents[:-1])]
        if any(os.path.lexists(path) and not path.is_dir() for path in (*steps, self.portraits)):
            return False
        if any(step.is_symlink() or (step / PRIVATE).exists() or (step / REPORT_DATA).exists() for step in steps):
            return False
        files = self.result_file, self.page_data, self.stills, self.poster, *self._named_like_portraits()
        return not any(map(os.path.lexists, files))

    def stamp(self) -> str:
        """Changes when the result, or what a revision starts from, does."""
        files = self.result_file, self.own_file, self.biometrics_file
        return ", ".join(stamp_of(file) if file.exists() else "" for file in files)

    def result(self) -> Result:
        """Under the folder's name, which is not the id in the file if the user has renamed the folder."""
        return replace(read_result(self.result_file), video=self.video)

    def own_result(self, shown: Result) -> Result:
        """The own result behind the one in `result.json`."""
        own = load_packed(self.own_file, Result) if is_revised(shown) else None
        return own if own and layout_of(own) == layout_of(shown) else shown

    def draft(self, shown: Result) -> tuple[Draft, Biometrics]:
        """What a revision starts from."""
        own = self.own_result(shown)
        return Draft(own), self.biometrics(own)

    def biometrics(self, result: Result) -> Biometrics:
        """Empty for a result that came with none, such as one fused from other tools' cues."""
        saved = load_packed(self.biometrics_file, Biometrics)
        return saved if saved and saved.layout == layout_of(result) else Biometrics()

    def save(self, own: Result, shown: Result, biometrics: Biometrics, *, is_new: bool = False) -> None:
        """Unless the result `is_new`, a renamed folder's file keeps its id, by which a copy is known."""
        folder, out = self.folder.resolve(), self.out.resolve()
        if not folder.is_relative_to(out) or folder == out:
            raise InputError(f"The video id {self.video!r} would lead out of the output folder. Rename that video.")
        require_replaceable(self.result_file)
        if is_revised(shown):
            save_packed(self.own_file, own)
        self._save_biometrics(biometrics, shown)
        video = self.video if is_new else stated_id(self.result_file) or self.video
        write_whole(self.result_file, msgspec.json.encode(replace(shown, video=video)) + b"\n")
        if not is_revised(shown):
            self.own_file.unlink(missing_ok=True)

    def remove_portraits(self, people: Collection[str]) -> None:
        for path in self._portraits():
            if path.stem in people:
                path.unlink()

    def remove(self) -> None:
        """All but its provenance, which keeps its id from other recordings, and what the user has put there."""
        shown = self.result_file, self.page_data, self.stills, self.poster, *self._portraits()
        for path in (*shown, self.own_file, self.biometrics_file):
            path.unlink(missing_ok=True)

    def _save_biometrics(self, biometrics: Biometrics, shown: Result) -> None:
        """In this order, every portrait on disk is among the saved ones, wherever the work is interrupted."""
        ours = self._portraits()
        wanted = biometrics.portraits_by_person(shown) if biometrics.layout else _of_people(ours, shown)
        for path, portrait in ours.items():
            if wanted.get(path.stem) != portrait:
                path.unlink()
        if biometrics.layout:
            save_packed(self.biometrics_file, biometrics)
        else:
            self.biometrics_file.unlink(missing_ok=True)
        for person, portrait in wanted.items():
            if not (path := self.portraits / f"{person}.jpg").exists():
                write_whole(path, portrait)

    def _portraits(self) -> dict[Path, bytes]:
        """Those that castlist wrote. In a folder that came without its private files, only their names tell."""
        found = {path: path.read_bytes() for path in self._named_like_portraits()}
        saved = load_packed(self.biometrics_file, Biometrics) if found else None
        return {path: portrait for path, portrait in found.items() if not saved or portrait in saved.portraits}

    def _named_like_portraits(self) -> Iterator[Path]:
        return (path for path in self.portraits.glob("*.jpg") if _PORTRAIT.fullmatch(path.name))


def _of_people(portraits: Mapping[Path, bytes], result: Result) -> dict[str, bytes]:
    seen = {face.person for face in result.faces}
    return {path.stem: portrait for path, portrait in portraits.items() if path.stem in seen}


def layout_of(result: Result) -> str:
    """Stands for a result's turns and tracks, which no revision changes."""
    sides = result.turns, result.faces
    return key_of([[(float(part.span.start), float(part.span.end)) for part in side] for side in sides])

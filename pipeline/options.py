"""What a user can choose for a run, and what an output folder remembers of it."""

import json
import logging
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from ..archive.folder import Folder, VideoFiles
from ..formats.result_file import result_stamps
from ..models.store.selection import ModelSet
from ..records import InputError
from ..records.files import AnyPath, write_whole
from .choices import EMBEDDED, Ablation, Coverage, Ocr, Remembered, Stage, Strategy

log = logging.getLogger(__name__)

_REMEMBERED = tuple(option.replace("-", "_") for option in get_args(Remembered))
_PATHS = "names", "gallery", "role_model", "models", "turns", "words"
_IN_SETTINGS = {"name_list": "names", "gallery_folder": "gallery", "turns_file": "turns", "words_file": "words"}
_OTHER_NAMES = {"ocr": "text", "captions": "text", "speakers": "voices", "turns": "voices", "asr": "words"}
"""For the stages."""


@dataclass(frozen=True, slots=True)
class Options:
    """The options of `castlist run`, under the same names."""

    device: str = "auto"
    language: str | None = None
    names: AnyPath | None = None
    gallery: AnyPath | None = None
    isolated: bool = False
    role_model: AnyPath | None = None
    models: AnyPath | None = None
    model_set: ModelSet = "auto"
    whisper: str | None = None
    transcript: Coverage = "full"
    ocr: Ocr = "pp-ocr"
    audio_track: int | None = None
    workers: int | None = None
    ray: str | None = None
    turns: AnyPath | None = None
    words: AnyPath | None = None
    only: Collection[str] = ()
    strategy: Strategy = "clustering"
    without: Collection[str] = ()

    def __post_init__(self) -> None:
        for name, allowed in (
            ("model_set", get_args(ModelSet)),
            ("ocr", get_args(Ocr)),
            ("transcript", get_args(Coverage)),
            ("strategy", get_args(Strategy)),
        ):
            if getattr(self, name) not in allowed:
                raise InputError(f"{name} is {getattr(self, name)!r}; it can be {', '.join(allowed)}.")
        object.__setattr__(self, "only", _listed("only", self.only, get_args(Stage)))
        object.__setattr__(self, "without", _listed("without", self.without, get_args(Ablation)))
        for name in ("audio_track", "workers"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InputError(f"{name} counts from 1.")
        if self.ocr == "tesseract" and not self.language:
            raise InputError(
                "Tesseract must be told the language of the captions: add --language, such as --language ru."
            )
        if self.language:
            object.__setattr__(self, "language", self.language.strip().lower().replace("_", "-").partition("-")[0])

    @property
    def has_words(self) -> bool:
        """Whether files give the words, so that no recogniser is needed."""
        return bool(self.words) and self.words != EMBEDDED


def _listed(option: str, given: Collection[str], allowed: tuple[str, ...]) -> tuple[str, ...]:
    """From `a,b` or from several such."""
    words = (given if isinstance(given, str) else ",".join(given)).lower().replace("_", "-").replace(",", " ").split()
    if unknown := [word for word in words if _OTHER_NAMES.get(word, word) not in allowed]:
        raise InputError(f"--{option} {unknown[0]}: it can be {', '.join(allowed)}.")
    return tuple(sorted({_OTHER_NAMES.get(word, word) for word in words}))


def options_for(out: Path, given: Mapping[str, Any]) -> Options:
    """Those that are given, and for the rest, what the folder's last run used. None stands for the default."""
    folder, defaults = Folder(out), asdict(Options())
    try:
        saved = json.loads(folder.options.read_bytes())
    except (OSError, ValueError):
        saved = _of_last_result(out)
    kept = {
        name: saved[name] for name in _REMEMBERED if name not in given and saved.get(name) not in (None, defaults[name])
    }
    # Each path is saved whole, and as one from the folder, in case both have moved.
    for name in [name for name in _PATHS if isinstance(kept.get(name), list)]:
        places = [(out.resolve() / path).resolve() for path in kept[name]]
        kept[name] = next((place for place in reversed(places) if place.exists()), places[0])
        if name == "models" and not kept[name].exists():
            del kept[name]
        elif name != "gallery" and not kept[name].exists():
            flag = name.replace("_", "-")
            raise InputError(
                f"{out} was last run with --{flag} {kept[name]}, which has gone. Give it again, or --unset {flag}."
            )
    if kept:
        flags = (f"--{name.replace('_', '-')} {value}".removesuffix(" True") for name, value in kept.items())
        log.info("As before in %s: %s. --unset takes an option back.", out, " ".join(flags))
    if (
        (gallery := given.get("gallery"))
        and not Path(gallery).is_dir()
        and not _is_among(gallery, saved.get("gallery"))
    ):
        raise InputError(f"The gallery {gallery} is not a folder; make one with `castlist enroll`.")
    options = Options(**kept | {name: value for name, value in given.items() if value is not None})
    if options.names and _is_among(options.names, list(folder.tables.values())):
        raise InputError(
            f"The name list {options.names} would be written over. Choose another output folder, or rename it."
        )
    return options


def remember(out: Path, options: Options) -> None:
    saved = {name: getattr(options, name) for name in _REMEMBERED}
    saved["without"] = ",".join(options.without) or None
    for name in (name for name in _PATHS if saved[name] and (name != "words" or options.has_words)):
        saved[name] = [str(path := Path(saved[name]).resolve())]
        with suppress(ValueError):  # on Windows no relative path leads to another drive
            saved[name].append(os.path.relpath(path, out.resolve()))
    write_whole(Folder(out).options, json.dumps(saved, indent=2).encode(), closed=True)


def _is_among(path: AnyPath, places: list[AnyPath] | None) -> bool:
    return Path(path).resolve() in (Path(place).resolve() for place in places or ())


def _of_last_result(out: Path) -> dict[str, Any]:
    """For a folder that has no record of its options."""
    stamps = result_stamps(out) if out.is_dir() else {}
    for video in sorted(stamps, key=lambda video: -int(stamps[video].split()[1])):
        with suppress(InputError):
            settings = VideoFiles(out, video).result().settings
            paths = {name: [settings[key]] if settings.get(key) else None for key, name in _IN_SETTINGS.items()}
            return settings | paths
    return {}

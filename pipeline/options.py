"""What a user can choose for a run, and what an output folder remembers of it."""

import json
import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from ..archive.folder import Folder, VideoFiles
from ..formats.result_file import result_stamps
from ..models.store.selection import ModelSet
from ..records import InputError
from ..records.files import AnyPath, write_whole
from .choices import Coverage, Ocr, Remembered

log = logging.getLogger(__name__)

_REMEMBERED = tuple(option.replace("-", "_") for option in get_args(Remembered))
_PATHS = "names", "gallery", "role_model", "models"
_IN_SETTINGS = {"name_list": "names", "gallery_folder": "gallery"}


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

    def __post_init__(self) -> None:
        for name, allowed in (
            ("model_set", get_args(ModelSet)),
            ("ocr", get_args(Ocr)),
            ("transcript", get_args(Coverage)),
        ):
            if getattr(self, name) not in allowed:
                raise InputError(f"{name} is {getattr(self, name)!r}; it can be {', '.join(allowed)}.")
        for name in ("audio_track", "workers"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InputError(f"{name} counts from 1.")
        if self.ocr == "tesseract" and not self.language:
            raise InputError(
                "Tesseract must be told the language of the captions: add --language, such as --language ru."
            )
        if self.language:
            object.__setattr__(self, "language", self.language.strip().lower().replace("_", "-").partition("-")[0])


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
    for name in kept.keys() & _PATHS:  # each as an absolute path, and as one from the folder, in case both have moved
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
    for name in (name for name in _PATHS if saved[name]):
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

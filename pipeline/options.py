"""What a user can choose for a run."""

from dataclasses import dataclass
from os import PathLike
from typing import Literal, get_args

from ..models.store.selection import ModelSet
from ..records import InputError

AnyPath = str | PathLike[str]
Coverage = Literal["full", "needed"]
Ocr = Literal["pp-ocr", "tesseract"]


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

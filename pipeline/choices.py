"""The options that take one of a few words. The command line reads them too, so this imports nothing."""

from typing import Literal

Coverage = Literal["full", "needed"]
Ocr = Literal["pp-ocr", "tesseract"]
Remembered = Literal[
    "language",
    "names",
    "gallery",
    "isolated",
    "role-model",
    "models",
    "model-set",
    "whisper",
    "transcript",
    "ocr",
    "audio-track",
]
"""The options that decide what a result says, as the command line spells them."""

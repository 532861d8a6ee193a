"""The options that take one of a few words. The command line reads them too, so this imports nothing."""

from typing import Literal

Coverage = Literal["full", "needed"]
Ocr = Literal["pp-ocr", "tesseract"]
Stage = Literal["shots", "faces", "text", "voices", "words"]
Strategy = Literal["direct", "one-to-one", "tf-idf", "clustering"]
Ablation = Literal["spoken-names", "subtitles", "learnt-fusion"]
EMBEDDED = "embedded"
"""As `--words`: the recording's own subtitles."""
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
    "turns",
    "words",
    "strategy",
    "without",
]
"""The options that decide what a result says, as the command line spells them."""

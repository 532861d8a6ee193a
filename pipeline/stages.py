"""The slow stages: what each saves, and what its result depends on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..records import Scenes, Shot
from ..records.files import key_of
from .decoding.media import Decoding
from .options import Options
from .speakers.diarization import Voices
from .speakers.vad import Speech

Lane = Literal["pictures", "sound"]
LANES: dict[Lane, tuple[str, ...]] = {"sound": ("voices", "words"), "pictures": ("shots", "faces", "text", "stills")}
"""The stages that share one decoding of a stream. The two lanes do not wait for each other."""

# A stage's number goes up when the same input would give another result, and only then: its work is all done again.
_VERSIONS = {"shots": 3, "faces": 2, "text": 1, "stills": 1, "voices": 4, "words": 3}


@dataclass(frozen=True, slots=True)
class ShotsStage:
    decoding: Decoding
    shots: tuple[Shot, ...]
    scenes: Scenes


@dataclass(frozen=True, slots=True)
class VoicesStage:
    decoding: Decoding
    speech: Speech
    voices: Voices


def stage_keys(models: Mapping[str, str], options: Options) -> dict[str, str]:
    """Each stage's key. Name lists, corrections and galleries never enter one."""
    keys: dict[str, str] = {}

    def add(stage: str, *dependencies: object) -> None:
        keys[stage] = f"{stage}-{key_of(_VERSIONS[stage], *dependencies)}"

    add("shots")
    add("faces", keys["shots"], models["face detection"], models["face embedding"], models["lips"])
    second_reading = models.get("text reading")
    add("text", keys["shots"], models["text"], second_reading and (second_reading, options.ocr))
    add("stills", keys["text"])
    add("voices", options.audio_track, models["voice activity"], models["voice embedding"])
    add("words", keys["voices"], options.language, options.transcript, models["transcript"])
    return keys

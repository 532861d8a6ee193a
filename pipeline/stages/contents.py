"""What the stages save that find more than one thing."""

from dataclasses import dataclass

from ...records import Shot
from ..decoding.media import Decoding
from ..speakers.diarization import Voices
from ..speakers.vad import Speech


@dataclass(frozen=True, slots=True)
class ShotsStage:
    decoding: Decoding
    shots: tuple[Shot, ...]


@dataclass(frozen=True, slots=True)
class VoicesStage:
    decoding: Decoding
    speech: Speech
    voices: Voices

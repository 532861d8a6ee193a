"""How each turn sounds and looks. This stage runs only for a role model that was trained on video, or to train one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..archive.register import fingerprint_of
from ..archive.stages import StageCache
from ..models.roles.audio import sound_features
from ..models.roles.image import LONG_SIDE, PICTURE_FEATURES, PictureNetwork
from ..models.runtime.device import Device
from ..models.store.model_store import ModelStore
from ..records import Cues, Floats, InputError, Span
from ..records.files import key_of
from ..records.roles import TurnMedia
from .decoding.media import Media
from .decoding.pictures import read_frames
from .decoding.sound import decoded_sound

VERSION = 1
MAX_SOUND_S = 20.0
"""Of a longer turn, this much around the middle is heard: manner and surroundings hardly change within a turn."""


class TurnDescriber:
    """Loads the image network only when a video is not yet described."""

    def __init__(self, store: ModelStore, device: Device) -> None:
        self._store, self._device = store, device

    @cached_property
    def _network(self) -> PictureNetwork:
        return PictureNetwork(self._store, self._device)

    def added_to(self, cues: Cues, out: Path, audio_track: int | None = None) -> Cues:
        """The cues with their `turn_media`, which is saved in the output folder beside the other stages."""
        if not cues.recording or not cues.turns:
            return cues
        spans, path = [turn.span for turn in cues.turns], Path(cues.recording.path)
        cache, key = StageCache(out, cues.recording.fingerprint), f"turn-media-{key_of(VERSION, spans, audio_track)}"
        if not (media := cache.load(key, TurnMedia)):
            if not path.is_file() or fingerprint_of(path) != cues.recording.fingerprint:
                raise InputError(f"{cues.video} is no longer at {path}; run castlist on it where it is now")
            media = TurnMedia(_sounds(path, spans, audio_track), self._pictures(path, spans))
            cache.save(key, media)
        return replace(cues, turn_media=media)

    def _pictures(self, path: Path, spans: Sequence[Span]) -> Floats:
        pictures = np.full((len(spans), PICTURE_FEATURES), np.nan, np.float32)
        waiting = sorted(range(len(spans)), key=lambda turn: -spans[turn].middle)
        for frame in read_frames(path):
            while waiting and spans[waiting[-1]].middle < frame.time + frame.duration:
                pictures[waiting.pop()] = self._network.embed(frame.image(LONG_SIDE))
            if not waiting:
                break
        return pictures


def _sounds(path: Path, spans: Sequence[Span], audio_track: int | None) -> Floats:
    heard = (Span(max(s.start, s.middle - MAX_SOUND_S / 2), min(s.end, s.middle + MAX_SOUND_S / 2)) for s in spans)
    with Media(path, audio_track) as media, decoded_sound(media) as sound:
        return np.array([sound_features(sound.samples(span)) for span in heard])

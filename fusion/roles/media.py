"""What the sound and picture branches read. Only a model that was trained on a user's own videos has them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...models.roles.embedding_fusion import Examples
from ...records import Cues, Embeddings, Floats, Span
from ...records.geometry import SpanIndex
from .script import speech_of_turns

VOICE_FEATURES = 256
"""Room for either voice model's embedding."""
_INSTANT_S = 1e-3


def voice_model_of(cues: Cues) -> str:
    return cues.voices.model if isinstance(cues.voices, Embeddings) else ""


def _voices(cues: Cues, voice_model: str) -> Floats:
    """Another model's vectors mean nothing to the branch, so they count as missing."""
    voices = np.full((len(cues.turns), VOICE_FEATURES), np.nan, np.float32)
    if isinstance(cues.voices, Embeddings) and cues.voices.model == voice_model:
        vectors = cues.voices.vectors[:, :VOICE_FEATURES]
        voices[:, : vectors.shape[1]] = vectors
    return voices


def _faces(cues: Cues, speakers: Sequence[str]) -> Floats:
    """On each turn's middle frame: how many faces, how large, and two signs that the speaker is one of them.

    The signs are moving lips, and a face that comes and goes with this voice throughout the video.
    """
    index = SpanIndex([track.span for track in cues.tracks])
    shown = [index.overlapping(Span(turn.span.middle, turn.span.middle + _INSTANT_S)) for turn in cues.turns]
    clusters = [{face for track in tracks if (face := cues.tracks[track].face)} for tracks in shown]
    together = Counter((speaker, face) for speaker, faces in zip(speakers, clusters, strict=True) for face in faces)
    spoken, seen = Counter(speakers), Counter(face for faces in clusters for face in faces)
    lips = {(pair.turn, pair.track): pair.probability for pair in cues.speaking_faces}
    rows = [
        (
            np.log1p(len(tracks)),
            len(tracks) == 1,
            max((box.height for track in tracks if (box := cues.tracks[track].box)), default=0),
            max((lips.get((turn, track), 0.5) for track in tracks), default=0),
            max((2 * together[speaker, face] / (spoken[speaker] + seen[face]) for face in faces), default=0),
        )
        for turn, (speaker, tracks, faces) in enumerate(zip(speakers, shown, clusters, strict=True))
    ]
    return np.array(rows, np.float32)


def media_examples(cues: Cues, speakers: Sequence[str], voice_model: str) -> Examples:
    """An example for each speech: the mean of its turns, by duration. Nothing where the turns were not described."""
    if not cues.turn_media:
        return {}
    firsts = np.unique(speech_of_turns(speakers), return_index=True)[1]
    durations = np.array([turn.span.duration + _INSTANT_S for turn in cues.turns], np.float32)[:, None]

    def per_speech(own: Floats, more: Floats) -> Floats:
        rows = np.hstack([own, np.where(np.isnan(own[:, :1]), np.nan, more)], dtype=np.float32)
        sums, seconds = (np.add.reduceat(each * durations, firsts) for each in (np.nan_to_num(rows), ~np.isnan(rows)))
        return np.divide(sums, np.where(seconds, seconds, np.nan), dtype=np.float32)

    return {
        "sound": per_speech(cues.turn_media.sounds, _voices(cues, voice_model)),
        "picture": per_speech(cues.turn_media.pictures, _faces(cues, speakers)),
    }

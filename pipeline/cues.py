"""Puts a video's saved stages together as `Cues`. Everything here is fast, and needs no video."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..archive.provenance import Provenance
from ..archive.stages import StageCache
from ..models.mentions.tagger import NameTagger, find_mentions
from ..models.ocr.caption_model import CaptionModel
from ..models.toolkit import GEOMETRIES, name_in
from ..records import Cues, InputError
from ..records.captions import TextLine
from .asr.transcription import Transcript
from .faces.active_speaker import find_speaking_faces
from .faces.clustering import cluster_faces
from .faces.tracking import FollowedFace
from .ocr import find_captions
from .stages import ShotsStage, VoicesStage

Content = TypeVar("Content")


def load_stage(out: Path, provenance: Provenance, stage: str, kind: type[Content]) -> Content:
    content = StageCache(out, provenance.recording.fingerprint).load(provenance.stages[stage], kind)
    if content is None:
        raise InputError(f"The saved {stage} of {provenance.video} are missing; run castlist on that video again")
    return content


def load_cues(out: Path, provenance: Provenance) -> Cues:
    seen, heard = load_stage(out, provenance, "shots", ShotsStage), load_stage(out, provenance, "voices", VoicesStage)
    followed = load_stage(out, provenance, "faces", tuple[FollowedFace, ...])
    lines = load_stage(out, provenance, "text", tuple[TextLine, ...])
    transcript = load_stage(out, provenance, "words", Transcript)
    if not (duration_s := max(seen.decoding.duration_s, heard.decoding.duration_s)):
        raise InputError("none of its pictures or sound could be decoded")
    face_model, voice_model = provenance.models["face embedding"], provenance.models["voice embedding"]
    tracks, faces = cluster_faces(followed, face_model, GEOMETRIES[name_in(face_model)].calibration)
    turns = heard.voices.turns
    caption_model, tagger = _text_models()
    return Cues(
        video=provenance.video,
        duration_s=duration_s,
        shots=seen.shots,
        scenes=seen.scenes,
        tracks=tracks,
        faces=faces,
        captions=find_captions(lines, seen.shots, tracks, duration_s, caption_model),
        turns=turns,
        voices=heard.voices.embeddings(voice_model) if turns else None,
        speaking_faces=find_speaking_faces(followed, turns, heard.speech),
        words=transcript.words,
        language=transcript.language,
        mentions=find_mentions(transcript.words, tagger),
        recording=replace(
            provenance.recording,
            has_picture=seen.decoding.duration_s > 0,
            has_sound=heard.decoding.duration_s > 0,
            damage=tuple(sorted({*seen.decoding.damage, *heard.decoding.damage})),
            unread_s=seen.decoding.unread_s,
            timecode=seen.decoding.timecode,
            frame_rate=seen.decoding.frame_rate,
            audio_track=heard.decoding.audio_track,
        ),
        models=provenance.models,
    )


@cache
def _text_models() -> tuple[CaptionModel, NameTagger]:
    return CaptionModel.load(), NameTagger.load()

"""Puts a video's saved stages together as `Cues`. Everything here is fast, and needs no video."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from ..archive import load
from ..archive.provenance import Provenance, load_provenance
from ..archive.stages import StageCache
from ..formats.annotations.subtitles import Subtitle
from ..formats.exports.cues import write_cues
from ..models.ocr.caption_model import caption_model
from ..models.toolkit import GEOMETRIES, name_in
from ..records import Cues, InputError, Mention, Word, tidy_name
from ..records.captions import TextLine
from ..records.files import AnyPath, key_of
from .asr.transcription import Transcript
from .faces.active_speaker import find_speaking_faces
from .faces.clustering import cluster_faces
from .faces.tracking import FollowedFace
from .imports.truecasing import truecased
from .ocr import judge_lines
from .speakers.given_turns import require_within
from .stages.code import code_digest
from .stages.contents import ShotsStage, VoicesStage
from .subtitles.evidence import aligned_subtitles, with_labels, with_spellings, words_of

log = logging.getLogger(__name__)

Content = TypeVar("Content")

SUBTITLES = "subtitles"
"""As the model of the transcript, where they took its place."""


def saved_cues(out: AnyPath) -> dict[str, Cues]:
    """All that was observed in each video of an output folder. One whose stages have gone is left out."""
    return {cues.video: cues for cues in _each_saved(Path(out), load(out))}


def export_cues(out: Path, videos: Iterable[str], folder: Path) -> list[Path]:
    """Writes the files that `castlist fuse` reads."""
    if not (first := next(saved := _each_saved(out, videos), None)):
        raise InputError(f"{out} has no saved cues; give the whole output folder of a `castlist run`")
    return write_cues(chain([first], saved), folder)


def _each_saved(out: Path, videos: Iterable[str]) -> Iterator[Cues]:
    for video in videos:
        if provenance := load_provenance(out, video):
            try:
                yield load_cues(out, provenance)
            except InputError as error:
                log.warning("Left out: %s", error)


def load_stage(out: Path, provenance: Provenance, stage: str, kind: type[Content]) -> Content | None:
    """None for a stage that the run left out."""
    if stage not in provenance.stages:
        return None
    content = StageCache(out, provenance.recording.fingerprint).load(provenance.stages[stage], kind)
    if content is None:
        raise InputError(f"The saved {stage} of {provenance.video} are missing; run castlist on that video again")
    return content


def load_cues(out: Path, provenance: Provenance, use_subtitles: bool = True) -> Cues:
    seen, heard = load_stage(out, provenance, "shots", ShotsStage), load_stage(out, provenance, "voices", VoicesStage)
    followed = load_stage(out, provenance, "faces", tuple[FollowedFace, ...]) or ()
    cues = _bare_cues(provenance, seen, heard)
    if followed:
        model = provenance.models["face embedding"]
        tracks, faces = cluster_faces(followed, model, GEOMETRIES[name_in(model)].calibration)
        cues = replace(cues, tracks=tracks, faces=faces)
    if seen:
        lines = load_stage(out, provenance, "text", tuple[TextLine, ...]) or ()
        captions, verdicts = judge_lines(lines, seen.shots, cues.tracks, cues.duration_s, caption_model())
        cues = replace(cues, shots=seen.shots, captions=captions, verdicts=verdicts)
    if heard and (turns := heard.voices.turns):
        voices = heard.voices.embeddings(provenance.models["voice embedding"])
        cues = replace(
            cues, turns=turns, voices=voices, speaking_faces=find_speaking_faces(followed, turns, heard.speech)
        )
    return _with_words(cues, out, provenance, heard, use_subtitles) if heard else cues


def _bare_cues(provenance: Provenance, seen: ShotsStage | None, heard: VoicesStage | None) -> Cues:
    """A stream that the run left out counts as one that the file lacks, so that no table gives 0 s for it."""
    decodings = [stage.decoding for stage in (seen, heard) if stage]
    if not (duration_s := max(decoding.duration_s for decoding in decodings)):
        raise InputError("none of its pictures or sound could be decoded" + " for --only" * (len(decodings) == 1))
    recording = replace(
        provenance.recording,
        has_picture=bool(seen and seen.decoding.duration_s),
        has_sound=bool(heard and heard.decoding.duration_s),
        damage=tuple(sorted({cause for decoding in decodings for cause in decoding.damage})),
        unread_s=decodings[0].unread_s,
        timecode=decodings[0].timecode,
        frame_rate=decodings[0].frame_rate,
        audio_track=decodings[-1].audio_track,
    )
    return Cues(provenance.video, duration_s, recording=recording, models=provenance.models)


def _with_words(cues: Cues, out: Path, provenance: Provenance, heard: VoicesStage, use_subtitles: bool) -> Cues:
    """Subtitles take the place of an empty transcript, and otherwise correct its names."""
    if not (transcript := load_stage(out, provenance, "words", Transcript)):
        return cues
    require_within(cues.duration_s, [word.span for word in transcript.words], "words")
    cues = replace(cues, words=transcript.words, language=transcript.language)
    shown = ()
    if (use_subtitles or not cues.words) and (subtitles := load_stage(out, provenance, "subtitles", list[Subtitle])):
        aligned = aligned_subtitles(cues, subtitles, heard.speech, caption_model().sense)
        shown = truecased(words_of(aligned))
        if use_subtitles:
            cues = with_labels(cues, aligned, caption_model().sense)
    if shown and not cues.words:
        cues, shown = replace(cues, words=shown, models=cues.models | {"transcript": SUBTITLES}), ()
    stages, words = StageCache(out, provenance.recording.fingerprint), truecased(cues.words)
    cues = replace(cues, words=words, mentions=_mentions(words, stages))
    return with_spellings(cues, shown, _mentions(shown, stages)) if shown else cues


def names_among(words: tuple[Word, ...]) -> tuple[Mention, ...]:
    from ..models.mentions.tagger import find_mentions, name_tagger  # torch, which a finished folder does without

    mentions = find_mentions(words, name_tagger())
    return tuple(replace(one, name=tidy_name(one.name)) if one.name.islower() else one for one in mentions)


def _mentions(words: tuple[Word, ...], stages: StageCache) -> tuple[Mention, ...]:
    """Saved, since the tagger takes seconds for an hour of speech."""
    if not words:
        return ()
    key = f"mentions-{key_of(words, code_digest())}"
    if (mentions := stages.load(key, tuple[Mention, ...])) is None:
        mentions = names_among(words)
        with suppress(OSError):  # a folder can be read by someone who may not write to it
            stages.save(key, mentions)
    return mentions

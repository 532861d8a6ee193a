"""Removes a person from an output folder: their name, their pictures, and their face and voice vectors."""

from dataclasses import replace
from pathlib import Path

from ..archive.conclusions import VideoFiles
from ..archive.corrections import load_corrections, save_corrections
from ..archive.folder import PRIVATE, locked
from ..archive.forgotten import Erasure, Forgotten
from ..archive.index import with_index
from ..archive.index.entries import compact
from ..archive.provenance import Provenance, load_provenance
from ..archive.revising.draft import key_of_name
from ..archive.searching import videos_with
from ..archive.settling import save_conclusion, settle
from ..archive.stages import StageCache
from ..archive.traits import blanked
from ..formats.result_file import read_result
from ..records import Span
from ..records.corrections import NOBODY, Correction
from ..records.pictures import Stills
from ..report import save_stills, write_report
from ..report.stills import POSTER_FILE
from .faces.tracking import FollowedFace
from .stages import VoicesStage

_PERSONAL_STAGES = "faces-*", "voices-*", "stills-*", "turn-media-*"


def forget(out: Path, name: str) -> list[str]:
    """Gives the videos that knew the person. Later runs into the folder leave them out too."""
    with locked(out):
        forgotten = Forgotten(out)
        # After an interrupted removal, settling would take matched names away while their vectors are still there.
        if not (is_resumed := forgotten.includes(name)):
            settle(out)
        if not (videos := videos_with(out, name)) and not is_resumed:
            return []
        forgotten.add(name)
        for video in videos:
            _erase_video(out, video, forgotten)
        if (corrections := list(load_corrections(out).values())) != (kept := _without(corrections, name)):
            save_corrections(out, kept)
        for copy in (out / PRIVATE / "earlier-corrections").glob("*.csv"):
            if key_of_name(name) in key_of_name(copy.read_text("utf-8", "replace")):
                copy.unlink()
        settle(out)
        with_index(out, compact)
        write_report(out)
    return videos


def _erase_video(out: Path, video: str, forgotten: Forgotten) -> None:
    """The result goes last, so that an interrupted removal still finds the video when it is repeated."""
    files = VideoFiles(out, video)
    shown = read_result(files.result_file)
    own = files.own_result(shown)
    erasure = forgotten.erasure(own, shown)
    if provenance := load_provenance(out, video):
        erase_stages(out, provenance, erasure)
        stills = StageCache(out, provenance.recording.fingerprint).load(provenance.stages.get("stills", "-"), Stills)
        files.result_file.with_name(POSTER_FILE).unlink(missing_ok=True)
        save_stills(out, erasure.result, stills or Stills())
    save_conclusion(out, erasure.result, files.traits(own).without(erasure.turns, erasure.faces))


def erase_stages(out: Path, provenance: Provenance, erasure: Erasure) -> None:
    """Stages that other models left are deleted whole, since nothing says which of their rows are the person's."""
    if not (erasure.turns or erasure.faces or erasure.captions):
        return
    cache, keys = StageCache(out, provenance.recording.fingerprint), provenance.stages
    for path in [path for pattern in _PERSONAL_STAGES for path in cache.folder.glob(pattern)]:
        if path.name not in keys.values():
            path.unlink()
    if faces := cache.load(keys["faces"], tuple[FollowedFace, ...]):
        blank = {position: replace(faces[position], vector=None, portrait=b"") for position in erasure.faces}
        cache.save(keys["faces"], tuple(blank.get(position, face) for position, face in enumerate(faces)))
    if heard := cache.load(keys["voices"], VoicesStage):
        voices = replace(heard.voices, vectors=blanked(heard.voices.vectors, erasure.turns))
        cache.save(keys["voices"], replace(heard, voices=voices))
    if stills := cache.load(keys.get("stills", "-"), Stills):
        shown: list[Span] = [*erasure.captions, *(erasure.result.faces[position].span for position in erasure.faces)]
        frames = tuple(still for still in stills.frames if not any(span.contains(still.time) for span in shown))
        texts = tuple(
            still for still in stills.texts if not any(span.contains(still.time) for span in erasure.captions)
        )
        cache.save(keys["stills"], Stills(frames, texts))


def _without(corrections: list[Correction], name: str) -> list[Correction]:
    """A correction that gave the name now takes the name away, or the wrong one that it replaced would come back."""

    def blank(given: str) -> str:
        return NOBODY if key_of_name(given) == key_of_name(name) else given

    return [
        replace(c, speaker=blank(c.speaker), face=blank(c.face), name=blank(c.name))
        for c in corrections
        if key_of_name(c.was) != key_of_name(name)
    ]

"""Fuses a video's saved stages, saves the result, and brings the output folder up to date."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..archive.corrections import load_corrections
from ..archive.folder import VideoFiles, layout_of, locked
from ..archive.forgetting.forgotten import Forgotten
from ..archive.provenance import Provenance, save_provenance
from ..archive.recognition.gallery import Gallery, models_in
from ..archive.update import save_result, update
from ..fusion.revision import Biometrics
from ..models.runtime.device import choose_devices
from ..models.store.model_store import ModelStore
from ..models.store.registry import MINILM
from ..models.store.selection import recent_failure
from ..records import Cues, Embeddings, InputError, Result
from ..records.captions import TextLine
from ..records.files import AnyPath, key_of
from ..records.pictures import Stills
from ..report import write_report
from .choices import EMBEDDED, Strategy
from .faces.tracking import FollowedFace
from .imports.checks import checked
from .options import Options
from .stages.code import code_digest

if TYPE_CHECKING:
    from ..fusion.config import FusionConfig
    from .role_features import TurnDescriber

log = logging.getLogger(__name__)


def fuse_cues(
    cues: Cues,
    *,
    names: AnyPath | None = None,
    role_model: AnyPath | None = None,
    strategy: Strategy = "clustering",
    without: Collection[str] = (),
) -> Result:
    """What a run concludes from these cues alone, before any correction, gallery or other video. Nothing is saved."""
    from ..fusion.fuse import fuse
    from .fusion_config import load_fusion

    options = Options(strategy=strategy, without=without)
    return fuse(checked(cues), load_fusion(names, role_model, options.strategy, options.without))


class VideoFuser:
    def __init__(self, out: Path, options: Options) -> None:
        """Refuses a damaged gallery or corrections file now, before any video is started."""
        self._out, self._options = out, options
        self._names, self._role_model, gallery = (
            Path(path) if path else None for path in (options.names, options.role_model, options.gallery)
        )
        self._gallery_models = _gallery_models(gallery) if gallery else {}
        load_corrections(out)
        self._settings = {
            "language": options.language,
            "transcript": options.transcript,
            "ocr": options.ocr,
            "audio_track": options.audio_track,
            "isolated": options.isolated,
            "name_list": self._names and str(self._names.resolve()),
            "gallery_folder": gallery and str(gallery.resolve()),
            "strategy": options.strategy,
            "without": ",".join(options.without) or None,
            "only": ",".join(options.only) or None,
            "turns_file": str(Path(options.turns).resolve()) if options.turns else None,
            "words_file": str(Path(options.words).resolve()) if options.words and options.has_words else None,
        }
        self._store = ModelStore(Path(options.models) if options.models else None)
        self._basis = code_digest(), *map(self._digest_of, (self._names, self._role_model)), self._settings

    def _digest_of(self, path: Path | None) -> str:
        try:
            return self._store.digest(path) if path else ""
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error

    @property
    def _key(self) -> str:
        """A result that had to do without the sentence encoder is made again when that may be had."""
        return key_of(*self._basis, bool(recent_failure(self._store, MINILM)))

    @cached_property
    def fusion(self) -> "FusionConfig":
        """Loaded on demand: that takes seconds, which a finished folder need not spend."""
        from .fusion_config import load_fusion

        options = self._options
        return load_fusion(self._names, self._role_model, options.strategy, options.without, options.models)

    @cached_property
    def _describer(self) -> "TurnDescriber":
        from .role_features import TurnDescriber

        return TurnDescriber(self._store, choose_devices(self._options.device)[0])

    def stale(self, wanted: Iterable[Provenance], saved: Mapping[str, Provenance]) -> Iterator[str]:
        """The videos whose own results on disk are not those that `fuse` would write."""
        key = self._key
        for provenance in wanted:
            self._warn_of_other_models(provenance.models)
            stamp = VideoFiles(self._out, provenance.video).stamp()
            if saved.get(provenance.video) != replace(provenance, conclusion=key, result_stamp=stamp):
                yield provenance.video

    def fuse(self, provenance: Provenance) -> Result:
        from ..archive.inspection.explanations import save_explanation
        from ..fusion.fuse import conclude, gather
        from .cues import SUBTITLES, load_cues, load_stage

        cues = load_cues(self._out, provenance, "subtitles" not in self._options.without)
        if self._options.words == EMBEDDED and cues.words and cues.models["transcript"] != SUBTITLES:
            log.warning("%s has no subtitles that can be read, so its speech was transcribed.", cues.video)
        if self.fusion.roles.needs_media:
            cues = self._describer.added_to(cues, self._out, self._options.audio_track)
        own = conclude(gathered := gather(cues, self.fusion), self.fusion)
        lines = load_stage(self._out, provenance, "text", tuple[TextLine, ...]) or ()
        own = replace(own, settings=own.settings | self._settings, text_lines=lines)
        biometrics = _biometrics(own, cues, load_stage(self._out, provenance, "faces", tuple[FollowedFace, ...]) or ())
        stills = load_stage(self._out, provenance, "stills", Stills)
        with locked(self._out):
            result = save_result(self._out, own, biometrics, stills)
            save_explanation(self._out, own, gathered)
            stamp = VideoFiles(self._out, provenance.video).stamp()
            save_provenance(self._out, replace(provenance, conclusion=self._key, result_stamp=stamp))
        return result

    def update(self, analysed: Iterable[Provenance]) -> None:
        """Let names cross videos, and bring the tables and the report up to date."""
        with locked(self._out):
            Forgotten(self._out).drop_stages({provenance.recording.fingerprint for provenance in analysed})
            update(self._out)
            write_report(self._out)

    def _warn_of_other_models(self, models: dict[str, str]) -> None:
        while self._gallery_models:
            slot, enrolled_with = self._gallery_models.popitem()
            if slot in models and models[slot] not in enrolled_with:
                log.warning(
                    "The gallery used %s for %s, and this run uses %s, which cannot be compared. Enroll again.",
                    *(" and ".join(sorted(enrolled_with)), slot, models[slot]),
                )


def _gallery_models(folder: Path) -> dict[str, set[str]]:
    """By slot."""
    if not Gallery(folder).exists():  # updating the folder says so
        return {}
    if not (people := Gallery(folder).people()):
        log.warning("The gallery %s holds nobody. `castlist enroll` adds people to it.", folder)
    return {f"{side} embedding": models for side, models in models_in(people).items()}


def _biometrics(result: Result, cues: Cues, followed: tuple[FollowedFace, ...]) -> Biometrics:
    voices, faces = (each if isinstance(each, Embeddings) else None for each in (cues.voices, cues.faces))
    return Biometrics(layout_of(result), voices, faces, tuple(face.portrait for face in followed))

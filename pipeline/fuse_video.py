"""Fuses a video's saved stages, saves the result, and settles what the videos share."""

import hashlib
import logging
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..archive.conclusions import VideoFiles
from ..archive.corrections import load_corrections
from ..archive.folder import locked
from ..archive.forgotten import Forgotten
from ..archive.gallery import Gallery, models_in
from ..archive.provenance import Provenance, load_provenance, save_provenance
from ..archive.settling import save_conclusion, settle
from ..archive.stages import key_of
from ..archive.traits import Traits, layout_of
from ..models.runtime.device import choose_devices
from ..models.store.model_store import ModelStore
from ..records import Cues, Embeddings, InputError, Result
from ..records.pictures import Stills
from ..report import save_stills, write_report
from .cues import load_cues, load_stage
from .faces.tracking import FollowedFace
from .forgetting import erase_stages
from .options import Options

if TYPE_CHECKING:
    from ..fusion.config import FusionConfig
    from .role_features import TurnDescriber

log = logging.getLogger(__name__)


class Finisher:
    def __init__(self, out: Path, options: Options) -> None:
        """Refuses a bad gallery or corrections file now, before any video is started."""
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
        }
        self._key = key_of(_code_digest(), _digest(self._names), _digest(self._role_model), self._settings)

    @cached_property
    def fusion(self) -> "FusionConfig":
        """Loaded on demand: that takes seconds, which a finished folder need not spend."""
        from .fusion_config import load_fusion

        return load_fusion(self._names, self._role_model)

    @cached_property
    def _describer(self) -> "TurnDescriber":
        from .role_features import TurnDescriber

        store = ModelStore(Path(self._options.models) if self._options.models else None)
        return TurnDescriber(store, choose_devices(self._options.device)[0])

    def is_current(self, wanted: Provenance) -> bool:
        """Whether the video's own result on disk is the one that `finish` would write."""
        self._warn_of_other_models(wanted.models)
        stamp = VideoFiles(self._out, wanted.video).stamp()
        return load_provenance(self._out, wanted.video) == replace(wanted, conclusion=self._key, result_stamp=stamp)

    def finish(self, provenance: Provenance) -> Result:
        from ..fusion.fuse import fuse

        cues = load_cues(self._out, provenance)
        if self.fusion.roles.needs_media:
            cues = self._describer.added_to(cues, self._out, self._options.audio_track)
        own = fuse(cues, self.fusion)
        own = replace(own, settings=own.settings | self._settings)
        traits = _traits(own, cues, load_stage(self._out, provenance, "faces", tuple[FollowedFace, ...]))
        with locked(self._out):
            erasure = Forgotten(self._out).erasure(own)
            erase_stages(self._out, provenance, erasure)
            result = save_conclusion(self._out, erasure.result, traits.without(erasure.turns, erasure.faces))
            save_stills(self._out, result, load_stage(self._out, provenance, "stills", Stills))
            stamp = VideoFiles(self._out, provenance.video).stamp()
            save_provenance(self._out, replace(provenance, conclusion=self._key, result_stamp=stamp))
        return result

    def settle(self) -> None:
        """Let names cross videos, and bring the tables and the report up to date."""
        with locked(self._out):
            settle(self._out)
            write_report(self._out)

    def _warn_of_other_models(self, models: dict[str, str]) -> None:
        while self._gallery_models:
            slot, enrolled_with = self._gallery_models.popitem()
            if models[slot] not in enrolled_with:
                log.warning(
                    "The gallery used %s for %s, and this run uses %s, which cannot be compared. Enroll again.",
                    *(" and ".join(sorted(enrolled_with)), slot, models[slot]),
                )


def _gallery_models(folder: Path) -> dict[str, set[str]]:
    """By slot."""
    if not (people := Gallery(folder).people()):
        log.warning("The gallery %s holds nobody. `castlist enroll` adds people to it.", folder)
    return {f"{side} embedding": models for side, models in models_in(people).items()}


def _traits(result: Result, cues: Cues, followed: tuple[FollowedFace, ...]) -> Traits:
    voices, faces = (each if isinstance(each, Embeddings) else None for each in (cues.voices, cues.faces))
    return Traits(layout_of(result), voices, faces, tuple(face.portrait for face in followed))


def _digest(path: Path | None) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() if path else ""
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _code_digest() -> str:
    """Stands for the code and shipped weights that conclude, so that an upgrade concludes again."""
    roots = [Path(__file__).parents[1] / name for name in ("records", "models", "fusion", "archive", "pipeline")]
    files = sorted(path for root in roots for pattern in ("**/*.py", "weights/*") for path in root.glob(pattern))
    return key_of(*map(_digest, files))

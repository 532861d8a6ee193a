"""Takes samples of known people's faces and voices, from photos, sound or clips."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from ..archive.recognition.gallery import Sample
from ..formats.video_ids import MEDIA_EXTENSIONS
from ..fusion.revision.profiles import MIN_VOICE_S, mean_embedding
from ..fusion.revision.recognition import CLEARLY_DIFFERENT, FaceOrVoice, log_odds
from ..models.runtime.device import choose_devices
from ..models.store.model_store import ModelStore
from ..models.store.selection import ModelSet, select_models
from ..models.toolkit import Toolkit
from ..records import Floats, InputError, tidy_name
from ..records.files import printable
from ..records.pictures import Image
from .decoding.frames import scaled_size
from .decoding.media import Media
from .decoding.pictures import decode_pictures
from .decoding.sound import decoded_sound
from .faces.clustering import cluster_faces
from .faces.tracking import LONG_SIDE, SHARP_LONG_SIDE, FaceFollower
from .shots.detection import ShotFinder
from .speakers.diarization import diarize

log = logging.getLogger(__name__)

Label = TypeVar("Label")

PHOTO_EXTENSIONS = frozenset({".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"})
# A sample is someone's only if their face, or their voice, has this many times the weight of the next.
MIN_LEAD = 1.5
# A face this far from a photo's centre, in widths and heights, weighs a third of one in the middle.
OFF_CENTRE = 0.25
# The detectors are made for television, and miss a face that fills a large photo.
_PHOTO_SIDES = LONG_SIDE, LONG_SIDE // 2, LONG_SIDE // 4


def files_by_name(paths: Sequence[Path], name: str | None) -> dict[str, list[Path]]:
    """Without a name, a file is of the person after whom its sub-folder is named, or else it itself."""
    files: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if not path.exists():
            raise InputError(f"{printable(path)} does not exist.")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            steps = file.relative_to(path).parts or (file.name,)
            is_media = file.suffix.lower() in PHOTO_EXTENSIONS | MEDIA_EXTENSIONS and file.is_file()
            if file == path or (is_media and not any(step.startswith(".") for step in steps)):
                label = steps[0] if len(steps) > 1 else file.stem.rstrip("0123456789-_() ")
                is_name = len(steps) > 1 or len(label.replace("_", " ").split()) > 1 or label == file.parent.name != ""
                if not name and not is_name:
                    raise InputError(f"Who is in {printable(file)}? Give --name, or call it like Ann_Lee{file.suffix}.")
                files[name or tidy_name(printable(label))].append(file)
    if not files:
        raise InputError(f"There is no photo, sound or video in {', '.join(map(printable, paths))}.")
    return files


def without_strangers(samples: Sequence[Sample]) -> list[Sample]:
    """Leaves out a sample that is clearly unlike two or more others that agree."""
    kept = []
    for sample in samples:
        others = [other.embedding for other in samples if other.side == sample.side and other is not sample]
        is_apart = all((log_odds(sample.embedding, other) or 0) < CLEARLY_DIFFERENT for other in others)
        if is_apart and any((log_odds(a, b) or 0) > 0 for a in others for b in others if a is not b):
            log.warning("Left out: the %s in %s is not that of the other samples.", sample.side, sample.source)
        else:
            kept.append(sample)
    return kept


@dataclass(frozen=True, slots=True)
class Sampler:
    toolkit: Toolkit

    @classmethod
    def load(cls, models: Path | None = None, model_set: ModelSet = "auto") -> "Sampler":
        """With the models that a run would choose."""
        store = ModelStore(models)
        return cls(Toolkit(store, select_models(store, model_set), choose_devices("cpu")[0]))

    def samples(self, path: Path) -> list[Sample]:
        """A photo gives a face, sound a voice, and a clip both. An InputError says why a file gives none."""
        if path.suffix.lower() in PHOTO_EXTENSIONS:
            return [self._photo(path)]
        with Media(path) as media:
            faces = list(self._clip_face(path, media))
        with Media(path) as media:
            voices = list(self._voice(path, media))
        if not faces and not voices:
            raise InputError(f"it shows no one face, and has no one voice for more than {MIN_VOICE_S:g} s")
        return faces + voices

    def _photo(self, path: Path) -> Sample:
        data = np.fromfile(path, np.uint8)
        if not len(data) or (photo := cv2.imdecode(data, cv2.IMREAD_COLOR)) is None:
            raise InputError("it cannot be read as a picture")
        sizes = (self.toolkit.face_detector.detect(_shrunk(np.asarray(photo, np.uint8), side)) for side in _PHOTO_SIDES)
        if not (faces := next(filter(None, sizes), None)):
            raise InputError("no face was found in it")
        off_centre = np.linalg.norm(np.array([face.box.centre for face in faces]) - 0.5, axis=1) / OFF_CENTRE
        weights = np.array([face.box.area for face in faces]) / (1 + 2 * off_centre**2)
        if (chief := _chief(dict(enumerate(weights.tolist())))) is None:
            raise InputError(f"it shows {len(faces)} faces; crop it to one")
        embedder, image = self.toolkit.face_embedder, _shrunk(np.asarray(photo, np.uint8), SHARP_LONG_SIDE)
        eyes = faces[chief].points[:2] * image.shape[1::-1]
        if np.linalg.norm(eyes[1] - eyes[0]) < embedder.geometry.min_eye_gap_px:
            raise InputError("the face in it is too small, or too far turned")
        return self._sample("face", path, embedder.embed([embedder.crop(image, faces[chief].points)])[None], [1.0])

    def _clip_face(self, path: Path, media: Media) -> Iterator[Sample]:
        kit, end_s = self.toolkit, 0.0
        follower = FaceFollower(kit.face_detector, kit.face_embedder, kit.lip_reader)
        for frame in ShotFinder().mark(decode_pictures(media)):
            follower.see(frame)
            end_s = frame.time + frame.duration
        tracks, faces = cluster_faces(follower.finish(end_s), "", kit.face_geometry.calibration)
        weights = [track.span.duration * track.box.area if track.box else 0.0 for track in tracks]
        if faces and (rows := _chief_rows([track.face for track in tracks], weights)):
            seconds = sum(tracks[row].span.duration for row in rows)
            yield self._sample("face", path, faces.vectors[rows], [weights[row] for row in rows], seconds)

    def _voice(self, path: Path, media: Media) -> Iterator[Sample]:
        with decoded_sound(media) as sound:
            _, voices = diarize(sound, self.toolkit)
        weights = [turn.span.duration for turn in voices.turns]
        rows = _chief_rows([turn.voice for turn in voices.turns], weights)
        if sum(weights[row] for row in rows) > MIN_VOICE_S:
            yield self._sample("voice", path, voices.vectors[rows], [weights[row] for row in rows])

    def _sample(
        self, side: FaceOrVoice, path: Path, vectors: Floats, weights: Sequence[float], seconds: float | None = None
    ) -> Sample:
        kit = self.toolkit
        calibration = (kit.face_geometry if side == "face" else kit.voice_acoustics).calibration
        model = kit.identities[f"{side} embedding"]
        return Sample(side, printable(path.name), mean_embedding(model, calibration, vectors, weights, seconds))


def _shrunk(image: Image, long_side: int) -> Image:
    height, width = image.shape[:2]
    size = scaled_size(width, height, min(long_side, max(width, height)))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _chief(weights: dict[Label, float]) -> Label | None:
    ranked = sorted(weights, key=lambda label: -weights[label])
    is_clear = len(ranked) == 1 or (ranked and weights[ranked[0]] >= MIN_LEAD * weights[ranked[1]])
    return ranked[0] if is_clear else None


def _chief_rows(labels: Sequence[str | None], weights: Sequence[float]) -> list[int]:
    sums: dict[str, float] = defaultdict(float)
    for label, weight in zip(labels, weights, strict=True):
        if label:
            sums[label] += weight
    chief = _chief(sums)
    return [row for row, label in enumerate(labels) if chief and label == chief]

"""Turns a face into a vector."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...records import Calibration, Floats
from ...records.pictures import Image
from ...records.similarity import unit
from ..runtime.network import Network


@dataclass(frozen=True, slots=True)
class FaceGeometry:
    """How a network wants its faces, and what its distances mean."""

    side: int
    points: tuple[tuple[float, float], ...]
    """Where a detection's five points belong in the crop."""
    unit_length: bool
    min_eye_gap_px: float
    """Below this the face is too small, or too far turned, for its vector to be trusted."""
    enough_quality: float
    """Views of a face are embedded until their qualities, each at most 1, add up to this."""
    calibration: Calibration
    """For the mean vectors of two tracks; `benchmarks/extractors/calibration.py` measures it."""


SFACE = FaceGeometry(
    112,
    ((38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)),
    unit_length=True,
    min_eye_gap_px=10,
    enough_quality=1.2,
    calibration=Calibration(even_distance=1.07, slope=30),
)
DLIB = FaceGeometry(
    150,
    ((45.2, 45.5), (102.3, 44.9), (73.3, 77.0), (49.7, 101.3), (99.2, 102.1)),
    unit_length=False,
    min_eye_gap_px=16,
    enough_quality=2.4,
    calibration=Calibration(even_distance=0.53, slope=45),
)


class FaceEmbedder:
    def __init__(self, network: Network, geometry: FaceGeometry) -> None:
        self._network, self.batch_size = network, network.batch_size
        self.geometry = geometry

    def crop(self, image: Image, points: Floats) -> Image:
        """The face, upright and framed as the network wants it. `points` are a detection's."""
        return aligned(image, points * image.shape[1::-1], np.array(self.geometry.points), self.geometry.side)

    def embed(self, crops: list[Image]) -> Floats:
        """One vector for several views of one face."""
        return self.mean(self.vectors(crops))

    def vectors(self, crops: list[Image]) -> Floats:
        return self._network(np.stack(crops)[..., ::-1].transpose(0, 3, 1, 2).astype(np.float32))[0]

    def mean(self, vectors: Floats) -> Floats:
        return unit(unit(vectors).mean(axis=0)) if self.geometry.unit_length else vectors.mean(axis=0)


def aligned(image: Image, points: Floats, targets: Floats, side: int) -> Image:
    """A square crop, moved, turned and scaled so that `points`, in pixels, come as near to `targets` as they can."""
    source, target = points @ (1, 1j), targets @ (1, 1j)
    centred = source - source.mean()
    turn = np.vdot(centred, target - target.mean()) / max(np.vdot(centred, centred).real, 1e-9)
    shift = target.mean() - turn * source.mean()
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return np.asarray(cv2.warpAffine(image, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE), np.uint8)

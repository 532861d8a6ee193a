"""Measures how far a mouth is open, with Face Mesh."""

import cv2
import numpy as np

from ...records import Floats
from ...records.pictures import Image
from ..runtime.network import Network
from .embedding import aligned

_SIDE = 192
# A detection's five points in a crop with the quarter of margin around the face that the network expects.
_TARGETS = np.array([(70.0, 72.0), (122.0, 72.0), (96.0, 100.0), (75.0, 126.0), (117.0, 126.0)], np.float32)
_UPPER_LIP, _LOWER_LIP = [82, 13, 312], [87, 14, 317]
_FOREHEAD, _NOSE_BASE = 10, 2


class LipReader:
    def __init__(self, network: Network) -> None:
        self._network, self.batch_size = network, network.batch_size

    def crop(self, image: Image, points: Floats) -> Image:
        """`points` are a detection's."""
        return aligned(image, points * image.shape[1::-1], _TARGETS, _SIDE)

    def gaps(self, crops: list[Image]) -> Floats:
        """The gap between the lips over the upper face's height; NaN where no face is."""
        meshes, presence = self._network(np.asarray(cv2.dnn.blobFromImages(crops, 1 / 255, swapRB=True)))
        meshes = meshes.reshape(len(crops), -1, 3)
        gaps = np.linalg.norm(meshes[:, _UPPER_LIP] - meshes[:, _LOWER_LIP], axis=2).mean(axis=1)
        heights = np.linalg.norm(meshes[:, _FOREHEAD] - meshes[:, _NOSE_BASE], axis=1)
        return np.where(presence.ravel() > 0, gaps / heights, np.float32("nan"))

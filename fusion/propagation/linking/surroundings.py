"""How alike two faces' surroundings are: hair, clothes and backdrop, at whatever zoom each was filmed."""

import numpy as np
from numpy.typing import NDArray

from ....records import Box
from ...probability import Reals

# Where the surroundings are sampled, in face widths and face heights from the face's centre.
ACROSS, DOWN = np.linspace(-1.2, 1.2, 7), np.linspace(-0.5, 1.5, 6)
# Added to the contrast, of 255, so that noise on a flat patch is not taken for a pattern.
NOISE = 10.0
# A tight close-up holds about this share of the grid.
MIN_SHARED = 0.22


def surroundings(sketch: NDArray[np.uint8], face: Box) -> Reals:
    """Mean colours on a grid that is fixed to the face: a row for each cell, of NaN outside the picture."""
    height, width, channels = sketch.shape

    def cells(centre: float, size: float, steps: Reals, pixels: int) -> Reals:
        """For each cell, the weight of each row or column of pixels."""
        middles = (centre + size * steps) * pixels
        spread = max(size * (steps[1] - steps[0]) * pixels / 2, 0.4)
        weights = np.exp(-(((np.arange(pixels) + 0.5 - middles[:, None]) / spread) ** 2) / 2) + 1e-12
        inside = (middles >= spread) & (middles <= pixels - spread)
        return np.where(inside[:, None], weights / weights.sum(axis=1, keepdims=True), np.nan)

    rows, columns = cells(face.centre[1], face.height, DOWN, height), cells(face.centre[0], face.width, ACROSS, width)
    return (rows @ sketch.transpose(2, 0, 1) @ columns.T).reshape(channels, -1).T


def differences(one: Reals, others: Reals) -> Reals:
    """From one face's surroundings to each of the others', where both are in the picture; NaN if that is too little.

    It is measured against the contrast of the plainer of the two, since any two dark corners are alike.
    """
    shared = ~np.isnan(one + others)
    counts = shared.sum(axis=1, keepdims=True).clip(1)

    def size(values: Reals) -> Reals:
        return np.sqrt((np.where(shared, values, 0) ** 2 / counts).sum(axis=1).mean(axis=1))

    contrasts = [size(side - np.where(shared, side, 0).sum(axis=1, keepdims=True) / counts) for side in (one, others)]
    return np.where(
        shared.mean(axis=(1, 2)) > MIN_SHARED, size(one - others) / (np.minimum(*contrasts) + NOISE), np.nan
    )

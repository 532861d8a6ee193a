"""The learnt parts of name propagation."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from . import WEIGHTS
from .trees import Trees

SHIPPED = WEIGHTS / "propagation.safetensors"


@dataclass(frozen=True, slots=True, eq=False)
class PropagationModel:
    joins: Trees
    """Whether a turn belongs to a named voice."""
    calibration: NDArray[np.float32]
    """The coefficients of a logistic curve over the names that the joins give to turns."""
    shots: Trees
    """Whether someone is seen speaking in a shot, where the cues have no face tracks to say so."""

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "PropagationModel":
        arrays = load_file(path)
        return cls(Trees.from_arrays(arrays, "joins"), arrays["calibration"], Trees.from_arrays(arrays, "shots"))

    def save(self, path: Path = SHIPPED) -> None:
        save_file(self.joins.arrays("joins") | {"calibration": self.calibration} | self.shots.arrays("shots"), path)

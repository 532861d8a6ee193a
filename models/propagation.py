"""The learnt parts of name propagation."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import WEIGHTS
from .trees import Trees
from .weights_file import WeightsFile

SHIPPED = WEIGHTS / "propagation.safetensors"


@dataclass(frozen=True, slots=True, eq=False)
class TurnModel:
    joins: Trees
    """Whether a turn belongs to a named voice."""
    calibration: NDArray[np.float32]
    """The coefficients of a logistic curve over the names that the joins give to turns."""


@dataclass(frozen=True, slots=True, eq=False)
class PropagationModel:
    turns: TurnModel
    shots: Trees
    """Whether someone is seen speaking in a shot."""

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "PropagationModel":
        file = WeightsFile.load(path)
        return cls(
            TurnModel(Trees.from_file(file, "joins"), file.arrays["calibration"]), Trees.from_file(file, "shots")
        )

    def save(self, path: Path = SHIPPED) -> None:
        joins = self.turns.joins
        arrays = joins.arrays("joins") | {"calibration": self.turns.calibration} | self.shots.arrays("shots")
        WeightsFile(arrays, {"joins": joins.headings, "shots": self.shots.headings}).save(path)

"""The learnt parts of name propagation."""

from dataclasses import dataclass
from pathlib import Path

from . import WEIGHTS
from .trees import Trees
from .weights_file import WeightsFile

SHIPPED = WEIGHTS / "propagation.safetensors"


@dataclass(frozen=True, slots=True, eq=False)
class PropagationModel:
    joins: Trees
    """Whether a turn belongs to a named voice."""
    shots: Trees
    """Whether someone is seen speaking in a shot."""

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "PropagationModel":
        file = WeightsFile.load(path)
        return cls(Trees.from_file(file, "joins"), Trees.from_file(file, "shots"))

    def save(self, path: Path = SHIPPED) -> None:
        arrays = self.joins.arrays("joins") | self.shots.arrays("shots")
        WeightsFile(arrays, {"joins": self.joins.headings, "shots": self.shots.headings}).save(path)

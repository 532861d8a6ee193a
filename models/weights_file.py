"""The file of a model that we train: its arrays, the headings of the features that they read, and a few notes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..records import ModelError

if TYPE_CHECKING:
    from torch import nn

Headings = Mapping[str, Sequence[str]]
"""For each table that a model reads or writes, the names of its columns in order."""


def check_headings(model: object, stored: Headings, present: Headings) -> None:
    """Weights that read a feature in another's place give wrong answers and no error, so they are refused."""
    for table, headings in present.items():
        for column, (was, now) in enumerate(zip_longest(stored.get(table, ()), headings), 1):
            if was != now:
                raise ModelError(
                    f"{model} was trained on other features: column {column} of {table!r} was {was!r} and is now "
                    f"{now!r}. Train it again with this version of castlist."
                )


@dataclass(frozen=True, slots=True, eq=False)
class WeightsFile:
    arrays: Mapping[str, NDArray]
    headings: Headings = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def load(path: Path, headings: Headings | None = None) -> "WeightsFile":
        """`headings` are those that the code now makes. The file must have the same."""
        try:
            with safe_open(path, "np") as file:
                arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
                notes = file.metadata() or {}
            stored = {table: tuple(names) for table, names in json.loads(notes.pop("headings", "{}")).items()}
        except (OSError, SafetensorError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"{path} cannot be read as a weights file ({error}).") from error
        check_headings(path, stored, headings or {})
        return WeightsFile(arrays, stored, notes)

    @staticmethod
    def arrays_of(network: "nn.Module") -> dict[str, NDArray]:
        """What `fill` puts back."""
        return {name: weight.cpu().numpy() for name, weight in network.state_dict().items()}

    def fill(self, network: "nn.Module") -> None:
        import torch

        network.load_state_dict({name: torch.from_numpy(array) for name, array in self.arrays.items()})

    def to_bytes(self) -> bytes:
        arrays = {name: array.copy(order="C") for name, array in self.arrays.items()}
        return save(arrays, {**self.notes, "headings": json.dumps(dict(self.headings))})

    def save(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())

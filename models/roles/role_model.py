"""A role network with what is known of its training, as one safetensors file."""

from dataclasses import dataclass
from pathlib import Path

import torch

from ...records import ModelError
from ...records.files import AnyPath
from .. import WEIGHTS
from ..weights_file import Headings, WeightsFile
from .embedding_fusion import RoleNetwork
from .words import WordTable

SHIPPED_MODEL = WEIGHTS / "roles.safetensors"
FORMAT = "castlist roles 1"
"""Changes with the word table or the network. The headings guard the features."""


def blank_network() -> RoleNetwork:
    return RoleNetwork(torch.from_numpy(WordTable.load().vectors))


@dataclass(frozen=True, slots=True, eq=False)
class RoleModel:
    network: RoleNetwork
    headings: Headings
    trained_on: str
    voice_model: str = ""
    """Whose speaker embeddings the audio branch learnt from."""

    @property
    def needs_media(self) -> bool:
        """Whether it reads each turn's sound or picture, which a stage of its own must then describe."""
        return "audio" in self.network.branches or "image" in self.network.branches

    @staticmethod
    def load(path: AnyPath | None = None, device: str = "cpu") -> "RoleModel":
        """The model in the file, or the shipped one."""
        try:
            file, network = WeightsFile.load(Path(path or SHIPPED_MODEL)), blank_network()
            if file.notes.get("format") != FORMAT:
                raise ModelError(f"{path} is not a role model of the present format.")
            for name in file.notes["branches"].split():
                centre = file.arrays.get(f"branches.{name}.reader.centre")
                network.add_branch(name, None if centre is None else len(centre))
            file.fill(network)
            trained_on, voice_model = file.notes["trained_on"], file.notes["voice_model"]
        except (ModelError, KeyError, RuntimeError) as error:
            fault = error if isinstance(error, ModelError) else f"{path} cannot be read as a role model ({error})."
            raise ModelError(f"{fault} Give a file that `castlist train roles` wrote.") from error
        # The first release stored no headings. A test keeps the shipped ones the same as it had.
        headings = file.headings or WeightsFile.load(SHIPPED_MODEL).headings
        return RoleModel(network.to(device).eval(), headings, trained_on, voice_model)

    def to_bytes(self) -> bytes:
        notes = {
            "format": FORMAT,
            "branches": " ".join(self.network.branches),
            "trained_on": self.trained_on,
            "voice_model": self.voice_model,
        }
        return WeightsFile(WeightsFile.arrays_of(self.network), self.headings, notes).to_bytes()

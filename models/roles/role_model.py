"""A role network with what is known of its training, as one safetensors file."""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ...records import ModelError
from .. import WEIGHTS
from .embedding_fusion import RoleNetwork
from .words import WordTable

SHIPPED_MODEL = WEIGHTS / "roles.safetensors"
FORMAT = "castlist roles 1"
"""Changes whenever the features, the phrase kinds or the word table do, since old weights would misread them."""


def blank_network() -> RoleNetwork:
    return RoleNetwork(torch.from_numpy(WordTable.load().vectors))


@dataclass(frozen=True, slots=True, eq=False)
class RoleModel:
    network: RoleNetwork
    trained_on: str
    voice_model: str = ""
    """Whose speaker embeddings the audio branch learnt from."""

    @property
    def needs_media(self) -> bool:
        """Whether it reads each turn's sound or picture, which a stage of its own must then describe."""
        return "audio" in self.network.branches or "image" in self.network.branches

    @staticmethod
    def load(path: Path | None = None, device: str = "cpu") -> "RoleModel":
        """The model in the file, or the shipped one."""
        path = path or SHIPPED_MODEL
        advice = "Give a file that `castlist train roles` wrote with this version of castlist."
        try:
            with safe_open(path, "pt") as file:
                about = file.metadata() or {}
                if about.get("format") != FORMAT:
                    raise ModelError(f"{path} is not a role model of the present format. {advice}")
                weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
            network = blank_network()
            for name in about["branches"].split():
                centre = weights.get(f"branches.{name}.reader.centre")
                network.add_branch(name, None if centre is None else len(centre))
            network.load_state_dict(weights)
            return RoleModel(network.to(device).eval(), about["trained_on"], about["voice_model"])
        except (OSError, SafetensorError, KeyError, RuntimeError) as error:
            raise ModelError(f"{path} cannot be read as a role model ({error}). {advice}") from error

    def to_bytes(self) -> bytes:
        about = {
            "format": FORMAT,
            "branches": " ".join(self.network.branches),
            "trained_on": self.trained_on,
            "voice_model": self.voice_model,
        }
        return save({key: value.cpu().contiguous() for key, value in self.network.state_dict().items()}, about)

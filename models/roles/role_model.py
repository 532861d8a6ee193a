"""A role network with its probes and what is known of its training, as one safetensors file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...records import ModelError
from ...records.files import AnyPath
from .. import WEIGHTS
from ..store.model_store import ModelStore
from ..weights_file import Headings, WeightsFile
from .embedding_fusion import EARLIER, OUTPUT, RoleNetwork
from .probes import Probes
from .sentences import Encode, encoder_in

SHIPPED_MODEL = WEIGHTS / "roles.safetensors"
FORMAT, FIRST_FORMAT = "castlist roles 2", "castlist roles 1"
"""Changes with the sentence encoder or the network. The headings guard the features."""
_KEPT_BRANCHES = {"context": f"{EARLIER}context", "title": f"{EARLIER}title", "audio": "sound", "image": "picture"}
TURN_TAKING_FEATURES = 67
"""They end the context table, in the first format as now."""


@dataclass(frozen=True, slots=True, eq=False)
class RoleModel:
    network: RoleNetwork
    probes: Probes
    encode: Encode
    headings: Headings
    trained_on: str
    voice_model: str = ""
    """Whose speaker embeddings the sound branch learnt from."""

    @property
    def needs_media(self) -> bool:
        """Whether it reads each turn's sound or picture, which a stage of its own must then describe."""
        return "sound" in self.network.branches or "picture" in self.network.branches

    @staticmethod
    def load(path: AnyPath | None = None, models: AnyPath | None = None) -> "RoleModel":
        """The model in the file, or the shipped one. `models` is a folder that may hold the sentence encoder."""
        try:
            file = WeightsFile.load(Path(path or SHIPPED_MODEL))
            if file.notes.get("format") == FIRST_FORMAT:
                file = _migrated(file, WeightsFile.load(SHIPPED_MODEL))
            if file.notes.get("format") != FORMAT:
                raise ModelError(f"{path} is not a role model of the present format.")
            probes = Probes.among(file.arrays)
            network = RoleNetwork({key: file.arrays[key] for key in file.arrays.keys() - probes.arrays().keys()})
            network.try_out()
            trained_on, voice_model = file.notes["trained_on"], file.notes["voice_model"]
        except (ModelError, AttributeError, LookupError, ValueError) as error:
            fault = error if isinstance(error, ModelError) else f"{path} cannot be read as a role model ({error})."
            raise ModelError(f"{fault} Give a file that `castlist train roles` wrote.") from error
        encode = encoder_in(ModelStore(Path(models) if models else None))
        return RoleModel(network, probes, encode, file.headings, trained_on, voice_model)

    def to_bytes(self) -> bytes:
        notes = {
            "format": FORMAT,
            "trained_on": self.trained_on,
            "voice_model": self.voice_model,
        }
        return WeightsFile({**self.network.weights, **self.probes.arrays()}, self.headings, notes).to_bytes()


def _migrated(first: WeightsFile, shipped: WeightsFile) -> WeightsFile:
    """One network whose scores are the mean of the user's and the shipped one's: their fusion layers side by side.

    The user's keeps all that it learnt of turn-taking, titles, sound and pictures. It read words through lists that
    are gone, so the shipped one reads them instead.
    """
    kept = {old: new for old, new in _KEPT_BRANCHES.items() if old in first.notes["branches"].split()}
    size = shipped.arrays[f"{OUTPUT}.weight"].shape[1]

    def widened(arrays: Mapping[str, NDArray], before: int, after: int) -> dict[str, NDArray]:
        return {
            key: np.pad(array, [(before, after), (0, 0)][: array.ndim]) if key.startswith("fusion.entries") else array
            for key, array in arrays.items()
        }

    own = {
        key.replace(f".{old}.", f".{new}."): array
        for old, new in kept.items()
        for key, array in first.arrays.items()
        if f".{old}." in key
    }
    for name in kept.keys() & {"context", "title"}:
        for part, blank in (("reader.centre", 0), ("reader.spread", 1), ("layers.0.weight", 0)):
            array = own[key := f"branches.{EARLIER}{name}.{part}"]
            own[key] = np.full((*array.shape[:-1], len(shipped.headings[name])), blank, np.float32)
            same = slice(-TURN_TAKING_FEATURES, None) if name == "context" else slice(array.shape[-1])
            own[key][..., same] = array[..., same]
    weights, biases = ([file.arrays[f"{OUTPUT}.{part}"] for file in (shipped, first)] for part in ("weight", "bias"))
    output = {f"{OUTPUT}.weight": np.hstack(weights) / 2, f"{OUTPUT}.bias": np.mean(biases, axis=0)}
    notes = {**first.notes, "format": FORMAT}
    arrays = widened(shipped.arrays, 0, weights[1].shape[1]) | widened(own, size, 0) | output
    return WeightsFile(arrays, shipped.headings, notes)

"""The ONNX graphs behind each model: converted where they need it, and tried before they are trusted."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ...records import Floats, ModelError
from ..runtime.device import Device
from ..runtime.network import Network, load_network
from . import registry
from .conversion import conversion
from .model_store import ModelStore
from .registry import Model
from .sources import ModelFile


@dataclass(frozen=True, slots=True)
class OnnxGraph:
    file: ModelFile
    inputs: tuple[tuple[int, ...], ...]
    """The shapes of a trial input."""
    output: tuple[int, ...]
    """The shape of the first output for it."""
    converter: str | None = None
    """The module under `conversion` that makes the graph from the file."""
    peak: float = 1.0
    """The largest value that an input takes."""
    bears_half: bool = False
    """Whether float16 moves its outputs by less than 1%. It moves Silero's by a tenth."""

    def load(self, store: ModelStore, device: Device) -> Network:
        return load_network(self.path(store), device, bears_half=self.bears_half)

    def path(self, store: ModelStore) -> Path:
        """The graph's file. It is converted once, and put through its self-check once for each set of runtimes."""
        name, source = f"{Path(self.file.name).stem}-{_CONVERSIONS}", store.path(self.file)
        graph = source
        try:
            if self.converter:
                graph = store.converted(f"{name}.onnx", [self.file], conversion(self.converter))
            store.converted(
                f"{name}-{runtime_versions()}.checked", [self.file], lambda _, seal: self._check(graph, seal)
            )
        except (OSError, ImportError, ModelError):
            raise
        except Exception as error:  # each library has its own errors for a file that it cannot make sense of
            if store.digest(source) != self.file.sha256:
                advice = f"{source} is not the model that its name says, or it is damaged. Replace or remove it."
            else:
                cause = str(error).partition("\n")[0]
                advice = f"{source.name} is sound, but the installed libraries cannot run it ({cause}). {_UPGRADE}"
            raise ModelError(advice) from error
        return graph

    def trial_input(self, seed: int) -> list[Floats]:
        random = np.random.default_rng(seed)
        return [self.peak * random.random(shape, np.float32) for shape in self.inputs]

    def _check(self, graph: Path, seal: Path) -> None:
        """A runtime can be wrong without a word, so ONNX Runtime's answer must be torch's too."""
        network = load_network(graph, Device())
        first, second = (network(*self.trial_input(seed))[0] for seed in (0, 1))
        if first.shape != self.output or not np.isfinite(first).all() or np.array_equal(first, second):
            raise ValueError("it fails its self-check")
        try:
            expected = load_network(graph, Device(through_torch=True))(*self.trial_input(0))[0]
        except (ModelError, NotImplementedError, TypeError):  # another export, with an operator that torch's lacks
            expected = first
        if not np.abs(first - expected).max() <= _TOLERANCE * np.abs(expected).max():
            raise ModelError(
                f"ONNX Runtime and torch disagree on {self.file.name}, so one of them miscomputes it"
                f" ({runtime_versions()}). {_UPGRADE}"
            )
        seal.touch()


def runtime_versions() -> str:
    import onnxruntime

    return f"onnxruntime-{onnxruntime.__version__}-torch-{version('torch')}"


_CONVERSIONS = 1  # goes up whenever a converter changes
_TOLERANCE = 0.01  # of the largest output; sound runtimes agree ten times closer
_UPGRADE = "Try `pip install --upgrade onnxruntime torch torchvision`."
_PNET, _RNET, _ONET = registry.MTCNN.files

GRAPHS: dict[Model, tuple[OnnxGraph, ...]] = {
    registry.YUNET: (OnnxGraph(registry.YUNET.files[0], ((1, 3, 64, 96),), (1, 96, 1), "yunet", 255, bears_half=True),),
    registry.MTCNN: (
        OnnxGraph(_PNET, ((1, 3, 25, 32),), (1, 4, 8, 11), "mtcnn"),
        OnnxGraph(_RNET, ((2, 3, 24, 24),), (2, 4), "mtcnn"),
        OnnxGraph(_ONET, ((2, 3, 48, 48),), (2, 4), "mtcnn"),
    ),
    registry.SFACE: (OnnxGraph(registry.SFACE.files[0], ((2, 3, 112, 112),), (2, 128), "sface", 255, bears_half=True),),
    registry.DLIB: (OnnxGraph(registry.DLIB.files[0], ((2, 3, 150, 150),), (2, 128), "dlib", 255, bears_half=True),),
    registry.FACE_MESH: (
        OnnxGraph(registry.FACE_MESH.files[0], ((2, 3, 192, 192),), (2, 1404, 1, 1), "face_mesh", bears_half=True),
    ),
    registry.PP_OCR: (
        OnnxGraph(registry.TEXT_DETECTOR, ((1, 3, 64, 96),), (1, 1, 64, 96)),
        OnnxGraph(registry.TEXT_READER, ((1, 3, 48, 64),), (1, 8, 18710)),
    ),
    registry.PYANNOTE: (OnnxGraph(registry.PYANNOTE.files[0], ((2, 1, 16000),), (2, 56, 7), "segmentation"),),
    registry.SILERO: (OnnxGraph(registry.SILERO.files[0], ((4, 576), (1, 1, 128), (1, 1, 128)), (4,)),),
    registry.CAMPP: (OnnxGraph(registry.CAMPP.files[0], ((2, 150, 80),), (2, 192), bears_half=True),),
    registry.GE2E: (OnnxGraph(registry.GE2E.files[0], ((2, 150, 201),), (2, 256), "ge2e"),),
}

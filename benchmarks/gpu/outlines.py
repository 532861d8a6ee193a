"""Each ONNX graph without its weights, so that it can be run with random ones.

python -m benchmarks.gpu.outlines    writes them again, on a machine that has every model
"""

import json
import math
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from . import IS_INSTALLED

FILE = Path(__file__).with_name("outlines.zip")
_MAX_SETTING_SIZE = 8
"""A smaller tensor is a setting, such as a scale, and is kept."""


@dataclass(frozen=True)
class Outline:
    name: str
    model: onnx.ModelProto
    inputs: list[list[int]]
    peak: float
    bears_half: bool

    def published(self) -> Path | None:
        """The real graph, if its file is on this machine."""
        if not IS_INSTALLED:
            return None
        from castlist.models.store.graphs import GRAPHS
        from castlist.models.store.model_store import ModelStore

        graph = next(graph for graphs in GRAPHS.values() for graph in graphs if Path(graph.file.name).stem == self.name)
        return graph.path(store) if (store := ModelStore()).find(graph.file) else None

    def at_random(self, folder: Path) -> Path:
        random = np.random.default_rng(0)
        variances = {node.input[4] for node in self.model.graph.node if node.op_type == "BatchNormalization"}
        for tensor in filter(lambda tensor: tensor.doc_string, _tensors(self.model)):
            shape, mean = tuple(tensor.dims), 1.0 if tensor.name in variances else float(tensor.doc_string)
            is_kernel = sum(size > 1 for size in shape) > 1
            values = (
                random.normal(0, (math.prod(shape) / shape[0]) ** -0.5, shape) if is_kernel else np.full(shape, mean)
            )
            tensor.raw_data = values.astype("<f4").tobytes()
        onnx.save(self.model, folder / self.name)
        return folder / self.name


def outlines() -> Iterator[Outline]:
    with zipfile.ZipFile(FILE) as archive:
        for name in archive.namelist():
            model = onnx.load_from_string(archive.read(name))
            yield Outline(name, model, *json.loads(model.doc_string))


def _tensors(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    return [*model.graph.initializer, *(node.attribute[0].t for node in model.graph.node if node.op_type == "Constant")]


def write() -> None:
    from castlist.models.store.graphs import GRAPHS
    from castlist.models.store.model_store import ModelStore

    with zipfile.ZipFile(FILE, "w", zipfile.ZIP_DEFLATED) as archive:
        for graph in (graph for graphs in GRAPHS.values() for graph in graphs):
            model = onnx.load(graph.path(ModelStore()))
            model.doc_string = json.dumps([graph.inputs, graph.peak, graph.bears_half])
            del model.metadata_props[:], model.graph.value_info[:]
            for tensor in _tensors(model):
                tensor.doc_string = ""
                if tensor.data_type == tensor.FLOAT and math.prod(tensor.dims) > _MAX_SETTING_SIZE:
                    tensor.doc_string = f"{numpy_helper.to_array(tensor).mean():.2g}"
                    tensor.ClearField("raw_data")
                    tensor.ClearField("float_data")
            archive.writestr(Path(graph.file.name).stem, model.SerializeToString())


if __name__ == "__main__":
    write()

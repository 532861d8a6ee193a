"""Makes the published YuNet graph take pictures of any size."""

from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper


def convert(paths: list[Path], target: Path) -> None:
    model = onnx.load(paths[0], load_external_data=False)
    height, width = model.graph.input[0].type.tensor_type.shape.dim[2:]
    height.dim_param, width.dim_param = "height", "width"
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    del model.graph.value_info[:]
    for constant in model.graph.initializer:  # vanishing weights give denormal floats, which are ten times slower
        if (values := numpy_helper.to_array(constant)).dtype == np.float32:
            constant.CopyFrom(numpy_helper.from_array(values * (np.abs(values) > 1e-12), constant.name))
    target.write_bytes(model.SerializeToString())

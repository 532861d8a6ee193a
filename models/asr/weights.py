"""Whisper's weights on a device, and the dense layers that they make: in floats, or in 8-bit integers."""

from collections.abc import Callable
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from ..runtime.device import Device, cpu_features
from ..runtime.network import RuntimeGraph
from .byte_tables import packed, product

Layer = Callable[[Tensor], Tensor]

LEVELS = 127
_TOLERANCE = 0.05  # rounding costs about 1%
EMBEDDING = "model.decoder.embed_tokens"
OUTPUT = "output"
"""In the published file, the output layer is the embedding. The integer form has a copy under this name."""


def quantised(values: Tensor) -> tuple[Tensor, Tensor]:
    """8-bit integers and a scale for each row. One scale for all would lose most rows to Whisper's few huge values."""
    scales = values.abs().amax(-1, keepdim=True).clamp_min_(1e-6).mul_(1 / (LEVELS - 1))  # bfloat16 rounds up to 127
    return (values / scales).round_().to(torch.int8), scales


class Weights:
    def __init__(self, path: Path, device: torch.device, dtype: torch.dtype) -> None:
        self._path, self._device, self._dtype = path, device, dtype
        with safe_open(path, "pt") as file:
            self._names = set(file.keys())

    def __getitem__(self, name: str) -> Tensor:
        return self._read(name).to(self._device, self._dtype, copy=True)

    @property
    def are_integers(self) -> bool:
        return f"{OUTPUT}.weight" in self._names

    def embedding(self) -> Layer:
        """Left in the mapped file on a CPU, since a programme uses few of its rows."""
        table = self._read(f"{EMBEDDING}.weight").to(self._device)
        return lambda tokens: table[tokens].to(self._dtype)

    def output_layer(self) -> Layer:
        return self.dense(OUTPUT if self.are_integers else EMBEDDING, few_rows=True)

    def dense(self, *names: str, few_rows: bool = False) -> Layer:
        """One layer whose output is that of the named ones, side by side. `few_rows`: it gets one for each beam."""
        parts = [self._read(f"{name}.weight") for name in names]
        bias = torch.cat(
            [
                self._read(f"{name}.bias").float() if f"{name}.bias" in self._names else torch.zeros(len(part))
                for name, part in zip(names, parts, strict=True)
            ]
        ).to(self._device, self._dtype)
        if parts[0].dtype == torch.int8:
            scales = torch.cat([self._read(f"{name}.scale") for name in names])
            return _integer_layer(torch.cat(parts), scales, bias, few_rows)
        weight = torch.cat(parts).to(self._device, self._dtype)
        return lambda x: functional.linear(x, weight, bias)

    def _read(self, name: str) -> Tensor:
        # Opened anew each time, so that the mapped file's pages do not all count as this process's memory.
        with safe_open(self._path, "pt") as file:
            return file.get_tensor(name)


def integer_layers_work(dtype: torch.dtype) -> bool:
    """Whether this torch has the operators, which it does not document, and gets the right answer from them here."""
    random = torch.Generator().manual_seed(0)
    weight, scales = quantised(torch.randn(96, 384, generator=random))
    x, bias = torch.randn(2, 5, 384, generator=random), torch.randn(96, generator=random)
    expected = functional.linear(x, weight * scales, bias)
    try:
        layers = [_integer_layer(weight, scales[:, 0].contiguous(), bias.to(dtype), few) for few in (False, True)]
        layers.append(lambda x: product(x, packed((weight * scales).T.expand(len(x), -1, -1))) + bias)
        return all((layer(x.to(dtype)) - expected).norm() < _TOLERANCE * expected.norm() for layer in layers)
    except (AttributeError, RuntimeError, TypeError):
        return False


def _integer_layer(weight: Tensor, scales: Tensor, bias: Tensor, few_rows: bool) -> Layer:
    """Without VNNI, oneDNN packs the weights at each call, which for few rows takes longer than the product."""
    return (_runtime_layer if few_rows and "vnni" not in cpu_features() else _onednn_layer)(weight, scales, bias)


def _onednn_layer(weight: Tensor, scales: Tensor, bias: Tensor) -> Layer:
    """Through the oneDNN operators that torch's own x86 quantisation compiles to."""
    prepacked, zeros = torch.ops.onednn.qlinear_prepack(weight, None), torch.zeros(len(weight), dtype=torch.int64)
    multiply = torch.ops.onednn.qlinear_pointwise.default

    def layer(x: Tensor) -> Tensor:
        levels, row_scales = quantised(x)
        unsigned = levels.view(torch.uint8).add_(128)  # the instructions multiply unsigned by signed
        sums = multiply(unsigned, 1.0, 128, prepacked, scales, zeros, None, 1.0, 0, x.dtype, "none", [], "")
        return torch.addcmul(bias, sums, row_scales, out=sums)

    return layer


def _runtime_layer(weight: Tensor, scales: Tensor, bias: Tensor) -> Layer:
    """The same through ONNX Runtime."""
    import onnx.parser

    outputs, inputs = weight.shape
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
        layer (float[n, beams, {inputs}] x) => (float[n, beams, {outputs}] y) <
            int8[{outputs}, {inputs}] weight = ["location": "given"],
            float[{outputs}] scales = ["location": "given"],
            float[{outputs}] bias = ["location": "given"],
            float least = {{1e-6}}, float step = {{{1 / (LEVELS - 1)}}}, uint8 zero = {{128}}
        > {{
            sizes = Abs(x)
            largest = ReduceMax<axes = [-1]>(sizes)
            peak = Max(largest, least)
            unit = Div(x, peak)
            levels = QuantizeLinear(unit, step, zero)
            columns = Transpose(weight)
            product = com.microsoft.MatMulIntegerToFloat(levels, columns, step, scales, zero)
            scaled = Mul(product, peak)
            y = Add(scaled, bias)
        }}""")
    constants = {"weight": weight.numpy(), "scales": scales.numpy(), "bias": bias.numpy()}
    graph = RuntimeGraph(model.SerializeToString(), Device(), constants)
    return lambda x: torch.from_numpy(graph(x.numpy())[0])

"""The ONNX operators that the project's graphs use, in torch, for operator sets 11 to 17.

Inputs come by position and attributes by name. An attribute that is not handled here is an error, not a wrong answer.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor
from torch.nn import functional

warnings.filterwarnings("ignore", "RNN module weights are not part")  # cuDNN copies them, which takes microseconds

_Ints = Sequence[int]
_TYPES = {TensorProto.FLOAT: torch.float32, TensorProto.INT64: torch.int64, TensorProto.INT32: torch.int32}


def _ints(value: Tensor | _Ints) -> list[int]:
    """Axes and shapes are attributes in older operator sets, and inputs in newer ones."""
    return value.tolist() if isinstance(value, Tensor) else list(value)


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise NotImplementedError(what)


def _padded(x: Tensor, pads: _Ints, mode: str = "constant", value: float | None = None) -> Tensor:
    """`pads` gives all the beginnings, then all the ends, of the last axes."""
    pairs = [*zip(pads[: len(pads) // 2], pads[len(pads) // 2 :], strict=True)]
    while pairs and pairs[0] == (0, 0):
        del pairs[0]
    return functional.pad(x, [amount for pair in reversed(pairs) for amount in pair], mode, value) if pairs else x


def _window_pads(x: Tensor, window: _Ints, strides: _Ints, pads: _Ints | None, auto_pad: str) -> list[int]:
    if auto_pad in ("NOTSET", "VALID"):
        return list(pads or [0] * 2 * len(window))
    _require(auto_pad == "SAME_UPPER", auto_pad)
    totals = [max(0, (math.ceil(n / s) - 1) * s + k - n) for n, k, s in zip(x.shape[2:], window, strides, strict=True)]
    return [total // 2 for total in totals] + [total - total // 2 for total in totals]


def _conv(
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None = None,
    *,
    group: int = 1,
    strides: _Ints = (),
    dilations: _Ints = (),
    pads: _Ints | None = None,
    auto_pad: str = "NOTSET",
    kernel_shape: _Ints = (),
) -> Tensor:
    rank = x.ndim - 2
    strides, dilations = list(strides or [1] * rank), list(dilations or [1] * rank)
    window = [(k - 1) * d + 1 for k, d in zip(kernel.shape[2:], dilations, strict=True)]
    pads = _window_pads(x, window, strides, pads, auto_pad)
    if pads[:rank] != pads[rank:]:
        x, pads = _padded(x, pads), [0] * rank
    return torch.convolution(x, kernel, bias, strides, pads[:rank], dilations, False, [0] * rank, group)


def _conv_transpose(
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None = None,
    *,
    strides: _Ints,
    group: int = 1,
    dilations: _Ints = (1, 1),
    pads: _Ints = (),
    kernel_shape: _Ints = (),
) -> Tensor:
    _require(not any(pads), "a padded ConvTranspose")
    return torch.conv_transpose2d(x, kernel, bias, strides, groups=group, dilation=dilations)


def _max_pool(
    x: Tensor,
    *,
    kernel_shape: _Ints,
    strides: _Ints = (1, 1),
    pads: _Ints | None = None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: _Ints = (),
) -> Tensor:
    _require(set(dilations) <= {1}, "a dilated MaxPool")
    x = _padded(x, _window_pads(x, kernel_shape, strides, pads, auto_pad), value=-math.inf)
    pool = torch.max_pool1d if x.ndim == 3 else torch.max_pool2d
    return pool(x, list(kernel_shape), list(strides), ceil_mode=bool(ceil_mode))


def _average_pool(
    x: Tensor, *, kernel_shape: _Ints, strides: _Ints, pads: _Ints = (), ceil_mode: int = 0, count_include_pad: int = 0
) -> Tensor:
    _require(not any(pads), "a padded AveragePool")
    pool = functional.avg_pool1d if x.ndim == 3 else functional.avg_pool2d
    return pool(x, tuple(kernel_shape), tuple(strides), 0, bool(ceil_mode))  # pyright: ignore[reportArgumentType]


def _batch_norm(
    x: Tensor, gain: Tensor, bias: Tensor, mean: Tensor, variance: Tensor, *, epsilon: float = 1e-5, **_training: float
) -> Tensor:
    return functional.batch_norm(x, mean, variance, gain, bias, eps=epsilon)


def _hard_sigmoid(x: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    is_torchs = math.isclose(alpha, 1 / 6, rel_tol=1e-5) and beta == 0.5
    return functional.hardsigmoid(x) if is_torchs else (alpha * x + beta).clamp(0, 1)


def _gemm(
    a: Tensor, b: Tensor, c: Tensor, *, alpha: float = 1, beta: float = 1, transA: int = 0, transB: int = 0
) -> Tensor:
    return torch.addmm(c, a.T if transA else a, b.T if transB else b, alpha=alpha, beta=beta)


def _lstm(
    x: Tensor,
    entry: Tensor,
    recurrent: Tensor,
    bias: Tensor,
    lengths: None = None,
    hidden: Tensor | None = None,
    cell: Tensor | None = None,
    *,
    hidden_size: int,
    direction: str = "forward",
) -> tuple[Tensor, Tensor, Tensor]:
    def in_torch_order(gates: Tensor) -> Tensor:
        entry, output, forget, cell = gates.chunk(4)
        return torch.cat([entry, forget, cell, output])

    _require(direction != "reverse" and lengths is None, "a reversed or ragged LSTM")
    ways = len(entry)
    blank = x.new_zeros(ways, x.shape[1], hidden_size)
    state = [blank if given is None else given.contiguous() for given in (hidden, cell)]
    weights = [
        in_torch_order(gates) for way in range(ways) for gates in (entry[way], recurrent[way], *bias[way].chunk(2))
    ]
    states, hidden, cell = torch.lstm(x, state, weights, True, 1, 0.0, False, ways == 2, False)
    return states.unflatten(2, (ways, hidden_size)).transpose(1, 2), hidden, cell


def _resize(
    x: Tensor,
    _roi: Tensor | None,
    scales: Tensor,
    *,
    mode: str,
    coordinate_transformation_mode: str,
    nearest_mode: str,
    **_cubic: float,
) -> Tensor:
    _require((mode, coordinate_transformation_mode, nearest_mode) == ("nearest", "asymmetric", "floor"), "this Resize")
    return functional.interpolate(x, scale_factor=scales.tolist()[2:], mode="nearest")


def _slice(x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor | None = None, steps: Tensor | None = None) -> Tensor:
    for index, axis in enumerate(range(len(starts)) if axes is None else _ints(axes)):
        kept = range(x.shape[axis])[int(starts[index]) : int(ends[index]) : 1 if steps is None else int(steps[index])]
        if kept.step < 0:
            x, kept = x.flip(axis), range(x.shape[axis] - 1 - kept.start, x.shape[axis] - 1 - kept.stop, -kept.step)
        x = x[(slice(None),) * (axis % x.ndim) + (slice(kept.start, kept.stop, kept.step),)]
    return x


def _gather(x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    return x[(slice(None),) * (axis % x.ndim) + (indices.tolist(),)]


def _unsqueeze(x: Tensor, axes: Tensor | _Ints) -> Tensor:
    positions = _ints(axes)
    for axis in sorted(position % (x.ndim + len(positions)) for position in positions):
        x = x.unsqueeze(axis)
    return x


def _reshape(x: Tensor, shape: Tensor, *, allowzero: int = 0) -> Tensor:
    return x.reshape([size if size or allowzero else x.shape[axis] for axis, size in enumerate(_ints(shape))])


def _innermost(x: Tensor, axis: int) -> Tensor:
    _require(axis % x.ndim == x.ndim - 1, "Softmax along an inner axis")  # where the operator sets disagree
    return x


def _reduce_prod(x: Tensor, *, keepdims: int = 1) -> Tensor:
    return x.prod().reshape([1] * x.ndim * keepdims)


SETTINGS = {"Pad", "Resize"}
"""Python reads these operators' inputs after the first, so those stay on the CPU."""
OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "AveragePool": _average_pool,
    "BatchNormalization": _batch_norm,
    "Cast": lambda x, to: x.to(_TYPES[to]),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Constant": lambda value: value,
    "ConstantOfShape": lambda shape, value: value.reshape(()).expand(_ints(shape)),
    "Conv": _conv,
    "ConvTranspose": _conv_transpose,
    "Div": lambda a, b: torch.div(a, b, rounding_mode=None if a.is_floating_point() else "trunc"),
    "Equal": torch.eq,
    "Erf": torch.erf,
    "Expand": lambda x, shape: x.expand(torch.broadcast_shapes(x.shape, _ints(shape))),
    "Flatten": lambda x, axis=1: x.reshape(math.prod(x.shape[:axis]), -1),
    "Gather": _gather,
    "Gelu": functional.gelu,
    "Gemm": _gemm,
    "GlobalAveragePool": lambda x: x.mean(list(range(2, x.ndim)), keepdim=True),
    "HardSigmoid": _hard_sigmoid,
    "Identity": lambda x: x,
    "InstanceNormalization": lambda x, gain, bias, epsilon=1e-5: functional.group_norm(
        x, len(gain), gain, bias, epsilon
    ),
    "LSTM": _lstm,
    "LeakyRelu": lambda x, alpha=0.01: functional.leaky_relu(x, alpha),
    "LogSoftmax": lambda x, axis=-1: _innermost(x, axis).log_softmax(-1),
    "MatMul": torch.matmul,
    "MaxPool": _max_pool,
    "Mul": torch.mul,
    "PRelu": lambda x, slopes: torch.where(x < 0, x * slopes, x),
    "Pad": lambda x, pads, value=None, mode="constant": _padded(
        x, _ints(pads), mode, None if value is None else float(value)
    ),
    "Pow": torch.pow,
    "ReduceMean": lambda x, axes, keepdims=1: x.mean(_ints(axes), keepdim=bool(keepdims)),
    "ReduceProd": _reduce_prod,
    "Relu": torch.relu,
    "Reshape": _reshape,
    "Resize": _resize,
    "Shape": lambda x: torch.tensor(x.shape),
    "Sigmoid": torch.sigmoid,
    "Slice": _slice,
    "Softmax": lambda x, axis=-1: _innermost(x, axis).softmax(-1),
    "Sqrt": torch.sqrt,
    "Squeeze": lambda x, axes=None: x.squeeze() if axes is None else x.squeeze(_ints(axes)),
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": _unsqueeze,
    "Where": torch.where,
}

"""Layers that take numpy arrays and torch tensors alike, so that the code that is trained is the code that runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ...records import Floats, ModelError

Array = Any
Weights = Mapping[str, Array]


def read_weights(path: Path) -> dict[str, Array]:
    try:
        arrays = load_file(path)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} cannot be read ({error}). It is part of castlist: install castlist again.") from error
    return {name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in arrays.items()}


def write_weights(weights: Weights, path: Path) -> None:
    path.write_bytes(save({name: array.astype(np.float16) for name, array in weights.items()}))


def unchanged(values: Array) -> Array:
    """Stands where training puts dropout."""
    return values


def lookup(table: Array, rows: Array) -> Array:
    if isinstance(table, np.ndarray):
        return table[rows]
    return table.index_select(0, rows.reshape(-1)).reshape(*rows.shape, -1)


def relu(values: Array) -> Array:
    return np.maximum(values, 0) if isinstance(values, np.ndarray) else values.relu()


def dense(weights: Weights, name: str, values: Array) -> Array:
    flat = values.reshape(-1, values.shape[-1]) @ weights[name] + weights[f"{name}.bias"]
    return flat.reshape(*values.shape[:-1], flat.shape[-1])


def convolve(xp: Any, weights: Weights, name: str, values: Array, step: int = 1) -> Array:
    """Mixes each token with those `step` before and after it. `step` tokens are lost at each end."""
    taps = [values[:, : -2 * step], values[:, step:-step], values[:, 2 * step :]]
    return relu(dense(weights, name, xp.concatenate(taps, axis=-1)))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)

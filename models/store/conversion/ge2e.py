"""Resemblyzer's GE2E voice encoder, from its torch checkpoint."""

from pathlib import Path

import librosa
import numpy as np
import torch

from ....records import Floats
from ...voice.spectra import SAMPLE_RATE
from .builder import GraphBuilder


def convert(paths: list[Path], target: Path) -> None:
    """The graph takes power spectra: the mel filters are its first layer, so that a run need not import librosa."""
    # The store lets a pickle through only when it matches the published hash. torch has no safe reader of its old form.
    checkpoint = torch.load(paths[0], map_location="cpu", weights_only=False)
    weights = {name: tensor.numpy() for name, tensor in checkpoint["model_state"].items()}
    filters = librosa.filters.mel(sr=SAMPLE_RATE, n_fft=400, n_mels=40)

    def gates(name: str) -> Floats:
        """From torch's order (input, forget, cell, output) to ONNX's."""
        entry, forget, cell, output = np.split(weights[f"lstm.{name}"], 4)
        return np.concatenate([entry, output, forget, cell])[None]

    graph = GraphBuilder(["windows", "frames", filters.shape[1]])
    x = graph.node("Transpose", graph.node("MatMul", graph.INPUT, filters.T), perm=[1, 0, 2])
    for layer in range(3):
        bias = np.concatenate([gates(f"bias_ih_l{layer}"), gates(f"bias_hh_l{layer}")], axis=1)
        states = graph.node(
            "LSTM", x, gates(f"weight_ih_l{layer}"), gates(f"weight_hh_l{layer}"), bias, hidden_size=256
        )
        x = graph.node("Squeeze", states, [1])
    last = graph.node("Gather", x, -1, axis=0)
    embedding = graph.node("Gemm", last, weights["linear.weight"].T, weights["linear.bias"])
    graph.save({"embedding": graph.node("Relu", embedding)}, target)

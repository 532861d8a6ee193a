"""Whisper small's encoder and decoder, with the published weights or random ones."""

from collections.abc import Callable
from pathlib import Path
from zlib import crc32

import torch

from castlist.models.asr.network import WhisperNetwork
from castlist.models.asr.weights import EMBEDDING, Weights
from castlist.models.runtime.device import Device

from . import IS_INSTALLED

WIDTH, BANDS, STEPS, TOKENS, BEAMS = 768, 80, 1500, 100, 2
_CONFIG = {
    "d_model": WIDTH,
    "encoder_attention_heads": 12,
    "encoder_layers": 12,
    "decoder_layers": 12,
    "alignment_heads": [(5, 3)],
}
_SHAPES = {
    "conv1": (WIDTH, BANDS, 3),
    "conv2": (WIDTH, WIDTH, 3),
    "embed_positions": (STEPS, WIDTH),
    EMBEDDING.rpartition(".")[2]: (51865, WIDTH),
    "fc1": (4 * WIDTH, WIDTH),
    "fc2": (WIDTH, 4 * WIDTH),
}


class _RandomWeights(Weights):
    def __init__(self, device: torch.device, dtype: torch.dtype) -> None:
        self._device, self._dtype, self._names = device, dtype, set()

    def _read(self, name: str) -> torch.Tensor:
        *_, layer, kind = name.split(".")
        if kind == "bias" or layer.endswith("norm"):
            return torch.full((WIDTH,), float(kind != "bias"))
        values = torch.randn(_SHAPES.get(layer, (WIDTH, WIDTH)), generator=torch.manual_seed(crc32(name.encode())))
        return values * values[0].numel() ** -0.5


def published() -> Path | None:
    if not IS_INSTALLED:
        return None
    from castlist.models.store import model_store, registry

    return model_store.ModelStore().find(registry.whisper("small").files[0])


def passes(path: Path | None, device: Device, windows: int) -> dict[str, Callable[[], torch.Tensor]]:
    """The encoder on one window of 30 s, and the decoder on `TOKENS` tokens of several windows."""
    place = torch.device(device.name), torch.float16 if device.half else torch.float32
    network = WhisperNetwork(
        _CONFIG, Weights(path, *place) if path else _RandomWeights(*place), {}, records=device.records
    )
    features = (torch.rand(BANDS, 2 * STEPS, generator=torch.manual_seed(0)) - 0.5).to(*place)
    encoded = network.encode(features)

    def decode() -> torch.Tensor:
        state, tokens = network.start([encoded] * windows, TOKENS, BEAMS), torch.ones(windows, BEAMS, device=place[0])
        advance = network.stepping(state)
        return [advance(tokens.long() + step)[0] for step in range(TOKENS)][-1][0]

    return {"encoder": lambda: network.encode(features).states, "decoder": decode}

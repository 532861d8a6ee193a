"""Whisper with its dense layers in 8-bit integers."""

from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file

from ...asr.weights import EMBEDDING, OUTPUT, quantised


def convert(paths: list[Path], target: Path) -> None:
    tensors = {}

    def add_layer(layer: str, name: str) -> None:
        weight, scales = quantised(file.get_tensor(name).float())
        tensors[f"{layer}.weight"], tensors[f"{layer}.scale"] = weight, scales[:, 0].contiguous()

    with safe_open(paths[0].with_name("model.safetensors"), "pt") as file:
        for name in file.keys():  # noqa: SIM118
            if name.endswith(("_proj.weight", "fc1.weight", "fc2.weight")):
                add_layer(name.removesuffix(".weight"), name)
            else:
                tensors[name] = file.get_tensor(name).half()  # as Whisper was trained and first published
        add_layer(OUTPUT, f"{EMBEDDING}.weight")
    save_file(tensors, target)

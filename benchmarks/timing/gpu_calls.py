"""Counts, on the CPU, what the picture networks would ask of a GPU: calls, torch operators and shapes.

python benchmarks/timing/gpu_calls.py VIDEO [SECONDS]
"""

from collections import Counter, defaultdict
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
import typer
from torch.utils._python_dispatch import TorchDispatchMode

from castlist.models.runtime.device import Device
from castlist.models.runtime.torch_graph import TorchGraph
from castlist.models.store.model_store import ModelStore
from castlist.models.store.selection import select_models
from castlist.models.toolkit import Toolkit
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.pictures import decode_pictures
from castlist.pipeline.faces.tracking import FaceFollower
from castlist.pipeline.ocr import TextFollower
from castlist.pipeline.shots.detection import ShotFinder


class Counting(TorchDispatchMode):
    """Views and sums of shapes launch nothing, so only new floats count."""

    def __init__(self) -> None:
        super().__init__()
        self.operators = 0

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        self.operators += not func.is_view and isinstance(result, torch.Tensor) and result.is_floating_point()
        return result


def main(video: Path, seconds: float = typer.Argument(60.0)) -> None:
    calls, operators, shapes = Counter[str](), Counter[str](), defaultdict[str, set[Any]](set)
    build, forward, names = TorchGraph.__init__, TorchGraph._forward, dict[TorchGraph, str]()

    def counted(graph: TorchGraph, inputs: Any, size: int) -> Any:
        with Counting() as counting:
            outputs = forward(graph, inputs, size)
        name = names[graph]
        calls[name] += 1
        operators[name] += counting.operators
        shapes[name].add((size, *inputs[0].shape[1:]))
        return outputs

    def named(graph: TorchGraph, path: Path, *others: Any, **options: Any) -> None:
        names[graph] = path.stem
        build(graph, path, *others, **options)

    TorchGraph.__init__, TorchGraph._forward = named, counted  # pyright: ignore[reportAttributeAccessIssue]
    kit, end_s = Toolkit(store := ModelStore(), select_models(store), Device(through_torch=True)), 0.0
    followers = FaceFollower(kit.face_detector, kit.face_embedder, kit.lip_reader), TextFollower(*kit.text_models)
    with Media(video) as media:
        for frame in takewhile(lambda frame: frame.time < seconds, ShotFinder().mark(decode_pictures(media))):
            end_s = frame.time
            for follower in followers:
                follower.see(frame)
    for follower in followers:
        follower.finish(end_s)
    rows = {name: (calls[name], operators[name], len(shapes[name])) for name in calls}
    for name, (called, run, count) in (rows | {"all": map(sum, zip(*rows.values(), strict=True))}).items():
        print(f"{name}: {called / end_s:.2f} calls and {run / end_s:.0f} operators a second, in {count} shapes")


if __name__ == "__main__":
    typer.run(main)

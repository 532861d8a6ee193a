"""The checks and timings. The exit status is 1 if a network fails or disagrees with the CPU."""

import argparse
import gc
import os
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.typing import NDArray

from castlist.models.runtime.device import Device
from castlist.models.runtime.torch_graph import TorchGraph

from . import whisper
from .outlines import Outline, outlines

TIMED_S = 1.0
TOLERANCE = 0.05
"""Of the answer's norm. float16 and TF32 cost about a hundredth."""
WINDOWS = 16
# A batch as a run gives it, by part of the graph's name. Any other graph gets 64 of its trial input.
BATCHES = {
    "yunet": (8, 3, 288, 512),
    "pnet": (1, 3, 154, 274),
    "_det_": (8, 3, 384, 640),
    "_rec_": (8, 3, 48, 640),
    "segmentation": (64, 1, 160_000),
}


def report(
    name: str, path: Path | None, found: NDArray, expected: NDArray, run: Callable[[], object], items: int
) -> bool:
    error = float(np.linalg.norm(found - expected) / np.linalg.norm(expected))
    run()  # the first call of a shape also plans it
    calls, started = 0, time.perf_counter()
    while (spent_s := time.perf_counter() - started) < TIMED_S:
        run()
        calls += 1
    verdict, weights = "agrees" if error <= TOLERANCE else "DIFFERS", "published" if path else "random"
    speed = f"{items:6} {1000 * spent_s / calls:10.1f} {items * calls / spent_s:10.1f}"
    print(f"{name[:40]:40} {weights:9} {verdict:7} {error:8.1e} {speed}", flush=True)
    return error <= TOLERANCE


def try_graph(outline: Outline, device: Device) -> bool:
    with TemporaryDirectory() as folder:
        path = (published := outline.published()) or outline.at_random(Path(folder))
        on_cpu = TorchGraph(path, Device(threads=device.threads), half=False)
        network = TorchGraph(path, device, half=device.half and outline.bears_half)
    first, *others = outline.inputs
    batch = next((shape for part, shape in BATCHES.items() if part in outline.name), (64, *first[1:]))
    random = np.random.default_rng(0)
    trial, full = (
        [outline.peak * random.random(shape, np.float32) for shape in shapes]
        for shapes in (outline.inputs, [batch if device.is_gpu else first, *others])
    )
    return report(outline.name, published, network(*trial)[0], on_cpu(*trial)[0], lambda: network(*full), len(full[0]))


@torch.inference_mode()
def try_whisper(device: Device) -> bool:
    path, windows = whisper.published(), WINDOWS if device.is_gpu else 1
    expected = {part: run().numpy() for part, run in whisper.passes(path, Device(), 1).items()}
    agrees = True
    for (part, run), items in zip(
        whisper.passes(path, device, windows).items(), (1, windows * whisper.TOKENS), strict=True
    ):
        agrees &= report(
            f"whisper-small {part}",
            path,
            run().float().cpu().numpy(),
            expected[part],
            lambda run=run: run().cpu(),
            items,
        )
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda:0" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--only", default="", help="part of a network's name")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--unrecorded", action="store_true", help="launch each kernel on its own, with no CUDA graph")
    given = parser.parse_args()
    on_gpu = given.device != "cpu"
    device = Device(given.device, True, given.threads, half=on_gpu, records=on_gpu and not given.unrecorded)
    place = torch.cuda.get_device_name(device.name) if device.is_gpu else "the CPU: NO GPU IS MEASURED"
    print(f"torch {torch.__version__} on {place}. Items are pictures, lines, faces, windows of sound, or tokens.")
    print(f"{'network':40} {'weights':9} {'vs CPU':7} {'error':>8} {'items':>6} {'ms a call':>10} {'items/s':>10}")
    trials = {outline.name: lambda outline=outline: try_graph(outline, device) for outline in outlines()}
    failed = False
    for name, trial in (trials | {"whisper": lambda: try_whisper(device)}).items():
        gc.collect()  # a recording must not be freed while the next is made
        try:
            failed |= given.only in name and not trial()
        except (RuntimeError, NotImplementedError) as error:
            failed = True
            print(f"{name[:40]:40} FAILS: {str(error).splitlines()[0]}")
    return int(failed)


raise SystemExit(main())

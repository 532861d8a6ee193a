"""The command that rebuilds the mention encoder, the name tagger and the attribution model."""

import argparse
import gc
import sys
import tempfile
from pathlib import Path

import torch

from ...models import WEIGHTS
from ...records import CastlistError
from .recipe import STEPS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m castlist.training.mentions", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds roles/ and benchmarks/repere-dev/")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--cache", type=Path, help="keeps the names that were marked in the transcripts")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="the others' weights are in --output")
    arguments = parser.parse_args()
    gc.set_threshold(100_000)  # millions of tokens stay alive, and the collector would go through them again and again
    torch.set_flush_denormal(True)  # the gradients of sure examples are tiny, and such numbers are slow
    with tempfile.TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        for folder in (cache, arguments.output):
            folder.mkdir(parents=True, exist_ok=True)
        for name in filter(arguments.steps.__contains__, STEPS):
            print(f"Training the {name}", flush=True)
            torch.manual_seed(0)
            STEPS[name](arguments.data, cache, arguments.output)


if __name__ == "__main__":
    try:
        main()
    except CastlistError as error:
        sys.exit(str(error))

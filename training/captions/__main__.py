"""Rebuilds the caption model's lexicon and network."""

import random
from pathlib import Path
from typing import Annotated

import typer

from ...models.ocr.caption_model import WEIGHTS, CaptionModel
from ..transcripts import read_episodes
from .corpora import HELD_OUT_FOLD
from .lines import LineMaker
from .material import gather
from .network import fit, make_batches
from .vocabulary import build_lexicon, load_locales


def train(
    data: Annotated[Path, typer.Argument(help="The folder that holds caption-text/ and roles/.")],
    out: Annotated[Path, typer.Option(help="Where the two weights files go.")] = WEIGHTS,
    lines: int = 900_000,
    epochs: int = 3,
    seed: int = 0,
) -> None:
    episodes, locales = read_episodes(data / "roles"), load_locales()
    lexicon = build_lexicon(locales, episodes)
    maker = LineMaker(gather(data, {HELD_OUT_FOLD}, locales, episodes, lexicon), seed)
    rng = random.Random(seed)
    network = fit(make_batches((maker.line() for _ in range(lines)), lexicon, rng), epochs, rng)
    out.mkdir(parents=True, exist_ok=True)
    CaptionModel(lexicon, network).save(out)


if __name__ == "__main__":
    typer.run(train)

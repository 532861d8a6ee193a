"""Trains the shipped role model: `python -m castlist.training.roles DATA_DIR`."""

import argparse
from pathlib import Path

from ...fusion.roles.inputs import input_headings
from ...models.roles.role_model import SHIPPED_MODEL, RoleModel
from ...models.roles.words import WordTable
from ..transcripts import read_episodes
from .fitting import train_on_transcripts
from .windows import lessons_from


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds roles/")
    parser.add_argument("--output", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    episodes = read_episodes(arguments.data / "roles")
    network = train_on_transcripts([lessons for _, lessons in lessons_from(episodes, WordTable.load(), seed=0)], seed=0)
    sources = ", ".join(sorted({episode.source for episode in episodes}))
    arguments.output.write_bytes(
        RoleModel(network, input_headings(), f"{len(episodes)} transcripts ({sources})").to_bytes()
    )
    print(f"Written to {arguments.output}")


if __name__ == "__main__":
    main()

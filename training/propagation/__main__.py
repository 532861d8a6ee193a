"""The command that rebuilds the learnt parts of name propagation."""

import argparse
import sys
from pathlib import Path

from ...fusion.config import FusionConfig
from ...models.mentions.attribution import AttributionModel
from ...models.propagation import SHIPPED
from ...models.roles.role_model import RoleModel
from ...records import CastlistError
from .recipe import SETS, fit, read_set, training_videos


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m castlist.training.propagation", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="the weights file to write")
    arguments = parser.parse_args()
    fusion = FusionConfig(RoleModel.load(None), AttributionModel.load())
    annotated = (pair for name in SETS for pair in read_set(arguments.data / "benchmarks" / name))
    fit([video for pair in annotated for video in training_videos(*pair, fusion)]).save(arguments.output)


if __name__ == "__main__":
    try:
        main()
    except CastlistError as error:
        sys.exit(str(error))

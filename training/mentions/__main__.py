"""The command that rebuilds the mention encoder, the name tagger and the attribution model."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from ...models import WEIGHTS
from ...models.mentions.word_lists import WORD_LISTS
from ...records import CastlistError
from .name_stock import word_lists
from .recipe import LEFT_OUT, read_scripts, train
from .staging import repere_programmes


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m castlist.training.mentions", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds roles/ and benchmarks/repere-dev/")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS, help="where the weights go")
    parser.add_argument("--cache", type=Path, help="keeps what the teacher said, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        for folder in (cache, arguments.output):
            folder.mkdir(parents=True, exist_ok=True)
        heard = repere_programmes(arguments.data / "benchmarks" / "repere-dev")
        print("Marking the names in the transcripts")
        scripts = [script for script in read_scripts(arguments.data, cache) if script.source != LEFT_OUT]
    (arguments.output / WORD_LISTS.name).write_text(json.dumps(word_lists(), indent=0))
    tagger, model = train(scripts, heard, print)
    for part in (model.encoder, tagger, model):
        part.save(arguments.output)


if __name__ == "__main__":
    try:
        main()
    except CastlistError as error:
        sys.exit(str(error))

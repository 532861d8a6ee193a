"""What a name list costs, how many near misses it corrects, and how many unlisted people it captures.

python benchmarks/naming/name_lists.py DATA_DIR
"""

import argparse
import gzip
import json
import string
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from castlist.formats.name_list import read_name_list
from castlist.formats.text import csv_text
from castlist.fusion.names.attribution import attribute
from castlist.fusion.names.spelling import respell
from castlist.models.mentions.attribution import AttributionModel
from castlist.models.mentions.tagger import NameTagger, find_mentions
from castlist.records import name_key, tidy_name
from castlist.records.names.keys import bare_name
from castlist.records.names.lookup import listed_as_heard, listed_as_read
from castlist.records.names.name_list import ListedPerson, NameList
from castlist.training.degrade import misheard
from castlist.training.mentions.name_stock import name_stock
from castlist.training.mentions.scripts import untagged_script
from castlist.training.mentions.staging import stage
from castlist.training.transcripts import read_episodes

LONG_LIST = 100_000
SAMPLE = 500


def misread(name: str, random: Random) -> str:
    position = random.choice([i for i, letter in enumerate(name) if letter.isalpha()])
    return (
        name[:position]
        + random.choice(string.ascii_lowercase.replace(name[position].lower(), ""))
        + name[position + 1 :]
    )


def misheard_name(name: str, random: Random) -> str:
    return " ".join(misheard(word, random) if i else word for i, word in enumerate(name.split()))


def print_corrections(listed: Sequence[str], unlisted: Sequence[str], filler: Sequence[str], random: Random) -> None:
    examples: set[tuple[str, str]] = set()
    print("\n| Names listed | Source | Near misses corrected | Given to another | Unlisted captured, of 1,000 |")
    print("|---|---|---|---|---|")
    sources: list[tuple[str, Callable[[str, Random], str], Callable[[str, NameList], str | None]]] = [
        ("read", misread, listed_as_read),
        ("heard", misheard_name, listed_as_heard),
    ]
    for names in (listed, [*listed, *filler][:LONG_LIST]):
        name_list = NameList(tuple(ListedPerson(name) for name in names))
        for source, spoil, correct in sources:
            answers = [(name, correct(spoil(name, random), name_list)) for name in listed]
            right = sum(name == answer for name, answer in answers)
            wrong = sum(answer not in (name, None) for name, answer in answers)
            captured = [(n, a) for n in unlisted if not name_list.find(n) and (a := correct(n, name_list))]
            examples.update(captured)
            print(f"| {len(names)} | {source} | {right / len(listed):.1%} | {wrong} | {len(captured)} |")
    print("\nCaptured:", "; ".join(f"{name} as {answer}" for name, answer in sorted(examples)))


def print_costs(data: Path, names: Sequence[str], random: Random) -> None:
    episode = next(episode for episode in read_episodes(data / "roles") if episode.source == "cnn")
    cues, model = stage(untagged_script(episode), random, 1.0).cues, AttributionModel.load()
    cues = replace(cues, mentions=find_mentions(cues.words, NameTagger.load()))

    def seconds(name_list: NameList) -> float:
        start = time.process_time()
        attribute(respell(cues, name_list), name_list, model)
        return time.process_time() - start

    print(
        f"\nCPU seconds for a programme of {cues.duration_s / 60:.0f} minutes. With no list: {seconds(NameList()):.2f}"
    )
    files = {
        "names.txt": "\n".join(names),
        "names.csv": csv_text(["name", "role", "id"], [(n, "other", 1) for n in names]),
    }
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            Path(folder, file).write_bytes(text.encode())
            start = time.process_time()
            name_list = read_name_list(Path(folder, file))
            reading_s = time.process_time() - start
            print(
                f"{file}: reading {reading_s:.2f}, first video {seconds(name_list):.2f}, later {seconds(name_list):.2f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, random = parser.parse_args().data, Random(0)
    with gzip.open(data / "caption-text" / "aapb-gold.jsonl.gz", "rt", encoding="utf-8") as lines:
        written = [tidy_name(bare_name(json.loads(line)["name"] or "")) for line in lines]
    real = sorted({name_key(name): name for name in written if len(name.split()) > 1}.values())
    random.shuffle(real)
    filler = [" ".join(name_stock().person("en", random)) for _ in range(LONG_LIST)]
    print_costs(data, filler, random)
    print_corrections(real[:SAMPLE], real[SAMPLE : 3 * SAMPLE], filler, random)


if __name__ == "__main__":
    main()

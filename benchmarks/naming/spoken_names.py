"""How many speakers get their name from the transcript alone, on the network that training leaves out.

python benchmarks/naming/spoken_names.py DATA_DIR [--degraded]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from castlist.fusion.names.attribution import attribute
from castlist.models.mentions.attribution import AttributionModel
from castlist.models.mentions.tagger import find_mentions, name_tagger
from castlist.models.mentions.tokens import joined
from castlist.records import Turn, name_key
from castlist.records.names.comparison import SAME_PERSON, name_likeness
from castlist.records.names.name_list import NameList
from castlist.training.mentions.recipe import LEFT_OUT
from castlist.training.mentions.scripts import Script, untagged_script
from castlist.training.mentions.staging import Staged, stage
from castlist.training.transcripts import read_episodes

PRECISION = 0.9
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True)
class Guess:
    """The likeliest name of one voice, and the publisher's: empty for an unidentified voice."""

    probability: float
    name: str
    truth: str

    @property
    def exact_name(self) -> bool:
        return name_key(self.name) == name_key(self.truth)

    @property
    def right_person(self) -> bool:
        """Also true of Phil Mudd for Philip Mudd, and of a slip of spelling on either side."""
        return name_likeness(self.name, self.truth) >= SAME_PERSON


def guesses(staged: Staged, model: AttributionModel) -> Iterator[Guess]:
    turns = tuple(Turn(turn.span, turn.voice) for turn in staged.cues.turns)  # a transcript has no pitch
    cues = replace(staged.cues, turns=turns, mentions=find_mentions(staged.cues.words, name_tagger()))
    doubts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(lambda: 1.0))
    for claim in attribute(cues, NameList(), model).attributions:
        if not claim.partial:
            doubts[turns[claim.turn].voice][claim.name] *= 1 - claim.probability
    truth = staged.voice_names()
    for voice, names in doubts.items():
        name = min(names, key=names.__getitem__)
        yield Guess(1 - names[name], name, truth[voice] or "")


def named_speakers(scripts: Sequence[Script]) -> list[bool]:
    """For each named speaker of each episode, whether anyone says the full name."""
    said = []
    for script in scripts:
        text = name_key(" ".join(joined(line.tokens) for line in script.lines))
        said += [name_key(name) in text for name in {line.name for line in script.lines if line.name}]
    return said


def print_tables(found: Sequence[Guess], speakers: int) -> None:
    ranked = sorted(found, key=lambda guess: -guess.probability)
    given = sum(guess.probability >= 0.5 for guess in ranked)
    print("| Counts as right | Named at 90% precision | Named at 0.5 | Precision at 0.5 |\n|---|---|---|---|")
    for measure in ("exact_name", "right_person"):
        hits = np.cumsum([getattr(guess, measure) for guess in ranked])
        precise, right = hits[hits >= PRECISION * np.arange(1, len(ranked) + 1)].max(initial=0), hits[given - 1]
        print(f"| {measure} | {precise / speakers:.1%} | {right / speakers:.1%} | {right / given:.1%} |")
    print("\n| Probability | Voices | Mean | Right person |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        band = [guess for guess in found if low < guess.probability <= high]
        mean, right = fmean(guess.probability for guess in band), fmean(guess.right_person for guess in band)
        print(f"| {low} to {high} | {len(band)} | {mean:.2f} | {right:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--degraded", action="store_true", help="add a recogniser's errors, and move the turns' edges")
    arguments = parser.parse_args()
    scripts = [untagged_script(one) for one in read_episodes(arguments.data / "roles") if one.source == LEFT_OUT]
    said, model, random = named_speakers(scripts), AttributionModel.load(), Random(1)
    print(f"{len(said)} speakers. The full name of {fmean(said):.1%} is said.\n")
    staged = (stage(script, random, float(arguments.degraded)) for script in scripts)
    print_tables([guess for one in staged for guess in guesses(one, model)], len(said))


if __name__ == "__main__":
    main()

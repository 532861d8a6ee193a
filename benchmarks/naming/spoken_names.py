"""How many speakers get their name from the transcript alone, on a network left out of training.

    python benchmarks/naming/spoken_names.py DATA_DIR [--cache DIR] [--networks NAME...]

The shipped models never saw MSNBC, and are scored on it. For another network, they are trained again without it.
"""

import argparse
import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from castlist.fusion.names.attribution import attribute
from castlist.models.mentions.attribution import AttributionModel
from castlist.models.mentions.tagger import FIRST, FURTHER, OUTSIDE, NameTagger, find_mentions
from castlist.models.mentions.tokens import joined
from castlist.records import Turn, name_key
from castlist.records.names.comparison import SAME_PERSON, name_likeness
from castlist.records.names.name_list import NameList
from castlist.training.mentions.recipe import LEFT_OUT, read_scripts, train
from castlist.training.mentions.scripts import Script
from castlist.training.mentions.staging import Staged, repere_programmes, stage
from castlist.training.mentions.tagging import varied

NETWORKS = ("cnn", "msnbc", "npr")
PRECISION = 0.9
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True)
class Guess:
    """The likeliest name of one voice, and the publisher's: empty for an unidentified voice."""

    probability: float
    name: str
    truth: str

    @property
    def right(self) -> bool:
        return name_key(self.name) == name_key(self.truth)

    @property
    def right_person(self) -> bool:
        """Also true of Phil Mudd for Philip Mudd, and of a slip of spelling on either side."""
        return name_likeness(self.name, self.truth) >= SAME_PERSON


CONDITIONS: dict[str, tuple[float, Callable[[Guess], bool]]] = {
    "as published, exact name": (0.0, lambda guess: guess.right),
    "as published, right person": (0.0, lambda guess: guess.right_person),
    "degraded, exact name": (1.0, lambda guess: guess.right),
    "degraded, right person": (1.0, lambda guess: guess.right_person),
}
"""How much noise is added to the text, and what counts as right."""


def guesses(staged: Staged, model: AttributionModel) -> list[Guess]:
    doubts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(lambda: 1.0))
    for claim in attribute(staged.cues, NameList(), model).attributions:
        if not claim.partial:
            doubts[staged.cues.turns[claim.turn].voice][claim.name] *= 1 - claim.probability
    truth = staged.voice_names()
    best = {voice: min(names, key=names.__getitem__) for voice, names in doubts.items()}
    return [Guess(1 - doubts[voice][name], name, truth[voice] or "") for voice, name in best.items()]


def shares(found: Sequence[Guess], speakers: int, right: Callable[[Guess], bool]) -> list[float]:
    """Recall at 90% precision, then recall and precision from a probability of one half."""
    ranked = sorted(found, key=lambda guess: -guess.probability)
    hits = np.cumsum([right(guess) for guess in ranked])
    precise = hits[hits >= PRECISION * np.arange(1, len(ranked) + 1)]
    given = [right(guess) for guess in ranked if guess.probability >= 0.5]
    return [precise.max(initial=0) / speakers, sum(given) / speakers, sum(given) / len(given)]


def tagging(scripts: Sequence[Script], tagger: NameTagger) -> tuple[float, float]:
    """Precision and recall of whole names of two words or more, on degraded text in which most names are exchanged."""
    random, hits, found, marked = Random(2), 0, 0, 0
    for script in scripts:
        tokens, tags = varied(script, random)
        letters = "".join({FIRST: "F", FURTHER: "f", OUTSIDE: "."}.get(tag, "?") for tag in tags)
        truth = {match.span() for match in re.finditer(r"(?<!\?)Ff+(?![f?])", letters)}
        names = {
            (n.start, n.end) for n in tagger.find(tokens) if n.end > n.start + 1 and "?" not in letters[n.start : n.end]
        }
        hits, found, marked = hits + len(names & truth), found + len(names), marked + len(truth)
    return hits / found, hits / marked


def named_speakers(scripts: Sequence[Script]) -> list[bool]:
    """For each named speaker of each episode, whether anyone says the full name."""
    said = []
    for script in scripts:
        text = name_key(" ".join(joined(line.tokens) for line in script.lines))
        said += [name_key(name) in text for name in {line.name for line in script.lines if line.name}]
    return said


def measure(scripts: Sequence[Script], tagger: NameTagger, model: AttributionModel, noise: float) -> list[Guess]:
    random = Random(1)
    found = []
    for staged in (stage(script, random, noise) for script in scripts):
        turns = tuple(Turn(turn.span, turn.voice) for turn in staged.cues.turns)  # a transcript has no pitch
        cues = replace(staged.cues, turns=turns, mentions=find_mentions(staged.cues.words, tagger))
        found += guesses(replace(staged, cues=cues), model)
    return found


def print_calibration(found: Sequence[Guess]) -> None:
    print("\n| Probability | Voices | Mean | Right person |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        band = [guess for guess in found if low < guess.probability <= high]
        mean, right = math.fsum(g.probability for g in band) / len(band), sum(g.right_person for g in band) / len(band)
        print(f"| {low} to {high} | {len(band)} | {mean:.2f} | {right:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="as for python -m castlist.training.mentions")
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=[LEFT_OUT])
    arguments = parser.parse_args()
    rows: dict[str, list[list[float]]] = defaultdict(list)
    clean: list[Guess] = []
    tagged: dict[str, tuple[float, float]] = {}
    print("| Left out | Text | Speakers | Name is said | Named at 90% precision | Named at 0.5 | Precision at 0.5 |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        scripts = read_scripts(arguments.data, cache)
        heard = repere_programmes(arguments.data / "benchmarks" / "repere-dev")
        for network in arguments.networks:
            left_out = [script for script in scripts if script.source == network]
            if network == LEFT_OUT:
                tagger, model = NameTagger.load(), AttributionModel.load()
            else:
                tagger, model = train([script for script in scripts if script.source != network], heard, print)
            said = named_speakers(left_out)
            tagged[network] = tagging(left_out, tagger)
            found = {noise: measure(left_out, tagger, model, noise) for noise in (0.0, 1.0)}
            clean += found[0.0]
            for condition, (noise, right) in CONDITIONS.items():
                rows[condition].append([sum(said) / len(said), *shares(found[noise], len(said), right)])
                cells = " | ".join(f"{share:.1%}" for share in rows[condition][-1])
                print(f"| {network} | {condition} | {len(said)} | {cells} |", flush=True)
    for condition, table in rows.items():
        print(f"| mean | {condition} | | {' | '.join(f'{share:.1%}' for share in np.mean(table, axis=0))} |")
    print_calibration(clean)
    for network, (precision, recall) in tagged.items():
        print(f"\nTagger on {network}: precision {precision:.1%}, recall {recall:.1%}")


if __name__ == "__main__":
    main()

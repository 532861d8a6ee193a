"""How often the 95% intervals of corrected shares hold the true share.

    python -m benchmarks.naming.sampling [--trials 4000] [--real OUT TRUTH_DIR]

The scenarios give the estimator moments of a known population. `--real` goes through `draw_sample` and `totals` on a
copy of a run, with each video's labels (`start,end,name,modality,role`) as both the judge and the truth.
"""

import argparse
import csv
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from castlist.archive import load
from castlist.archive.folder import Folder
from castlist.archive.totals import totals
from castlist.archive.totals.estimates import Groups, Numbers, Z, corrected_shares
from castlist.archive.totals.sample import draw_sample
from castlist.formats.text import csv_file

SHARES = np.array([0.4, 0.3, 0.2, 0.07, 0.03])
UNNAMED, SILENT = len(SHARES), len(SHARES) + 1


def population(wrong: float = 0, unnamed: object = 0, missed: float = 0, silent: float = 0.15) -> Numbers:
    """The share of time for each true party (row) and what castlist says (column). All wrong names favour the first.

    As much speech is imagined in the silence as is `missed`, in proportion.
    """
    table, parties = np.zeros((SILENT + 1, SILENT + 1)), np.arange(len(SHARES))
    speech = (1 - silent) * SHARES
    table[parties, UNNAMED], table[parties, SILENT] = speech * unnamed, speech * missed
    table[parties, 0] += speech * wrong
    table[parties, parties] += speech - table[parties].sum(axis=1)
    table[SILENT, UNNAMED], table[SILENT, SILENT] = silent * missed, silent * (1 - missed)
    return table


SCENARIOS = {
    "1% wrong names": population(wrong=0.01),
    "5% wrong, 20% unnamed, 5% missed": population(0.05, 0.2, 0.05),
    "small parties are unnamed more often": population(0.02, [0.05, 0.1, 0.3, 0.6, 0.9], 0.02),
    "half of the time is silent": population(0.05, 0.1, 0.05, silent=0.5),
}


@dataclass(frozen=True)
class Outcome:
    covered: Numbers
    """The share of trials, for each party."""
    width: float
    width_without_castlist: float
    """Of the same kind of interval from the verdicts alone."""


def simulate(table: Numbers, size: int, trials: int, random: np.random.Generator) -> Outcome:
    """Each trial is a group of its own, so one call estimates them all."""
    true, said = np.divmod(random.choice(table.size, trials * size, p=table.ravel()), len(table))
    moments, sides = np.tile(np.arange(trials * size), 2), np.concatenate([true, said])
    rows, signs, speaks = moments // size * SILENT + sides, np.repeat([1.0, -1.0], len(true)), sides != SILENT
    groups = Groups(np.repeat(np.arange(trials), SILENT), np.ones(trials), *np.full((2, trials), size))
    found = np.tile(table.sum(axis=0)[:SILENT], trials)
    estimate = corrected_shares(found, groups, moments[speaks], rows[speaks], signs[speaks])
    _, low, high = estimate.reshape(3, trials, SILENT)[:, :, :UNNAMED]
    speaking = size * table[:SILENT].sum()
    adjusted = (SHARES * speaking + Z**2 / 2) / (speaking + Z**2)
    alone = 2 * Z * np.sqrt(adjusted * (1 - adjusted) / (speaking + Z**2))
    return Outcome(((low <= SHARES) & (high >= SHARES)).mean(axis=0), float(np.mean(high - low)), alone.mean())


def real(run: Path, labels: Path, trials: int) -> None:
    """People are dealt into parties in turn. One whom the labels leave open is taken to be as castlist says."""
    results = load(run)
    said, truth = {}, {}
    for video, result in results.items():
        people, instants = result.people_by_id(), range(int(10 * result.duration_s) + 1)
        said[video], truth[video] = [set() for _ in instants], [set() for _ in instants]
        for turn in result.turns:
            for names in said[video][_instants(turn.span.start, turn.span.end)]:
                names.add(people[turn.person].name or "?")
        with (labels / f"{video}.csv").open(encoding="utf-8") as file:
            for row in (row for row in csv.DictReader(file) if row["modality"] == "speaker"):
                name, span = row["name"], _instants(float(row["start"]), float(row["end"]))
                for names, ours in zip(truth[video][span], said[video][span], strict=True):
                    names |= ours if name[0] in "?~" else {"?" if name == "unknown" else name}
    heard = Counter(name for own in truth.values() for names in own for name in names)
    party = {name: f"P{i % 4}" for i, (name, _) in enumerate(heard.most_common())} | {"?": "(unnamed)"}
    shares = Counter[str]()
    for name, count in heard.items():
        shares[party[name]] += count / heard.total()
    with tempfile.TemporaryDirectory() as scratch:
        out = shutil.copytree(run, Path(scratch) / "out", ignore=shutil.ignore_patterns("stages"))
        (names := out / "names.csv").write_bytes(csv_file(("name", "party"), (r for r in party.items() if r[0] != "?")))
        rows = []
        for seed in range(trials):
            Folder(out).sample.unlink(missing_ok=True)
            moments = [(m, truth[m.video][round(10 * m.at_s)]) for m in draw_sample(out, 200, seed)]
            judged = ((m.video, m.at_s, m.speaker, " + ".join(own) or "nobody") for m, own in moments)
            Folder(out).sample.write_bytes(csv_file(("video", "at", "speaker", "verdict"), judged))
            rows += totals(out, "party", names=names, share=True).rows
    print("\n| Party | True share | Uncorrected | Corrected, mean | Width | Covered |\n|---|---|---|---|---|---|")
    for name, true in sorted(shares.items()):
        plain, _, share, low, high = np.array([row[4:9] for row in rows if row[0] == name], float).T
        figures = true, plain[0], share.mean(), np.mean(high - low), np.mean((low <= true) & (true <= high))
        print(f"| {name} | {' | '.join(f'{figure:.1%}' for figure in figures)} |")


def _instants(start: float, end: float) -> slice:
    return slice(*(-(-round(1000 * max(time, 0)) // 100) for time in (start, end)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    parser.add_argument("--real", type=Path, nargs=2, metavar=("OUT", "TRUTH_DIR"))
    arguments = parser.parse_args()
    if arguments.real:
        real(*arguments.real, arguments.trials)
        return
    print("| Errors | Moments | Covered | Worst party | Width | From verdicts alone |\n|---|---|---|---|---|---|")
    for name, table in SCENARIOS.items():
        for size in (20, 50, 200, 1000):
            own = simulate(table, size, arguments.trials, np.random.default_rng(0))
            figures = own.covered.mean(), own.covered.min(), own.width, own.width_without_castlist
            print(f"| {name} | {size} | {' | '.join(f'{figure:.1%}' for figure in figures)} |")


if __name__ == "__main__":
    main()

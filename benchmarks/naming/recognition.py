"""How many enrolled people a gallery finds, and how many strangers it names.

    python benchmarks/naming/recognition.py DATA_DIR [--model-set light] [--cache DIR]

Half of the people are enrolled, with `castlist enroll`'s own code. Their other files, and all files of the other half,
are then looked up under the bar that a run would use. The figures are sums over many such halvings.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from random import Random

from castlist.archive.recognition.gallery import Enrolled, Sample
from castlist.formats.packed import load_packed, save_packed
from castlist.fusion.revision.profiles import Profile
from castlist.fusion.revision.recognition import SIDES, FaceOrVoice, bar_for, find
from castlist.pipeline.enrolling import Sampler, files_by_name
from castlist.records import InputError
from castlist.records.files import key_of

HALVINGS = 50
LARGE_ARCHIVE_NAMES = 10_000
TRIALS: tuple[tuple[str, tuple[FaceOrVoice, ...], int], ...] = (
    ("faces", ("face",), 1),
    ("faces", ("face",), 3),
    ("talking-heads", ("face",), 1),
    ("talking-heads", ("voice",), 1),
    ("talking-heads", SIDES, 1),
    ("talking-heads", SIDES, 3),
)

People = dict[str, list[list[Sample]]]
"""Each person's files, each with its samples."""


def sample_all(folder: Path, sampler: Sampler, cache: Path) -> People:
    file = cache / key_of(folder.name, sampler.toolkit.identities)
    if not (people := load_packed(file, People)):
        people = {
            name: [_samples(sampler, path) for path in own] for name, own in files_by_name([folder], None).items()
        }
        save_packed(file, people)
    return people


def _samples(sampler: Sampler, path: Path) -> list[Sample]:
    try:
        return sampler.samples(path)
    except InputError:  # it counts as a miss
        return []


def _profile(name: str, files: list[list[Sample]], sides: Collection[FaceOrVoice]) -> Profile:
    samples = tuple(sample for file in files for sample in file if sample.side in sides)
    models = {sample.side: sample.embedding.model for sample in samples}
    return Enrolled(name, samples).profile(models.get("face"), models.get("voice"))


def count(people: People, sides: Collection[FaceOrVoice], enrolled_files: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for random in map(Random, range(HALVINGS)):
        known = random.sample(sorted(people), len(people) // 2)
        files = {name: random.sample(own, len(own)) for name, own in people.items()}
        seeds = [_profile(name, files[name][:enrolled_files], sides) for name in known]
        probes = [(name, file) for name, own in files.items() for file in own[enrolled_files * (name in known) :]]
        findings = find([_profile("", [file], sides) for _, file in probes], seeds, own_video=True)
        for (name, _), finding in zip(probes, findings, strict=True):
            passes = finding.passes(bar_for(len(seeds)))
            given = seeds[finding.seed].name if finding.seed is not None and passes else None
            kind = "enrolled" if name in known else "strangers"
            counts[kind] += 1
            counts["found" if given == name else f"{kind} misnamed"] += given is not None
            counts["found among many"] += given == name and finding.passes(bar_for(LARGE_ARCHIVE_NAMES))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model-set", choices=("default", "light"), default="default")
    parser.add_argument("--cache", type=Path, help="keeps the embeddings for the next time")
    arguments = parser.parse_args()
    sampler = Sampler.load(None, arguments.model_set)
    with tempfile.TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        sets = {name: sample_all(arguments.data / name, sampler, cache) for name in ("faces", "talking-heads")}
    print(
        f"| Set | By | Files enrolled | Found | Misnamed | Strangers named | Found at {LARGE_ARCHIVE_NAMES:,} names |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, sides, enrolled_files in TRIALS:
        own = count(sets[name], sides, enrolled_files)
        print(
            f"| `{name}` | {' and '.join(sides)} | {enrolled_files} | {own['found'] / own['enrolled']:.1%}"
            f" | {own['enrolled misnamed'] / own['enrolled']:.2%} | {own['strangers misnamed'] / own['strangers']:.2%}"
            f" | {own['found among many'] / own['enrolled']:.1%} |"
        )


if __name__ == "__main__":
    main()

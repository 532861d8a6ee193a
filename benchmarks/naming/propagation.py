"""Prints what each naming strategy adds on the public benchmarks, and whether confidences mean what they say.

    python benchmarks/naming/propagation.py DATA_DIR [--test]

The learnt parts are fitted again in folds, so no video is scored by a model that saw it. The REPERE test set is
scored with the shipped model, and only with --test: it is not for tuning. The development set's face tracks lose
their times, so that its cues are like the test set's.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from castlist.evaluation import Settings, evaluate
from castlist.evaluation.metrics.retrieval import average_precision
from castlist.formats.annotations.labels import Annotations, joined
from castlist.formats.result_labels import shot_labels_of
from castlist.fusion.config import FusionConfig
from castlist.fusion.fuse import fuse
from castlist.models.propagation import PropagationModel
from castlist.models.roles.sentences import unread
from castlist.pipeline.fusion_config import load_fusion
from castlist.pipeline.imports.names import with_names_found
from castlist.records import Cues, Result, Span, name_key
from castlist.records.geometry import SpanIndex
from castlist.training.propagation.recipe import (
    SETS,
    fit_shots,
    fit_turns,
    read_set,
    shot_examples,
    training_videos,
    without_face_times,
)

FOLDS = 3
GRID = Settings(step_s=10, resamples=0)
BANDS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.95, 1.0)
PLAIN = {"attribution": None, "propagation": None}
ABLATIONS = {
    "direct rule": PLAIN | {"start": "direct"},
    "one-to-one rule": PLAIN | {"start": "one-to-one"},
    "TF-IDF rule": PLAIN | {"start": "tf-idf"},
    "constrained clustering": PLAIN,
    "clustering, spoken names": {"propagation": None},
    "clustering, learnt fusion": {"attribution": None},
    "everything, names from 0.2": {"min_confidence": 0.2},
}


@dataclass(frozen=True, eq=False)
class Benchmark:
    title: str
    videos: list[tuple[Cues, Annotations]]

    @cached_property
    def reference(self) -> Annotations:
        return joined(truth for _, truth in self.videos)

    @property
    def is_pooled(self) -> bool:
        """MediaEval 2016 annotated only what its entrants proposed."""
        return not (self.reference.labels or self.reference.consensus)

    def results(self, fusion: FusionConfig, held_out: dict[str, PropagationModel]) -> list[Result]:
        return [
            fuse(cues, replace(fusion, propagation=fusion.propagation and held_out.get(cues.video, fusion.propagation)))
            for cues, _ in self.videos
        ]

    def figures(self, results: list[Result]) -> str:
        if self.is_pooled:
            return f"map@10 {100 * map_at_ten(results, self.reference):.1f}"
        scores = evaluate(results, replace(self.reference, queries=()), GRID, skip_missing=True)
        metrics = ["map"] if self.reference.shot_labels else []
        metrics += ["speaker_eger", "speaker_precision", "speaker_recall"] if self.reference.labels else []
        return "  ".join(f"{metric.removeprefix('speaker_')} {100 * scores[metric]:.1f}" for metric in metrics)


def map_at_ten(results: Sequence[Result], reference: Annotations) -> float:
    """MediaEval 2016's metric. A person's shots are ranked by the name's edit distance, then by confidence."""
    relevant, returned, precisions = defaultdict(set), defaultdict(list), []
    for label in reference.shot_labels:
        relevant[label.name].add((label.video, label.shot))
    for label in chain.from_iterable(map(shot_labels_of, results)):
        returned[label.name].append((-label.confidence, label.shot, label.video))
    for query, wanted in relevant.items():
        near = process.extract(query, list(returned), scorer=Levenshtein.normalized_distance, limit=10)
        depth = min(len(wanted), 10)
        ranked = sorted((apart, *hit) for name, apart, _ in near for hit in returned[name])[:depth]
        precisions.append(
            average_precision([(video, shot) for *_, shot, video in ranked], wanted) * len(wanted) / depth
        )
    return float(np.mean(precisions))


def held_out_models(benchmarks: Sequence[Benchmark], fusion: FusionConfig) -> dict[str, PropagationModel]:
    """For each video, a model that was fitted without it."""
    videos = [video for each in benchmarks for pair in each.videos for video in training_videos(*pair, fusion)]
    ids, folds = np.unique([video.graph.cues.video for video in videos], return_inverse=True)
    turns, models = fit_turns(videos), {}
    examples = [shot_examples(video, turns) for video in videos]
    for fold in range(FOLDS):
        kept = folds % FOLDS != fold
        shots = fit_shots(compress(examples, kept))
        models |= dict.fromkeys(ids[fold::FOLDS], PropagationModel(fit_turns(list(compress(videos, kept))), shots))
    return models


def turn_verdicts(results: Sequence[Result], reference: Annotations) -> Iterator[tuple[float, bool]]:
    """The confidence of each named turn whose middle is annotated, and whether that person is speaking then."""
    for result in results:
        labels, people = reference.only({result.video}).labels, result.people_by_id()
        index = SpanIndex([label.span for label in labels])
        for turn in result.turns:
            speakers = index.overlapping(Span(turn.span.middle, turn.span.middle + 1e-3))
            if speakers and (name := people[turn.person].name):
                yield turn.confidence, name_key(name) in {name_key(labels[i].name) for i in speakers}


def shot_verdicts(results: Sequence[Result], reference: Annotations) -> Iterator[tuple[float, bool]]:
    """The probability that each candidate is seen speaking in an annotated shot, and whether they are."""
    annotated = {(shot.video, shot.shot) for shot in reference.consensus or reference.shots}
    queries = set(reference.queries)
    right = {(label.video, label.shot, name_key(label.name)) for label in reference.shot_labels}
    for result in results:
        for one in result.candidates:
            if (result.video, one.shot) in annotated or (not annotated and name_key(one.name) in queries):
                yield one.seen_speaking, (result.video, one.shot, name_key(one.name)) in right


def print_calibration(title: str, verdicts: Iterator[tuple[float, bool]]) -> None:
    confidences, right = np.reshape(list(verdicts), (-1, 2)).T
    bands = np.digitize(confidences, BANDS[:-1])
    for band in np.unique(bands[bands > 0]):
        inside = right[bands == band]
        print(f"  {title} at {BANDS[band - 1]:.2f}-{BANDS[band]:.2f}: {inside.mean():.1%} of {len(inside)} are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--test", action="store_true", help="also score the REPERE test set")
    parser.add_argument("--no-ablations", action="store_true", help="only the complete fusion")
    arguments = parser.parse_args()
    folder, fusion = arguments.data / "benchmarks", load_fusion()
    fusion = replace(fusion, roles=replace(fusion.roles, encode=unread))  # roles are not scored here
    dev, *others = (Benchmark(name, read_set(folder / name)) for name in SETS)
    held_out = held_out_models([dev, *others], fusion)
    dev = replace(dev, videos=[(without_face_times(cues), truth) for cues, truth in dev.videos])
    others = [replace(one, videos=[(with_names_found(cues), truth) for cues, truth in one.videos]) for one in others]
    test = [Benchmark("repere-test", read_set(folder / "repere-test"))] if arguments.test else []
    for benchmark in (dev, *others, *test):
        print(f"{benchmark.title} ({len(benchmark.videos)} videos)")
        results, ablated = [], not arguments.no_ablations and benchmark not in test
        for label, changes in ((ABLATIONS if ablated else {}) | {"everything": {}}).items():
            results = benchmark.results(replace(fusion, **changes), held_out)
            print(f"  {label:28}{benchmark.figures(results)}", flush=True)
        if benchmark.reference.labels:
            print_calibration("turns named", turn_verdicts(results, benchmark.reference))
        if benchmark.reference.shot_labels:
            print_calibration("seen speaking", shot_verdicts(results, benchmark.reference))


if __name__ == "__main__":
    main()

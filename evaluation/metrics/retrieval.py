"""MediaEval 2015's mean average precision (MAP), and its evidence-weighted form (EwMAP)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from ...formats.annotations.labels import Annotations
from ...records.names.comparison import NEAR_SPELLING
from ..names import has_name
from .tally import Mistake, Tally, new_counts, share

MIN_NAME_RATIO = 0.95
"""The task's rule: a name answers a query only if its similarity is strictly above this."""
ALL_VIDEOS = ""
"""Stands for the video of a query, which is asked of all videos at once."""

_Shot = tuple[str, int]


@dataclass(frozen=True, slots=True)
class _Shots:
    relevant: defaultdict[str, set[_Shot]]
    ranked: dict[str, list[_Shot]]
    """For each name of the hypothesis, its annotated shots, the most confident first."""


def mean_average_precision(reference: Annotations, hypothesis: Annotations) -> Tally:
    """The queries are the listed ones, or else the named people of the reference."""
    shots, within = _shots(reference, hypothesis), new_counts()
    tally = Tally(
        "map", {"map": share("average_precision", "queries")}, counts_within_videos=within, cost_unit="queries"
    )
    spans = {(shot.video, shot.shot): shot.span for shot in (*hypothesis.shots, *reference.shots)}
    names = list(shots.ranked)
    for query in dict.fromkeys(reference.queries or sorted(filter(has_name, shots.relevant))):
        name, relevant = _closest(query, names), shots.relevant[query]
        ranked = shots.ranked.get(name or "", [])
        precision = average_precision(ranked, relevant)
        tally.counts[ALL_VIDEOS, query].update(queries=1, average_precision=precision, relevant_shots=len(relevant))
        for video, own in _by_video(ranked, relevant).items():
            within[video, query].update(queries=1, average_precision=own)
        if precision < 1:
            kind, wrong = _wrong_shots(ranked, relevant)
            if name is None and (near := _closest(query, names, NEAR_SPELLING)) and relevant & set(shots.ranked[near]):
                kind, name = "confusion", near
            for video, number in wrong:
                span = spans.get((video, number))
                tally.blame(Mistake(video, kind, query, name), (1 - precision) / len(wrong), *([span] if span else []))
    return tally


def evidence_weighted(reference: Annotations, hypothesis: Annotations) -> Tally:
    """The queries are the listed ones, or else the names that have evidence in the reference."""
    shots, within = _shots(reference, hypothesis), new_counts()
    rates = {"ewmap": "weighted_precision", "ewmap_unweighted": "average_precision", "evidence_correctness": "correct"}
    tally = Tally(
        "ewmap", {rate: share(count, "queries") for rate, count in rates.items()}, counts_within_videos=within
    )
    accepted = {(x.name, x.video, x.shot, x.source) for x in reference.evidence}
    offered = {x.name: x for x in hypothesis.evidence}
    names = list(offered)
    for query in dict.fromkeys(reference.queries or sorted(x.name for x in reference.evidence if has_name(x.name))):
        name, relevant = _closest(query, names), shots.relevant[query]
        if name is None:
            correct = not relevant
        else:
            proof = offered[name]
            correct = any((query, proof.video, proof.shot, source) in accepted for source in (proof.source, "both"))
        ranked = shots.ranked.get(name or "", [])
        precisions = {ALL_VIDEOS: average_precision(ranked, relevant)} | _by_video(ranked, relevant)
        for video, precision in precisions.items():
            (within if video else tally.counts)[video, query].update(
                queries=1, correct=correct, average_precision=precision, weighted_precision=correct * precision
            )
    return tally


def average_precision(ranked: Iterable[_Shot], relevant: set[_Shot]) -> float:
    """As in the official scorer, a query with no relevant shot scores 1."""
    ranks = [rank for rank, shot in enumerate(ranked, 1) if shot in relevant]
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(relevant) if relevant else 1.0


def _by_video(ranked: list[_Shot], relevant: set[_Shot]) -> dict[str, float]:
    """The average precision within each video that has a relevant shot."""
    return {
        video: average_precision([s for s in ranked if s[0] == video], {s for s in relevant if s[0] == video})
        for video in sorted({video for video, _ in relevant})
    }


def _shots(reference: Annotations, hypothesis: Annotations) -> _Shots:
    listed = {(shot.video, shot.shot) for shot in reference.consensus or reference.shots}
    relevant: defaultdict[str, set[_Shot]] = defaultdict(set)
    for label in reference.shot_labels:
        relevant[label.name].add((label.video, label.shot))
    ranked: defaultdict[str, dict[_Shot, None]] = defaultdict(dict)
    videos = set(reference.videos())
    for label in sorted(hypothesis.shot_labels, key=lambda x: (-x.confidence, x.video, x.shot, x.name)):
        if (label.video, label.shot) in listed if listed else label.video in videos:
            ranked[label.name].setdefault((label.video, label.shot))
    return _Shots(relevant, {name: list(ranked[name]) for name in sorted(ranked)})


def _closest(query: str, names: Sequence[str], min_ratio: float = MIN_NAME_RATIO) -> str | None:
    """The most similar name, the first of equals, if it is similar enough."""
    near = extract(query, names, scorer=Indel.normalized_similarity, score_cutoff=min_ratio - 0.01, limit=1)
    if not near:
        return None
    length = len(query) + len(name := near[0][0])
    return name if (length - Indel.distance(query, name)) / length > min_ratio else None


def _wrong_shots(ranked: list[_Shot], relevant: set[_Shot]) -> tuple[str, list[_Shot]]:
    """The relevant shots that were not returned, or else the others that were ranked above a relevant one."""
    if missed := sorted(relevant - set(ranked)):
        return "miss", missed
    last = max(rank for rank, shot in enumerate(ranked) if shot in relevant)
    return "false_alarm", [shot for shot in ranked[:last] if shot not in relevant]

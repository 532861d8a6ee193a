"""The baseline: each modality's clusters named by rule, as in Poignant's late naming."""

from collections.abc import Callable

import numpy as np

from ...records.geometry import SpanIndex
from ..probability import Ints, Reals, summed
from .belief import Belief
from .graph import Graph
from .linking.clustering import count


def direct(graph: Graph) -> Belief:
    """A turn or track that meets one name only takes that name."""
    return _each_side(graph, lambda seconds, _: _direct(seconds))


def one_to_one(graph: Graph) -> Belief:
    """Then each cluster takes a name of its own, so that they overlap for as long as possible in all."""
    return _each_side(graph, lambda seconds, clusters: _after_direct(seconds, clusters, _assigned))


def tf_idf(graph: Graph) -> Belief:
    """Or each cluster takes the name that is most its own. Several clusters can share one."""
    return _each_side(graph, lambda seconds, clusters: _after_direct(seconds, clusters, _most_own))


def _each_side(graph: Graph, rule: Callable[[Reals, Ints], Reals]) -> Belief:
    sides = (graph.cues.turns, graph.voices), (graph.cues.tracks, graph.faces)
    answers = []
    for parts, side in sides:
        index, seconds = SpanIndex([part.span for part in parts]), np.zeros_like(side.seeds)
        for claim, name in zip(graph.claims, graph.claim_names, strict=True):
            if claim.evidence.source == "caption":
                for node in index.overlapping(claim.evidence.span):
                    seconds[node, name] += parts[node].span.overlap(claim.evidence.span)
        answers.append(rule(seconds, side.pairs.clusters) if seconds.size else seconds)
    return Belief(*answers)


def _direct(seconds: Reals) -> Reals:
    met = seconds > 0
    return met * (met.sum(axis=1, keepdims=True) == 1).astype(float)


def _after_direct(seconds: Reals, clusters: Ints, choose: Callable[[Reals], Reals]) -> Reals:
    named = _direct(seconds)
    return np.where(
        named.any(axis=1, keepdims=True), named, choose(summed(seconds, clusters, count(clusters)))[clusters]
    )


def _assigned(seconds: Reals) -> Reals:
    from scipy.optimize import linear_sum_assignment

    chosen = np.zeros_like(seconds)
    chosen[linear_sum_assignment(seconds, maximize=True)] = 1
    return chosen * (seconds > 0)


def _most_own(seconds: Reals) -> Reals:
    frequency = seconds / np.maximum(seconds.sum(axis=1, keepdims=True), 1e-9)
    scores = frequency * len(seconds) / np.maximum((seconds > 0).sum(axis=0), 1)
    return (np.arange(seconds.shape[1]) == scores.argmax(axis=1, keepdims=True)) * (scores > 0).astype(float)

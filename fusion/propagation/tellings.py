"""When each name is shown and said."""

import numpy as np

from ...records import Span, name_key
from ..probability import Ints, Reals, summed
from .graph import Graph
from .linking.clustering import count


def tellings(graph: Graph, names: Ints) -> dict[str, Reals]:
    """How each of these names is shown, and who says it. The first to be captioned is often the host."""
    captions, given = shown(graph), graph.voices.pairs.clusters
    firsts = np.array([min(spans).start if spans else np.inf for spans in captions])
    says = _said(graph)[:, names]
    return {
        "captions": np.array([len(captions[name]) for name in names]),
        "caption seconds": np.array([max((span.duration for span in captions[name]), default=0) for name in names]),
        "caption rank": np.where(np.isinf(firsts), 99, np.searchsorted(np.unique(firsts), firsts))[names],
        "mentions": says.sum(axis=0),
        "says it": says,
        "cluster says it": summed(says, given, count(given))[given],
    }


def shown(graph: Graph) -> list[list[Span]]:
    """For each name, when it is captioned."""
    spans: list[list[Span]] = [[] for _ in graph.names]
    for claim, name in zip(graph.claims, graph.claim_names, strict=True):
        if claim.evidence.source == "caption":
            spans[name].append(claim.evidence.span)
    return spans


def heard(graph: Graph) -> list[list[Span]]:
    """For each name, when it is said."""
    spans: dict[str, list[Span]] = {name_key(name): [] for name in graph.names}
    for mention in graph.cues.mentions:
        spans.get(name_key(mention.name), []).append(mention.span)
    return list(spans.values())


def _said(graph: Graph) -> Reals:
    """How often each name is said in each turn."""
    starts = [turn.span.start for turn in graph.cues.turns]
    counts = np.zeros((len(starts), len(graph.names)))
    for name, spans in enumerate(heard(graph)):
        np.add.at(counts[:, name], np.searchsorted(starts, [span.middle for span in spans], "right").clip(1) - 1, 1)
    return counts

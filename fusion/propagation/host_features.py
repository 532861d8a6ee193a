"""How voices behave and how names are told, which is what finds a host who is captioned once in an hour."""

import numpy as np

from ...records import Span, name_key
from ..probability import Ints, Reals, summed
from .features import shifted
from .graph import Graph
from .linking.clustering import count

# A host is heard in most of these equal parts of a programme, and a guest in one or two.
STRETCHES = 12


def hosting(graph: Graph) -> dict[str, Reals]:
    """For each turn, how much its given cluster acts as a host: always around, next to everyone, and naming them."""
    cues, given = graph.cues, graph.voices.pairs.clusters
    size = count(given)
    starts = np.array([turn.span.start for turn in cues.turns])
    starts = starts - starts.min()
    neighbours = np.eye(size, dtype=bool)
    neighbours[given[1:], given[:-1]] = neighbours[given[:-1], given[1:]] = True
    stretches = np.zeros((size, STRETCHES), bool)
    stretches[given, (STRETCHES * starts / (starts.max() + 1)).astype(int)] = True
    introductions = said(graph)[:, [bool(spans) for spans in shown(graph)]].sum(axis=1)
    talk = np.bincount(given, [turn.span.duration + 0.1 for turn in cues.turns])
    return {
        "neighbours": (neighbours.sum(axis=1) / neighbours.sum(axis=1).max())[given],
        "stretches": stretches.mean(axis=1)[given],
        "introductions": (np.bincount(given, introductions) / (introductions.sum() + 1))[given],
        "share of talk": (talk / talk.max())[given],
    }


def tellings(graph: Graph, names: Ints) -> dict[str, Reals]:
    """How each of these names is shown, and how it is said around each turn."""
    captions, given = shown(graph), graph.voices.pairs.clusters
    firsts = np.array([min(spans).start if spans else np.inf for spans in captions])
    says = said(graph)[:, names]
    return {
        "captions": np.array([len(captions[name]) for name in names]),
        "caption seconds": np.array([max((span.duration for span in captions[name]), default=0) for name in names]),
        "caption rank": np.where(np.isinf(firsts), 99, np.searchsorted(np.unique(firsts), firsts))[names],
        "mentions": says.sum(axis=0),
        "says it": says,
        "cluster says it": summed(says, given, count(given))[given],
        "said before": shifted(says, -1) + 0.5 * shifted(says, -2),
        "said after": shifted(says, 1),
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


def said(graph: Graph) -> Reals:
    """How often each name is said in each turn."""
    starts = [turn.span.start for turn in graph.cues.turns]
    counts = np.zeros((len(starts), len(graph.names)))
    for name, spans in enumerate(heard(graph)):
        np.add.at(counts[:, name], np.searchsorted(starts, [span.middle for span in spans], "right").clip(1) - 1, 1)
    return counts

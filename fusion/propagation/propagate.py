"""The strategies in their order, from claims to the probability of each name for each turn and track."""

from bisect import insort
from dataclasses import dataclass, replace

import numpy as np

from ...records import Cues
from ..config import FusionConfig
from ..names.attribution import Spoken, attribute
from ..names.spelling import respell
from .baselines import direct, one_to_one, tf_idf
from .belief import Belief, Grouping
from .cluster_names import group_people, name_clusters
from .graph import Graph, build_graph
from .linking.clustering import Clusters, cluster, count
from .linking.programmes import find_change, parted, with_own_voices
from .linking.seats import name_by_seats
from .turn_model import join_turns

_RULES = {"direct": direct, "one-to-one": one_to_one, "tf-idf": tf_idf}
# Each change of programme costs another round of clustering.
MAX_CHANGES = 8


@dataclass(frozen=True, slots=True, eq=False)
class Propagated:
    graph: Graph
    belief: Belief
    grouping: Grouping


def gather(cues: Cues, fusion: FusionConfig) -> Graph:
    """Everything that the video says about names, as one graph."""
    cues = respell(cues, fusion.name_list)
    spoken = attribute(cues, fusion.name_list, fusion.attribution) if fusion.attribution else Spoken()
    return build_graph(cues, spoken, fusion.name_list)


def propagate(cues: Cues, fusion: FusionConfig) -> Propagated:
    if fusion.start == "clustering":
        graph, clusters = _clustered(cues, fusion)
        naming = name_clusters(graph, clusters)
        belief = naming.belief
        if fusion.propagation:
            belief = replace(belief, turns=join_turns(graph, clusters, naming, fusion.propagation))
    else:
        graph = gather(cues, fusion)
        clusters, belief = _as_given(graph), _RULES[fusion.start](graph)
    grouping = group_people(clusters)
    if fusion.scenes:
        belief, grouping = name_by_seats(graph, clusters, belief, grouping)
    whole = np.zeros(len(graph.names), bool)
    whole[graph.claim_names[[not claim.partial for claim in graph.claims]]] = True
    return Propagated(graph, Belief(belief.turns * whole, belief.tracks * whole), grouping)


def _clustered(cues: Cues, fusion: FusionConfig) -> tuple[Graph, Clusters]:
    graph, changes = gather(cues, fusion), []
    while True:
        clusters = cluster(graph)
        change = find_change(graph, group_people(clusters)) if fusion.scenes and len(changes) < MAX_CHANGES else None
        if change is None or change in changes:
            return graph, clusters
        insort(changes, change)
        graph = parted(gather(with_own_voices(cues, changes), fusion), changes)


def _as_given(graph: Graph) -> Clusters:
    voices, pairs = graph.voices.pairs.clusters, graph.faces.pairs
    faces = np.where(pairs.recognisable | graph.faces.seeds.any(axis=1), pairs.clusters, -1)
    heard, seen = count(voices), count(faces)
    return Clusters(voices, faces, np.zeros((heard, seen)), np.zeros((heard, heard)), np.zeros((seen, seen)))

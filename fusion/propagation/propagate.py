"""The strategies in their order, from claims to the probability of each name for each turn and track."""

from dataclasses import replace

import numpy as np

from ..config import FusionConfig
from .baselines import direct, one_to_one, tf_idf
from .belief import Belief, Grouping
from .cluster_names import group_people, name_clusters
from .graph import Graph
from .linking.clustering import Clusters, cluster, count
from .turn_model import find_joins, join_turns

_RULES = {"direct": direct, "one-to-one": one_to_one, "tf-idf": tf_idf}


def propagate(graph: Graph, fusion: FusionConfig) -> tuple[Belief, Grouping]:
    if fusion.start == "clustering":
        clusters = cluster(graph)
        naming = name_clusters(graph, clusters)
        belief = naming.belief
        if fusion.propagation:
            joins = find_joins(graph, clusters, naming)
            belief = replace(belief, turns=join_turns(joins, clusters, naming, fusion.propagation.turns))
    else:
        clusters, belief = _as_given(graph), _RULES[fusion.start](graph)
    whole = np.zeros(len(graph.names), bool)
    whole[graph.claim_names[[not claim.partial for claim in graph.claims]]] = True
    return Belief(belief.turns * whole, belief.tracks * whole), group_people(clusters)


def _as_given(graph: Graph) -> Clusters:
    voices, pairs = graph.voices.pairs.clusters, graph.faces.pairs
    faces = np.where(pairs.recognisable | graph.faces.seeds.any(axis=1), pairs.clusters, -1)
    heard, seen = count(voices), count(faces)
    return Clusters(voices, faces, np.zeros((heard, seen)), np.zeros((heard, heard)), np.zeros((seen, seen)))

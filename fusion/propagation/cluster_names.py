"""Names for the clusters, and through them for each turn and track, with every doubt on the way counted in."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..probability import TINY, Flags, Ints, Reals, matched, shares, summed
from .belief import Belief, Grouping
from .graph import Graph, Side
from .linking.clustering import Clusters, agreement, count, denial, kept_odds, name_shares
from .linking.cooccurrence import LINK_PRIOR
from .linking.pairs import SEEN_TOGETHER

# Two clusters with one name are a person whom clustering left split. That is rare, but not impossible.
SPLIT = 0.01
# A face that cannot be recognised is this much less often the speaker's: speakers face the camera.
TURNED_AWAY = -1.0


@dataclass(frozen=True, slots=True, eq=False)
class Naming:
    belief: Belief
    voice_names: Reals
    """The probability of each name for each voice."""
    turn_log_odds: Reals
    """That each turn is each voice's; -inf where it is that voice's only turn."""


def group_people(clusters: Clusters) -> Grouping:
    """A face that is more likely than not a voice's takes that voice's number."""
    voices, faces = clusters.links.shape
    person_of_face = np.append(voices + np.arange(faces), -1)
    linked_voices, linked_faces = np.nonzero(clusters.links > 0.5)
    person_of_face[linked_faces] = linked_voices
    alone = voices + faces + np.arange(len(clusters.faces))
    return Grouping(clusters.voices, np.where(clusters.faces < 0, alone, person_of_face[clusters.faces]))


def name_clusters(graph: Graph, clusters: Clusters) -> Naming:
    sightings, links = graph.sightings, clusters.links
    lift = sightings.weights * sightings.independence(clusters.faces) * np.maximum(sightings.log_ratios, -2)
    by_face = sightings.table(lift, np.arange(len(graph.voices)), clusters.faces) @ links.T
    by_voice = sightings.table(lift, clusters.voices, np.arange(len(graph.faces))).T @ links
    turn_log_odds = _membership_log_odds(graph.voices, clusters.voices, by_face, clusters.voices_vouched)
    track_log_odds = _membership_log_odds(graph.faces, clusters.faces, by_voice, clusters.faces_vouched)
    voice_names, face_names = _cluster_names(graph, clusters)
    turns = _node_names(graph.voices, clusters.voices, voice_names, turn_log_odds)
    tracks = _node_names(graph.faces, clusters.faces, face_names, track_log_odds)
    tracks[clusters.faces < 0] = _speakers_names(graph, turns)[clusters.faces < 0]
    return Naming(Belief(turns, tracks), voice_names, turn_log_odds)


def _cluster_names(graph: Graph, clusters: Clusters) -> tuple[Reals, Reals]:
    """The probability of each name for each voice and for each face.

    A voice and its likeliest face pool their claims in so far as they are one person. In so far as the voice is
    another face's, it shares that face's name; and in so far as it is nobody's, it has its own claims alone.
    """
    links = clusters.links
    voices, faces = links.shape
    heard = graph.voices.targets.by_group(len(graph.claims), clusters.voices, voices)
    seen = graph.faces.targets.by_group(len(graph.claims), clusters.faces, faces)
    kept = kept_odds(summed(graph.voices.denials, clusters.voices, voices))
    voice_alone, face_alone = matched(graph.name_odds(heard) * kept, SPLIT), matched(graph.name_odds(seen), SPLIT)
    joined = links > 0.5
    unlinked = ~joined.any(axis=0)
    odds = graph.name_odds(np.hstack([heard + seen @ joined.T, seen[:, unlinked]]))
    odds[:voices] *= kept
    people = matched(odds, SPLIT)
    # Each bearer of a name needs a claim of their own, so one caption never names two people.
    claims = np.bincount(graph.claim_names, heard.sum(axis=1) + seen.sum(axis=1), len(graph.names))
    people *= np.minimum(claims / (people.sum(axis=0) + TINY), 1)
    as_voice, as_face = people[:voices], joined.T @ people[:voices]
    as_face[unlinked] = people[voices:]

    def mixed(links: Reals, joined: Flags, as_person: Reals, alone: Reals, partners: Reals) -> Reals:
        doubt = np.where(joined.any(axis=1), 1 - (links * joined).sum(axis=1), 0)[:, None]
        own = (1 - doubt) * as_person + doubt * np.minimum(alone, as_person)
        borrowed = (links * ~joined) @ partners
        return own + np.minimum(1 - own.sum(axis=1, keepdims=True), 1) * borrowed

    return (
        mixed(links, joined, as_voice, voice_alone, np.minimum(face_alone, as_face)),
        mixed(links.T, joined.T, as_face, face_alone, np.minimum(voice_alone, as_voice)),
    )


def _membership_log_odds(side: Side, groups: Ints, by_partner: Reals, vouched: Reals) -> Reals:
    """For each node and group, its own without itself, against its being someone else; -inf for an empty group."""
    size, pairs = count(groups), side.pairs
    if not size:
        return np.zeros((len(groups), 0))
    own = groups[:, None] == np.arange(size)
    members = own.sum(axis=0) - own
    log_odds = _mean_log_odds(side, groups)
    # A group that was mended has parts that are not alike, and a node need only fit its own part.
    mates = (groups[:, None] == groups) & (pairs.clusters[:, None] == pairs.clusters)
    np.fill_diagonal(mates, False)
    nodes, others = np.nonzero(mates)
    weights = np.bincount(nodes, pairs.weights[others], len(groups))
    in_part = np.bincount(nodes, pairs.weights[others] * pairs.log_odds[nodes, others], len(groups))
    fitted = np.flatnonzero((weights > 1e-9) & (groups >= 0))
    np.maximum.at(log_odds, (fitted, groups[fitted]), in_part[fitted] / weights[fitted])
    log_odds += by_partner
    log_odds += np.where(own, 0, np.minimum(vouched[groups], 0))
    first, second = pairs.together[groups[pairs.together[:, 1]] >= 0].T
    log_odds[first, groups[second]] += SEEN_TOGETHER
    seeds, claimed = summed(side.seeds, groups, size), name_shares(side.seeds)
    names = name_shares(seeds)
    log_odds += np.where(own, 0, agreement(claimed, names)) + denial(side.denials, names)
    for node in np.flatnonzero(claimed.any(axis=1)):
        others = name_shares(np.maximum(seeds[[groups[node]]] - side.seeds[node], 0))
        log_odds[node, groups[node]] += agreement(claimed[[node]], others)[0, 0]
    return np.where(members > 0, np.minimum(log_odds, 30), -np.inf)


def _mean_log_odds(side: Side, groups: Ints) -> Reals:
    """From each node to the others in each group; -inf where there are none."""
    size, weights = count(groups), side.pairs.weights
    weighted = side.pairs.log_odds * weights[:, None].astype(np.float32)
    np.fill_diagonal(weighted, 0)
    totals = summed(weights, groups, size) - (groups[:, None] == np.arange(size)) * weights[:, None]
    return np.where(totals > 1e-9, summed(weighted, groups, size).T / np.maximum(totals, 1e-9), -np.inf)


def _node_names(side: Side, groups: Ints, names: Reals, membership_log_odds: Reals) -> Reals:
    """A node has the names of the groups that it may belong to. Where they leave room, it keeps its own."""
    if not len(names):
        return np.zeros_like(side.seeds)
    membership = shares(np.exp(membership_log_odds))
    seeds = summed(side.seeds, groups, len(names))[groups]
    whole_group = np.isinf(membership_log_odds[np.arange(len(groups)), groups])[:, None]
    own = np.where(whole_group, 1, np.minimum(side.seeds / np.clip(seeds, TINY, 1), 1)) * names[groups]
    joined = membership @ names
    # Its own name is not lost by joining a group that has none, since the group would then have it too.
    return joined + np.maximum(1 - joined.sum(axis=1, keepdims=True), 0) * np.maximum(own - joined, 0) / (
        1 - joined + TINY
    )


def _speakers_names(graph: Graph, turns: Reals) -> Reals:
    """For each track, the names of those heard while it is on screen, in so far as it seems to be speaking."""
    sightings = graph.sightings
    speaks = np.minimum(1, 2 * sightings.weights) * expit(LINK_PRIOR + TURNED_AWAY + sightings.log_ratios)
    names = summed(speaks[:, None] * turns[sightings.turns], sightings.tracks, len(graph.faces))
    return (
        names / np.maximum(np.bincount(sightings.tracks, np.minimum(1, 2 * sightings.weights), len(names)), 1)[:, None]
    )

"""Constrained clustering of turns and face tracks together, each modality mending and restraining the other."""

from dataclasses import dataclass

import numpy as np

from ...probability import TINY, Flags, Ints, Reals, matched, shares, summed
from ..graph import Graph, Side
from .pairs import SEEN_TOGETHER

# The surest merges come first, so that each modality's doubtful ones are decided with the other's help.
THRESHOLDS = (4.0, 2.0, 0.8, 0.0, 0.0)
# Pairs of one cluster that are this alike are joined before anything is weighed, which spares most of the work.
SURE = 6.0
# A wrong claim could have given any of about this many names, so two that agree are seldom a coincidence.
NAMES_IN_REACH = 20.0
# Different names count double, since merging two people costs more than leaving one split.
CONFLICT, FIRMNESS = 2.5, 2
# The most that one modality can say for and against a merge in the other. It mends a doubtful split, but it must
# not join voices that are plainly different: an interviewer is heard over the guest's face too.
MENDS, PARTS = 3.3, -4.0
# A voice that fits a second named face is this much likelier to be neither's than to be that one's.
INTERPRETER = 4.0
# From this probability, a second name is no slip.
# These log odds then stand against a turn's being the farther part's.
FIRM_NAME, OTHER_PART = 0.8, -1.5
# The most that a voice's talk of someone can take from the log odds that it is theirs, since errors repeat.
MAX_DENIAL = 4.5


@dataclass(frozen=True, slots=True, eq=False)
class Clusters:
    voices: Ints
    """A number for each turn."""
    faces: Ints
    """A number for each track; -1 for one that is neither recognisable nor named."""
    links: Reals
    """The probability that each voice and each face are one person."""
    voices_vouched: Reals
    """What their faces add to the log odds that two voices are one."""
    faces_vouched: Reals


def cluster(graph: Graph) -> Clusters:
    voices = _sure_groups(graph.voices, np.ones(len(graph.voices), bool))
    faces = _sure_groups(graph.faces, graph.faces.pairs.recognisable | graph.faces.seeds.any(axis=1))
    for threshold in THRESHOLDS:
        faces = _merged(graph.faces, faces, _by_voices(graph, voices, faces), threshold)
        voices = _merged(graph.voices, voices, _by_faces(graph, voices, faces), threshold)
    whole, voices = voices, _parted(graph, voices)
    origins = whole[np.unique(voices, return_index=True)[1]]
    vouched = _by_faces(graph, voices, faces)
    vouched = np.where(origins[:, None] == origins, np.minimum(vouched, OTHER_PART), vouched)
    return Clusters(voices, faces, _links(graph, voices, faces), vouched, _by_voices(graph, voices, faces))


def count(groups: Ints) -> int:
    return int(groups.max(initial=-1)) + 1


def name_shares(seeds: Reals) -> Reals:
    return shares(np.expm1(np.minimum(seeds, 30)))


def agreement(first: Reals, second: Reals, conflict: float = CONFLICT) -> Reals:
    """What their names add to the log odds that a row of `first` and a row of `second` are one person."""
    same = first @ second.T
    # Only firm names keep people apart. A host gathers many doubtful ones, which say little against each other.
    firm, other_firm = first**FIRMNESS, second**FIRMNESS
    different = np.outer(firm.sum(axis=1), other_firm.sum(axis=1)) - firm @ other_firm.T
    support = np.log1p(NAMES_IN_REACH * same / np.maximum(1 - same, 0.02))
    return support + conflict * np.log(np.maximum(1 - different, TINY))


def kept_odds(denials: Reals) -> Reals:
    """What is left of each name's odds."""
    return np.exp(-np.minimum(denials, MAX_DENIAL))


def denial(denials: Reals, names: Reals) -> Reals:
    """What it adds to the log odds of one person that a row of the first disowns the names of a row of the second."""
    return np.log1p((kept_odds(denials) - 1) @ names.T)


def link_log_odds(graph: Graph, voices: Ints, faces: Ints) -> Reals:
    """For each voice and face, the log odds of one person, from their sightings and their names."""
    heard = name_shares(summed(graph.voices.seeds, voices, count(voices)))
    seen = name_shares(summed(graph.faces.seeds, faces, count(faces)))
    by_names = agreement(heard, seen, conflict=1) + denial(summed(graph.voices.denials, voices, count(voices)), seen)
    return graph.sightings.link_log_odds(voices, faces) + by_names


def likeness(side: Side, groups: Ints) -> Reals:
    """The average log odds between each two groups."""
    weights, size = side.pairs.weights, count(groups)
    rows = summed(side.pairs.log_odds * weights[:, None].astype(np.float32), groups, size)
    totals = summed(weights, groups, size)
    return summed(rows.T * weights[:, None], groups, size) / np.outer(totals, totals)


def _sure_groups(side: Side, included: Flags) -> Ints:
    groups = np.full(len(side), -1, np.intp)
    number = 0
    for node in np.flatnonzero(included):
        if groups[node] < 0:
            near = (side.pairs.log_odds[node] >= SURE) & (side.pairs.clusters == side.pairs.clusters[node])
            near[side.pairs.together[side.pairs.together[:, 0] == node, 1]] = False
            groups[near & (groups < 0)] = groups[node] = number
            number += 1
    return groups


def _parted(graph: Graph, voices: Ints) -> Ints:
    """A voice with two firm names is two people. Each turn goes with the evidence that it is nearest and likest to."""
    side, parted = graph.voices, voices.copy()
    firm = summed(side.seeds, voices, count(voices)) > -np.log1p(-FIRM_NAME)
    times = np.array([turn.span.middle for turn in graph.cues.turns])
    for voice in np.flatnonzero(firm.sum(axis=1) > 1):
        turns = np.flatnonzero(voices == voice)
        pairs = np.ix_(turns, turns)
        near = side.pairs.log_odds[pairs] - np.log1p(np.abs(times[turns, None] - times[turns]))
        seeds = side.seeds[np.ix_(turns, firm[voice])]
        sides = np.unique((near @ seeds / seeds.sum(axis=0)).argmax(axis=1), return_inverse=True)[1]
        parted[turns] = np.where(sides == 0, voice, count(parted) + sides - 1)
    return parted


def _links(graph: Graph, voices: Ints, faces: Ints) -> Reals:
    """A voice has one face. One that seems to have two, under two names, is an interpreter's or a narrator's."""
    odds = np.exp(link_log_odds(graph, voices, faces))
    links = matched(odds)
    named = name_shares(summed(graph.faces.seeds, faces, count(faces))).max(axis=1, initial=0) > 0.5
    unclaimed = (odds * (1 - links.sum(axis=0) + links).clip(0) ** 2)[:, named]
    second = np.sort(np.pad(unclaimed, ((0, 0), (2, 0))), axis=1)[:, [-2]]
    return matched(odds / (1 + INTERPRETER * second * np.minimum(second, 3)))


def _by_voices(graph: Graph, voices: Ints, faces: Ints) -> Reals:
    return _vouched(link_log_odds(graph, voices, faces).T, likeness(graph.voices, voices))


def _by_faces(graph: Graph, voices: Ints, faces: Ints) -> Reals:
    links, sightings = link_log_odds(graph, voices, faces), graph.sightings
    # A voice is not that of a face whose lips are still while it speaks.
    still = sightings.table(sightings.evidence * sightings.independence(faces), voices, faces).clip(PARTS, 0)
    denied = still @ shares(np.exp(links)).T
    return _vouched(links, likeness(graph.faces, faces)) + np.minimum(denied, denied.T)


def _vouched(links: Reals, partners_alike: Reals) -> Reals:
    """What the other modality adds to the log odds that two groups are one: whether their partners there are."""
    if not links.size:
        return np.zeros((len(links), len(links)))
    partners = shares(np.exp(links))
    ratios = np.exp(np.clip(partners_alike, PARTS, MENDS))
    np.fill_diagonal(ratios, np.exp(MENDS))
    # Only the likeliest partner speaks for a group, or two people would be joined for sharing a split screen.
    best, sure = partners.argmax(axis=1), np.maximum(2 * partners.max(axis=1) - partners.sum(axis=1), 0)
    return np.outer(sure, sure) * np.log(ratios[np.ix_(best, best)])


def _merged(side: Side, groups: Ints, vouched: Reals, threshold: float) -> Ints:
    """Average linkage: joins the likeliest two groups for as long as their log odds are above the threshold."""
    size = count(groups)
    if size < 2:
        return groups
    alike = likeness(side, groups) + vouched
    weights, seeds, denials = (summed(each, groups, size) for each in (side.pairs.weights, side.seeds, side.denials))
    names = name_shares(seeds)

    def by_names(rows: slice) -> Reals:
        return agreement(names[rows], names) + denial(denials[rows], names) + denial(denials, names[rows]).T

    together = np.zeros((size + 1, size + 1))
    together[tuple(groups[side.pairs.together].T)] = SEEN_TOGETHER
    together = together[:-1, :-1]
    scores = alike + together + by_names(slice(None))
    np.fill_diagonal(scores, -np.inf)
    best = scores.max(axis=1)
    parents, alive = np.arange(size), np.ones(size, bool)
    while best[first := best.argmax()] > threshold:
        kept, gone = sorted((int(first), int(scores[first].argmax())))
        stale = alive & (np.maximum(scores[kept], scores[gone]) >= best)
        alike[kept] = alike[:, kept] = np.average(alike[[kept, gone]], axis=0, weights=weights[[kept, gone]])
        together[kept] = together[:, kept] = np.minimum(together[kept], together[gone])
        weights[kept] += weights[gone]
        seeds[kept] += seeds[gone]
        denials[kept] += denials[gone]
        names[kept] = name_shares(seeds[[kept]])
        parents[parents == gone] = kept
        alive[gone] = False
        row = np.where(alive, alike[kept] + together[kept] + by_names(slice(kept, kept + 1))[0], -np.inf)
        row[kept] = -np.inf
        scores[kept] = scores[:, kept] = row
        scores[gone] = scores[:, gone] = -np.inf
        stale[[kept, gone]] = True
        best = np.maximum(best, row)
        best[stale] = scores[stale].max(axis=1)
    return np.where(groups < 0, -1, np.unique(parents, return_inverse=True)[1][groups])

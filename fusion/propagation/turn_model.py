"""The learnt fusion for turns: which named voice each belongs to, given what every strategy says.

Where voice likeness is blunt, clustering leaves one person in many pieces, and the structure of the programme must
tell the rest: who else resembles whom, who is around at that time, what the rules make of the given clusters.
The trees only move turns between voices. Whether a voice has a name at all stays with the evidence.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from ...models.propagation import TurnModel
from ...models.trees import Trees
from ..probability import Ints, Reals, logit, summed
from .baselines import tf_idf
from .cluster_names import Naming
from .features import Features, features_at, shifted
from .graph import Graph
from .linking.clustering import Clusters, count, name_shares
from .linking.pairs import sharpness
from .tellings import tellings

# A voice with less of a name than this keeps its own turns and is offered no others.
MIN_NAMED = 0.1
# Clustering is never taken to be surer than this.
SUREST_PRIOR = 0.002
# By the sharpness of likeness: how much of clustering's log odds the trees start from, and how far they may move them.
# Clusters that come with no likeness count as sharp.
# The trees know sharp cues only from a simulation, which has no dubbing and no voice-overs, so may do little there.
SHARPNESS, PRIOR_TRUST, MAX_CORRECTION = (2.0, 3.5), (0.3, 1.0), (20.0, 0.6)
# A walk over the likeness graph takes each further step with this probability.
WALK, WALK_STEPS = 0.8, 8
# Pairs below both of these, by the walk and by the log odds, are practically never one person.
MIN_WALK, MIN_LOG_ODDS = 0.004, -2.5


def join_turns(joins: Features | None, clusters: Clusters, naming: Naming, model: TurnModel) -> Reals:
    """The probability of each name for each turn."""
    if joins is None:
        return naming.belief.turns
    names = joined_names(joins, model.joins, clusters, naming)
    calibrated = _at_most_one(expit(calibration_terms(names) @ model.calibration) * (names > 0))
    return names + bluntness(joins) * (calibrated - names)


def joined_names(joins: Features, trees: Trees, clusters: Clusters, naming: Naming) -> Reals:
    """Each turn takes the names of the voices that it may belong to. Two voices with one name do not add up."""
    limit = np.interp(_sharpness_of(joins), SHARPNESS, MAX_CORRECTION)
    corrections = trees.log_odds(joins.values, joins.headings).clip(-limit, limit)
    belongs = expit(prior_log_odds(joins, naming) + corrections)
    names = naming.voice_names[clusters.voices]
    names[joins.rows[clusters.voices[joins.rows] == joins.columns]] = 0
    np.maximum.at(names, joins.rows, belongs[:, None] * naming.voice_names[joins.columns])
    return _at_most_one(names)


def calibration_terms(names: Reals) -> Reals:
    """For each turn and name: its log odds, the weight of its rivals, and 1. A name with no rival is likelier."""
    return np.stack([logit(names), names.sum(axis=1, keepdims=True) - names, np.ones_like(names)], axis=2)


def bluntness(joins: Features) -> float:
    """How far the calibration applies: the joins are timid only where likeness is blunt."""
    return float(np.interp(_sharpness_of(joins)[0], SHARPNESS, (1, 0)))


def _at_most_one(names: Reals) -> Reals:
    return names / np.maximum(names.sum(axis=1, keepdims=True), 1)


def prior_log_odds(joins: Features, naming: Naming) -> Reals:
    """What clustering says of each join. The trees correct it, so that it stands where they have learnt nothing."""
    names, strength = naming.voice_names.argmax(axis=1)[joins.columns], naming.voice_names.max(axis=1)[joins.columns]
    trust = np.interp(_sharpness_of(joins), SHARPNESS, PRIOR_TRUST)
    return trust * logit(naming.belief.turns[joins.rows, names] / strength, SUREST_PRIOR)


def _sharpness_of(joins: Features) -> Reals:
    return joins.values[:, joins.headings.index("sharpness")]


def find_joins(graph: Graph, clusters: Clusters, naming: Naming) -> Features | None:
    """A line for each turn (row) and each named voice (column) that it might belong to."""
    named = np.flatnonzero(naming.voice_names.max(axis=1, initial=0) > MIN_NAMED)
    if not len(named):
        return None
    names, strength = naming.voice_names[named].argmax(axis=1), naming.voice_names[named].max(axis=1)
    own = (clusters.voices[:, None] == named).astype(float)
    claimed = name_shares(graph.voices.seeds)
    seeds = own * (claimed[:, names] + 1e-3)
    starts, ends = np.array([(turn.span.start, turn.span.end) for turn in graph.cues.turns]).T
    voices = _Voices(graph, clusters.voices, own, seeds / seeds.max(axis=0), strength, starts, ends)
    given, belief = graph.voices.pairs.clusters, naming.belief.turns
    likeness, pairs = graph.cues.voices, graph.voices.pairs
    tables = {
        "own": own,
        "seed": voices.seeds,
        "strength": strength,
        "other claim": claimed.sum(axis=1, keepdims=True) - claimed[:, names],
        "log odds": np.nan_to_num(naming.turn_log_odds[:, named], neginf=0).clip(-8, 6),
        "other name": belief.sum(axis=1, keepdims=True) - belief[:, names],
        "tf-idf": tf_idf(graph).turns[:, names],
        "given cluster": voices.pooled(own, given),
        "given cluster's seeds": np.minimum(summed(voices.seeds, given, count(given))[given], 2),
        "belief": belief[:, names],
        "sharpness": np.array(sharpness(pairs)),
        **voices.likeness((likeness.probabilities() if likeness else expit(pairs.log_odds)).astype(float)),
        **voices.timing(),
        **tellings(graph, names),
    }
    near = (tables["walk"] > np.log(MIN_WALK + 1e-3)) | (tables["log odds"] > MIN_LOG_ODDS)
    joins = features_at((own > 0) | near | (tables["caption rank"] < 2), tables)
    return replace(joins, columns=named[joins.columns])


@dataclass(frozen=True, slots=True, eq=False)
class _Voices:
    """Measures each turn (a row) against each named voice (a column)."""

    graph: Graph
    groups: Ints
    own: Reals
    seeds: Reals
    """How much of the voice's name comes from that turn, from 0 to 1."""
    strength: Reals
    starts: Reals
    ends: Reals

    def mean(self, matrix: Reals, over: Reals) -> Reals:
        weights = self.graph.voices.pairs.weights
        return matrix @ (over * weights[:, None]) / (weights @ over)

    def pooled(self, table: Reals, groups: Ints) -> Reals:
        """Each row replaced by the mean of its group's."""
        weights, size = self.graph.voices.pairs.weights, count(groups)
        return (summed(table * weights[:, None], groups, size) / summed(weights, groups, size)[:, None])[groups]

    def lead(self, table: Reals) -> Reals:
        """Over the best well-named rival."""
        rivals = np.where(self.strength > 0.5, table, table.min())
        ranked = np.sort(np.c_[rivals, np.full(len(table), table.min())], axis=1)
        return table - np.where(rivals >= ranked[:, [-1]], ranked[:, [-2]], ranked[:, [-1]])

    def log_gaps(self) -> Reals:
        return np.log1p(np.maximum(np.maximum(self.starts[:, None] - self.ends, self.starts - self.ends[:, None]), 0))

    def likeness(self, probabilities: Reals) -> dict[str, Reals]:
        pairs = self.graph.voices.pairs
        alike = np.nan_to_num(probabilities, nan=0.1)
        np.fill_diagonal(alike, 0.5)
        raw = logit(alike, 5e-4)
        usual = raw @ pairs.weights / pairs.weights.sum()
        unusual = raw - usual[:, None] - usual + usual @ pairs.weights / pairs.weights.sum()
        kinship = _correlation(alike, pairs.weights)
        # Resembling the same near turns tells more than differing from the same far ones, which only a channel does.
        specific = kinship - 0.7 * _correlation(raw, pairs.weights)
        same = pairs.clusters[:, None] == pairs.clusters
        walk = self._walk(4 * specific + 0.5 * unusual.clip(-6, 3) + 1.5 * same - 0.3 * self.log_gaps())
        tables = {"raw": self.mean(raw, self.own), "kinship": self.mean(kinship, self.own), "walk": walk}
        for heading, matrix in (("unusual", unusual), ("specific", specific)):
            to_voice = self.mean(matrix, self.own)
            tables[heading] = self.pooled(to_voice, self.groups)
            tables[f"{heading} to seeds"] = self.mean(matrix, self.seeds)
            tables[f"{heading} lead"] = self.lead(to_voice)
            tables[f"{heading} lead of cluster"] = self.lead(self.pooled(to_voice, pairs.clusters))
        return tables | {"walk lead": self.lead(walk)}

    def _walk(self, affinity: Reals) -> Reals:
        """The logarithm of the chance that a random walk from the turn reaches the voice's seeds."""
        steps = np.exp(affinity) * self.graph.voices.pairs.weights
        np.fill_diagonal(steps, 1e-9)
        steps /= steps.sum(axis=1, keepdims=True)
        reached = self.seeds
        for _ in range(WALK_STEPS):
            reached = np.maximum(self.seeds, WALK * steps @ reached)
        return np.log(reached + 1e-3)

    def timing(self) -> dict[str, Reals]:
        own, starts, ends, gaps = self.own, self.starts[:, None], self.ends[:, None], self.log_gaps()
        seconds = np.maximum(self.ends - self.starts, 0.1)
        talk = summed(seconds, self.groups, count(self.groups))
        first, last = np.where(own, starts, np.inf).min(axis=0), np.where(own, ends, -np.inf).max(axis=0)
        place = (starts - starts.min()) / max(ends.max() - starts.min(), 1)
        concentration = ((np.bincount(self.graph.voices.pairs.clusters, seconds) / seconds.sum()) ** 2).sum()
        return {
            "gap to seed": np.stack([gaps[:, column > 0.3].min(axis=1) for column in self.seeds.T], axis=1),
            "gap": np.stack([gaps[:, column > 0].min(axis=1) for column in own.T], axis=1),
            "within": ((first < starts) & (ends < last)).astype(float),
            "next": shifted(own, 1) + shifted(own, -1),
            "next but one": shifted(own, 2) + shifted(own, -2),
            "place": place,
            "seed place": self.mean(place.T, self.seeds),
            "turn seconds": seconds[:, None],
            "seed seconds": seconds @ self.seeds,
            "own voice's talk": talk[self.groups, None],
            "voice's talk": seconds @ own,
            "voice's reach": last - first,
            "voice's seeds": self.seeds.sum(axis=0),
            "few voices": np.array(concentration),
        }


def _correlation(matrix: Reals, weights: Reals) -> Reals:
    """Between rows: two turns of one voice resemble the same other turns, even where they don't resemble each other."""
    rows = (matrix - (matrix @ weights / weights.sum())[:, None]) * np.sqrt(weights)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
    return rows @ rows.T

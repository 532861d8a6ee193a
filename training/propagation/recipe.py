"""From the benchmarks' cues and references to the two models. The REPERE test set is never read here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ...formats.annotations.files import read_annotations
from ...formats.annotations.labels import Annotations
from ...formats.cue_files import read_cues
from ...fusion.config import FusionConfig
from ...fusion.names.gathering import gather
from ...fusion.probability import Reals
from ...fusion.propagation.cluster_names import Naming, name_clusters
from ...fusion.propagation.features import Features
from ...fusion.propagation.graph import Graph, build_graph
from ...fusion.propagation.linking.clustering import Clusters, cluster
from ...fusion.propagation.shot_model import overlaps, presence_features
from ...fusion.propagation.turn_model import calibration_terms, find_joins, join_turns, joined_names
from ...models.propagation import PropagationModel
from ...models.trees import Trees
from ...records import Cues, Span, UntimedFace
from ...records.names.comparison import SAME_SPELLING, spelling_likeness
from .boosting import Examples, fit_trees

JOIN_ROUNDS, SHOT_ROUNDS = 400, 400
# A turn counts by its length, up to the first of these; one of the second has weight 1.
FULL_TURN_S, TYPICAL_TURN_S = 20.0, 8.0
CALIBRATION_FOLDS = 4
# Less likely names are never given, and are so many that they would bend the curve.
MIN_CALIBRATED = 0.03
# REPERE's shots have no reference, only one for speakers, so they count for less than France 2's.
GUESSED_SHOT = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class TrainingVideo:
    """One video's cues, taken as far as they go with nothing learnt."""

    graph: Graph
    clusters: Clusters
    naming: Naming
    truth: Annotations
    talking_faces: Reals | None
    """For each shot, the best speaking-face probability, where the faces had times."""


def read_videos(folder: Path, fusion: FusionConfig) -> list[TrainingVideo]:
    """The benchmark's videos that have a reference and a name. Face tracks lose their times, as in the other sets."""
    reference, videos = read_annotations(folder), []
    for cues in read_cues(folder / "cues"):
        truth = reference.only({cues.video})
        if truth.videos() and cues.turns and (graph := build_graph(gather(without_face_times(cues), fusion))).names:
            clusters = cluster(graph)
            videos.append(TrainingVideo(graph, clusters, name_clusters(graph, clusters), truth, _talking_faces(cues)))
    return videos


def without_face_times(cues: Cues) -> Cues:
    untimed = tuple(UntimedFace(pair.turn, pair.track, pair.probability) for pair in cues.speaking_faces)
    return replace(cues, tracks=(), speaking_faces=(), untimed_faces=untimed or cues.untimed_faces)


def fit(with_speakers: Sequence[TrainingVideo], with_shots: Sequence[TrainingVideo]) -> PropagationModel:
    """From videos that have a speaker reference, and videos that have a reference for each shot."""
    joined = [
        (video, joins) for video in with_speakers if (joins := find_joins(video.graph, video.clusters, video.naming))
    ]
    joins = _fit_joins(joined)
    model = PropagationModel(joins, _fit_calibration(joined), shots=joins)
    examples = [_shot_examples(video, model) for video in (*with_speakers, *with_shots)]
    return replace(model, shots=fit_trees(examples, SHOT_ROUNDS))


def _fit_joins(joined: Sequence[tuple[TrainingVideo, Features]]) -> Trees:
    examples = []
    for video, joins in joined:
        shares, weights = _turn_truth(video)
        names, strength = video.naming.voice_names.argmax(axis=1), video.naming.voice_names.max(axis=1)
        right = shares[joins.rows, names[joins.columns]]
        examples.append(Examples(joins.values, joins.headings, right, weights[joins.rows] * strength[joins.columns]))
    return fit_trees(examples, JOIN_ROUNDS)


def _fit_calibration(joined: Sequence[tuple[TrainingVideo, Features]]) -> NDArray[np.float32]:
    """On what the joins say of videos that they were not fitted on."""
    terms, right, weights = [], [], []
    for fold in range(CALIBRATION_FOLDS):
        trees = _fit_joins([pair for i, pair in enumerate(joined) if i % CALIBRATION_FOLDS != fold])
        for video, joins in joined[fold::CALIBRATION_FOLDS]:
            names = joined_names(joins, trees(joins.values, joins.headings), video.clusters, video.naming)
            shares, turn_weights = _turn_truth(video)
            turns, columns = np.nonzero(names > MIN_CALIBRATED)
            terms.append(calibration_terms(names)[turns, columns])
            right.append(shares[turns, columns] > 0.5)
            weights.append(turn_weights[turns])
    curve = LogisticRegression(C=100, fit_intercept=False)
    return curve.fit(np.vstack(terms), np.concatenate(right), np.concatenate(weights)).coef_[0].astype(np.float32)


def _turn_truth(video: TrainingVideo) -> tuple[Reals, Reals]:
    """The share of each turn that each name's person speaks, and how much the turn counts."""
    named, annotated = _speech(video, [turn.span for turn in video.graph.cues.turns])
    return (named / annotated.clip(1e-9)[:, None]).clip(0, 1), np.minimum(annotated, FULL_TURN_S) / TYPICAL_TURN_S


def _shot_examples(video: TrainingVideo, model: PropagationModel) -> Examples:
    graph, cues = video.graph, video.graph.cues
    turn_names = join_turns(graph, video.clusters, video.naming, model)
    if len(cues.shots) % 5 == 0:  # so that the model also knows cues that say nothing of faces
        graph = replace(graph, cues=replace(cues, untimed_faces=()))
    features = presence_features(graph, turn_names)
    if video.talking_faces is None:
        rows = {shot.number: row for row, shot in enumerate(cues.shots)}
        right, weights = np.zeros((len(rows), len(graph.names))), np.zeros(len(cues.shots))
        weights[[rows[shot.shot] for shot in video.truth.consensus if shot.shot in rows]] = 1
        for label in video.truth.shot_labels:
            if label.shot in rows:
                right[rows[label.shot], _columns(graph, label.name)] = 1
    else:
        named, annotated = _speech(video, [shot.span for shot in cues.shots])
        right = named.clip(0, 1) * video.talking_faces[:, None]
        weights = np.where(annotated > [shot.span.duration / 2 for shot in cues.shots], GUESSED_SHOT, 0.0)
    return Examples(features.values, features.headings, right[features.rows, features.columns], weights[features.rows])


def _columns(graph: Graph, name: str) -> list[int]:
    """A misread name still stands for its person: spelling is not what these models learn."""
    return [column for column, known in enumerate(graph.names) if spelling_likeness(name, known) >= SAME_SPELLING]


def _speech(video: TrainingVideo, spans: Sequence[Span]) -> tuple[Reals, Reals]:
    """For each span, the seconds that each name's person speaks in it, and the seconds of annotated speech."""
    labels = video.truth.labels
    common = overlaps(spans, [label.span for label in labels]).clip(0)
    named = np.zeros((len(spans), len(video.graph.names)))
    for name in dict.fromkeys(label.name for label in labels):
        named[:, _columns(video.graph, name)] += common[:, [label.name == name for label in labels]].sum(axis=1)[
            :, None
        ]
    return named, np.minimum(common.sum(axis=1), [span.duration for span in spans])


def _talking_faces(cues: Cues) -> Reals | None:
    if not cues.speaking_faces:
        return None
    best = np.zeros(len(cues.tracks))
    np.maximum.at(best, [pair.track for pair in cues.speaking_faces], [p.probability for p in cues.speaking_faces])
    inside = overlaps([shot.span for shot in cues.shots], [track.span for track in cues.tracks]) > 0.5
    # The face detector misses some speakers, and its probabilities are timid.
    return np.interp((inside * best).max(axis=1), [0.2, 0.8], [0.15, 0.95])

"""From the benchmarks' cues and references to the two models. The REPERE test set is never read here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from zlib import crc32

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...formats.annotations.files import read_annotations
from ...formats.annotations.labels import Annotations
from ...formats.cue_files import read_cues
from ...fusion.config import FusionConfig
from ...fusion.names.gathering import Gathered, gather
from ...fusion.probability import Reals
from ...fusion.propagation.belief import Belief
from ...fusion.propagation.cluster_names import Naming, name_clusters
from ...fusion.propagation.features import Features
from ...fusion.propagation.graph import Graph, build_graph
from ...fusion.propagation.linking.clustering import Clusters, cluster
from ...fusion.propagation.shot_model import NEAR_CAPTION_S, overlaps, presence_features
from ...fusion.propagation.turn_model import (
    bluntness,
    calibration_terms,
    find_joins,
    join_turns,
    joined_names,
    prior_log_odds,
)
from ...models.propagation import PropagationModel, TurnModel
from ...models.trees import Trees
from ...pipeline.imports.names import with_names_found
from ...records import Cues, Span, UntimedFace
from ...records.names.comparison import SAME_SPELLING, spelling_likeness
from .boosting import Examples, fit_trees
from .simulation import sharpened

SETS = "repere-dev", "france2", "mediaeval2016"
_REFERENCES = {".ref", ".consensus", ".mdtm", ".uem", ".shot"}
JOIN_ROUNDS, SHOT_ROUNDS, SHOT_RATE = 400, 600, 0.1
# A turn counts by its length, up to the first of these; one of the second has weight 1.
FULL_TURN_S, TYPICAL_TURN_S = 20.0, 8.0
CALIBRATION_FOLDS = 3
# Less likely names are never given, and are so many that they would bend the curve.
MIN_CALIBRATED = 0.03
# REPERE's shots have no reference, only one for speakers, so they count for less than France 2's.
GUESSED_SHOT = 0.5
# Most lines are for a name that is neither captioned near the shot nor heard this much in it. One in so many is kept.
EASY_SHARE, EASY_STEP = 0.05, 5
# Copies of a video that keep a random share of its claims, and copies with sharp cues.
THINNINGS, KEPT, SIMULATIONS = 4, 0.6, 3


@dataclass(frozen=True, slots=True, eq=False)
class TrainingVideo:
    """One video's cues, taken as far as they go with nothing learnt."""

    graph: Graph
    clusters: Clusters
    naming: Naming
    joins: Features | None
    truth: Annotations
    talking_faces: Reals | None
    """For each shot, the best speaking-face probability, where the faces had times."""


def read_set(folder: Path) -> list[tuple[Cues, Annotations]]:
    """The benchmark's videos that have a reference, with their captions found. Their transcripts are not yet tagged."""
    reference = read_annotations(*(path for path in sorted(folder.iterdir()) if {*path.suffixes} & _REFERENCES))
    reference = replace(reference, queries=tuple(sorted({label.name for label in reference.shot_labels})))
    annotated = set(reference.videos())
    return [
        (replace(with_names_found(replace(cues, words=())), words=cues.words), reference.only({cues.video}))
        for cues in read_cues(folder / "cues")
        if cues.video in annotated
    ]


def training_videos(cues: Cues, truth: Annotations, fusion: FusionConfig) -> Iterator[TrainingVideo]:
    """Transcripts are left out: finding their names would take most of the time, and the models gain nothing."""
    cues = replace(cues, words=())
    forms = _forms(cues, truth, fusion) if truth.labels else [(gather(cues, fusion), truth, None)]
    for gathered, its_truth, talking_faces in forms:
        if gathered.cues.turns and (graph := build_graph(gathered)).names:
            clusters = cluster(graph)
            naming = name_clusters(graph, clusters)
            yield TrainingVideo(graph, clusters, naming, find_joins(graph, clusters, naming), its_truth, talking_faces)


def _forms(
    cues: Cues, truth: Annotations, fusion: FusionConfig
) -> Iterator[tuple[Gathered, Annotations, Reals | None]]:
    """Few videos have a speaker reference, so each comes in several forms, and the models meet every kind of cues."""
    chance = np.random.default_rng(crc32(cues.video.encode()))
    whole = gather(without_face_times(cues), fusion)
    yield whole, truth, _talking_faces(cues)
    yield replace(whole, cues=replace(whole.cues, voices=None)), truth, None
    for _ in range(THINNINGS):
        yield replace(whole, claims=[claim for claim in whole.claims if chance.random() < KEPT]), truth, None
    for simulation in range(SIMULATIONS):
        sharp, its_truth = sharpened(cues, truth, chance)
        yield gather(sharp if simulation else without_face_times(sharp), fusion), its_truth, None


def without_face_times(cues: Cues) -> Cues:
    untimed = tuple(UntimedFace(pair.turn, pair.track, pair.probability) for pair in cues.speaking_faces)
    return replace(cues, tracks=(), faces=None, speaking_faces=(), untimed_faces=untimed or cues.untimed_faces)


def fit(videos: Sequence[TrainingVideo]) -> PropagationModel:
    turns = fit_turns(videos)
    return PropagationModel(turns, fit_shots([shot_examples(video, turns) for video in videos]))


def fit_turns(videos: Sequence[TrainingVideo]) -> TurnModel:
    """The curve is fitted on what the joins say of videos that they have not seen."""
    joined = [(video, video.joins) for video in videos if video.joins and video.truth.labels]
    examples = [_join_examples(video, joins) for video, joins in joined]
    folds = np.unique([video.graph.cues.video for video, _ in joined], return_inverse=True)[1] % CALIBRATION_FOLDS
    terms, right, weights = [], [], []
    for fold in range(CALIBRATION_FOLDS):
        trees = fit_trees(list(compress(examples, folds != fold)), JOIN_ROUNDS)
        for video, joins in compress(joined, folds == fold):
            shares, turn_weights = _turn_truth(video)
            names = joined_names(joins.at(turn_weights[joins.rows] > 0), trees, video.clusters, video.naming)
            turns, columns = np.nonzero(names > MIN_CALIBRATED)
            terms.append(calibration_terms(names)[turns, columns])
            right.append(shares[turns, columns] > 0.5)
            weights.append(turn_weights[turns] * bluntness(joins))
    curve = LogisticRegression(C=100, fit_intercept=False)
    curve.fit(np.vstack(terms), np.concatenate(right), np.concatenate(weights))
    return TurnModel(fit_trees(examples, JOIN_ROUNDS), curve.coef_[0].astype(np.float32))


def fit_shots(examples: Iterable[Examples | None]) -> Trees:
    return fit_trees([part for part in examples if part], SHOT_ROUNDS, SHOT_RATE)


def _join_examples(video: TrainingVideo, joins: Features) -> Examples:
    shares, weights = _turn_truth(video)
    names, strength = video.naming.voice_names.argmax(axis=1), video.naming.voice_names.max(axis=1)
    right, priors = shares[joins.rows, names[joins.columns]].round(), prior_log_odds(joins, video.naming)
    return Examples(joins.values, joins.headings, right, weights[joins.rows] * strength[joins.columns], priors)


def _turn_truth(video: TrainingVideo) -> tuple[Reals, Reals]:
    """The share of each turn that each name's person speaks, and how much the turn counts."""
    named, annotated = _speech(video, [turn.span for turn in video.graph.cues.turns])
    return (named / annotated.clip(1e-9)[:, None]).clip(0, 1), np.minimum(annotated, FULL_TURN_S) / TYPICAL_TURN_S


def shot_examples(video: TrainingVideo, turns: TurnModel) -> Examples | None:
    """None where nothing says who is seen speaking."""
    graph, cues, truth = video.graph, video.graph.cues, video.truth
    if crc32(cues.video.encode()) % 5 == 0:  # so that the model also knows cues that say nothing of faces
        graph = replace(graph, cues=replace(cues, untimed_faces=()))
    right, weights = np.zeros((2, len(cues.shots), len(graph.names)))
    if video.talking_faces is None:
        rows = {shot.number: row for row, shot in enumerate(cues.shots)}
        weights[[rows[shot.shot] for shot in truth.consensus if shot.shot in rows]] = 1
        if not truth.consensus:  # only some people were looked for, in all shots
            weights[:, [column for name in truth.queries for column in _columns(graph, name)]] = 1
        for label in truth.shot_labels:
            if label.shot in rows:
                right[rows[label.shot], _columns(graph, label.name)] = 1
    else:
        named, annotated = _speech(video, [shot.span for shot in cues.shots])
        right = named.clip(0, 1) * video.talking_faces[:, None]
        weights[annotated > [shot.span.duration / 2 for shot in cues.shots]] = GUESSED_SHOT
    if not weights.any():
        return None
    belief = Belief(join_turns(video.joins, video.clusters, video.naming, turns), video.naming.belief.tracks)
    features = presence_features(graph, belief)
    right, weights = (table[features.rows, features.columns] for table in (right, weights))
    share, to_caption = (features.values[:, features.headings.index(heading)] for heading in ("share", "to caption"))
    easy = (right == 0) & (share < EASY_SHARE) & (to_caption > NEAR_CAPTION_S)
    weights[easy] *= (np.arange(easy.sum()) % EASY_STEP == 0) * EASY_STEP
    return Examples(features.values[weights > 0], features.headings, right[weights > 0], weights[weights > 0])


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

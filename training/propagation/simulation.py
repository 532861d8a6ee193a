"""Cues as sharp as castlist's own, simulated on real turns, shots and names. No public set has such cues."""

from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from ...formats.annotations.labels import Annotations, ListedShot, ShotLabel
from ...fusion.probability import Reals
from ...fusion.propagation.shot_model import overlaps
from ...records import Box, Cues, FaceTrack, Similarities, Span, SpeakingFace
from ...records.geometry import SpanIndex

# The log odds between two long turns of one voice lie in this range, by recording; strangers' are this much firmer.
STRENGTH, AGAINST = (3.0, 9.0), (1.0, 2.0)
# What a shot shows, and how often: while a speaker who is ever seen talks, and else.
VIEWS = (("speaker",), ("speaker", "other"), ("other",), ("stranger",), ())
WITH_SPEAKER, UNDER_CAPTION, WITHOUT = (0.55, 0.17, 0.1, 0.08, 0.1), (0.8, 0.2, 0, 0, 0), (0, 0, 0.2, 0.3, 0.5)
# The lips' log odds for a face that speaks, and for one that does not: the mean and the spread.
LIPS = {True: (0.7, 0.8), False: (-1.2, 1.1)}
# The share of recordings with no pictures, of those in which two people are much alike, and of unrecognised faces.
RADIO, LOOK_ALIKES, UNRECOGNISED = 0.25, 0.3, 0.1


def sharpened(cues: Cues, truth: Annotations, chance: np.random.Generator) -> tuple[Cues, Annotations]:
    """The annotated part of the video, and its reference with the shots that were made up for it."""
    people = sorted({label.name for label in truth.labels})
    whose = np.equal.outer([label.name for label in truth.labels], people)
    seconds = overlaps([turn.span for turn in cues.turns], [label.span for label in truth.labels]).clip(0) @ whose
    kept = seconds.sum(axis=1) > [turn.span.duration / 2 for turn in cues.turns]
    turns, seconds = [turn for turn, keep in zip(cues.turns, kept, strict=True) if keep], seconds[kept]
    voices, labels = _likeness(seconds, chance)
    index = SpanIndex([turn.span for turn in turns])
    cues = Cues(
        cues.video,
        cues.duration_s,
        turns=tuple(replace(turn, voice=label) for turn, label in zip(turns, labels, strict=True)),
        voices=voices,
        shots=tuple(shot for shot in cues.shots if index.overlapping(shot.span)),
        captions=tuple(caption for caption in cues.captions if index.overlapping(caption.span)),
        mentions=tuple(mention for mention in cues.mentions if index.overlapping(mention.span)),
    )
    if chance.random() < RADIO or not cues.shots:
        return replace(cues, shots=()), truth
    cues, seen_speaking = _filmed(cues, seconds.argmax(axis=1).tolist(), len(people), chance)
    shot_labels = tuple(ShotLabel(cues.video, shot, people[person]) for shot, person in seen_speaking)
    annotated = tuple(ListedShot(cues.video, shot.number) for shot in cues.shots)
    return cues, replace(truth, consensus=annotated, shot_labels=shot_labels)


def _likeness(seconds: Reals, chance: np.random.Generator) -> tuple[Similarities, list[str]]:
    """Similarities and clusters, from the seconds of each person (a column) in each turn or track."""

    def noise(size: int) -> Reals:
        table = chance.normal(size=(size, size))
        return (table + table.T) / np.sqrt(2)

    nodes, people = seconds.shape
    strength = chance.uniform(*STRENGTH)
    between = np.where(np.eye(people), strength, strength * (0.45 * noise(people) - chance.uniform(*AGAINST)))
    if people > 1 and chance.random() < LOOK_ALIKES:
        first, second = chance.choice(people, 2, replace=False)
        between[first, second] = between[second, first] = strength * chance.uniform(0, 0.8)
    mixes = seconds / (seconds.sum(axis=1, keepdims=True) + 0.7)
    log_odds = mixes @ between @ mixes.T + strength / 4 * noise(nodes)
    labels = [1] * nodes
    if nodes > 1:
        top = np.abs(log_odds).max()
        labels = fcluster(linkage(squareform(top - log_odds, checks=False), "average"), top, "distance").tolist()
    np.fill_diagonal(log_odds, 20)
    return Similarities(expit(log_odds).astype(np.float32)), list(map(str, labels))


def _filmed(
    cues: Cues, speakers: list[int], people: int, chance: np.random.Generator
) -> tuple[Cues, list[tuple[int, int]]]:
    """With faces in its shots. Also gives each shot and person who is seen speaking in it."""
    turns, captions = (SpanIndex([part.span for part in parts]) for parts in (cues.turns, cues.captions))
    captioned = {speakers[i] for c in cues.captions for i in turns.overlapping(Span(c.span.middle, c.span.middle + 1))}
    on_screen = [person for person in sorted(set(speakers)) if person in captioned or chance.random() < 0.5]
    tracks, whose, lips, seen_speaking = [], [], [], []
    for shot in cues.shots:
        heard = {i: cues.turns[i].span.overlap(shot.span) for i in turns.overlapping(shot.span)}
        speaker = speakers[max(heard, key=heard.__getitem__)]
        has_caption = any(cues.captions[i].span.overlap(shot.span) > 1 for i in captions.overlapping(shot.span))
        odds = WITHOUT if speaker not in on_screen else UNDER_CAPTION if has_caption else WITH_SPEAKER
        view, stranger = VIEWS[chance.choice(len(VIEWS), p=odds)], people + len(tracks)
        other = int(chance.choice([person for person in on_screen if person != speaker] or [stranger]))
        height = chance.uniform(0.12, 0.5) / max(len(view), 1) ** 0.5
        for seat, part in enumerate(chance.permutation(view).tolist()):
            person = {"speaker": speaker, "other": other, "stranger": stranger}[part]
            across = (seat + 0.5) / len(view) + chance.uniform(-0.15, 0.15)
            lips += [SpeakingFace(i, len(tracks), expit(chance.normal(*LIPS[speakers[i] == person]))) for i in heard]
            tracks.append(FaceTrack(shot.span, None, Box(across - height / 4, 0.2, across + height / 4, 0.2 + height)))
            whose.append(person)
            if sum(seconds for i, seconds in heard.items() if speakers[i] == person) > 0.5:
                seen_speaking.append((shot.number, person))
    faces, labels = _likeness(10.0 * np.equal.outer(whose, np.unique(whose)), chance)
    tracks = [t if chance.random() < UNRECOGNISED else replace(t, face=f) for t, f in zip(tracks, labels, strict=True)]
    return replace(cues, tracks=tuple(tracks), faces=faces, speaking_faces=tuple(lips)), seen_speaking

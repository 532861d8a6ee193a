"""Puts a user's annotations on the turns of a video."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...formats.annotations.labels import Annotations, Label, is_named
from ...fusion.roles import Identities
from ...fusion.roles.script import speech_of_turns
from ...records import (
    ROLES,
    Cues,
    Embeddings,
    FaceTrack,
    Likeness,
    Result,
    Role,
    Span,
    SpeakingFace,
    Turn,
    Word,
    name_key,
    tidy_name,
)
from ...records.geometry import SpanIndex
from ...records.speech import turns_of_words
from .scoring import UNLABELLED, Answers

MIN_COVER = 0.5
"""A turn takes a timed label's role only if that role covers this share of it."""
SLIVER_S = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class LabelledVideo:
    """What `classify` is given, with the answers."""

    cues: Cues
    who: Identities
    roles: Sequence[Role | None]
    """For each turn."""
    audio_track: int | None = None
    """The sound track that the run was told to use."""


def cues_in(result: Result) -> Cues:
    """What a result keeps of the cues, for a video whose cues came from other tools and were not saved."""
    turns = tuple(Turn(turn.span, turn.person) for turn in result.turns)
    tracks = tuple(FaceTrack(face.span, face.person, face.box) for face in result.faces)
    seen = Cues(result.video, result.duration_s, result.shots, tracks=tracks, captions=result.captions)
    return replace(seen, turns=turns, words=result.words, recording=result.recording)


def _audio_track(result: Result) -> int | None:
    return int(track) if (track := result.settings.get("audio_track")) else None


def _roles_by_name(labels: Annotations) -> dict[str, Role]:
    return {name: role for (_, name), role in labels.person_roles().items()}


def _roles_by_face(result: Result, labels: Annotations) -> dict[str, Role]:
    """Where one head is annotated and one face was found, they are the same person, named or not."""
    heads = [label for label in labels.labels if label.modality == "head"]
    annotated, found = SpanIndex([head.span for head in heads]), SpanIndex([face.span for face in result.faces])
    votes: defaultdict[str, Counter[Role]] = defaultdict(Counter)
    for head in heads:
        middle = Span(head.span.middle, head.span.middle + 1e-3)
        if head.role and len(annotated.overlapping(middle)) == len(faces := found.overlapping(middle)) == 1:
            votes[result.faces[faces[0]].person][head.role] += 1
    return {person: roles.most_common(1)[0][0] for person, roles in votes.items()}


def _speaker_labels(labels: Annotations) -> list[Label]:
    """In time order, each with its own role or else its speaker's."""
    stated = _roles_by_name(labels)
    speaking = sorted((label for label in labels.labels if label.modality == "speaker"), key=lambda label: label.span)
    return [replace(label, role=label.role or stated.get(name_key(label.name))) for label in speaking]


def on_found_turns(cues: Cues, result: Result, labels: Annotations, corrected: Mapping[int, Role]) -> LabelledVideo:
    """The turns that castlist found. A correction counts first, then a timed label, the name or id, and the face."""
    timed, stated, by_face = _speaker_labels(labels), _roles_by_name(labels), _roles_by_face(result, labels)
    index, people = SpanIndex([label.span for label in timed]), result.people_by_id()
    roles: list[Role | None] = []
    for position, turn in enumerate(result.turns):
        seconds: defaultdict[Role | None, float] = defaultdict(float)
        for label in (timed[i] for i in index.overlapping(turn.span)):
            seconds[label.role] += label.span.overlap(turn.span)
        longest = max(seconds, key=seconds.__getitem__, default=None)
        if position in corrected:
            roles.append(corrected[position])
        elif longest and seconds[longest] > MIN_COVER * turn.span.duration:
            roles.append(longest)
        else:
            by_name = stated.get(name_key(people[turn.person].name or turn.person))
            roles.append(by_name or stated.get(name_key(turn.person)) or by_face.get(turn.person))
    return LabelledVideo(cues, Identities.of(result), roles, _audio_track(result))


def _words(label: Label, heard: Sequence[Word]) -> list[Word]:
    """The label's transcript, spread evenly over it; or, with none, what the recogniser heard then."""
    if not (texts := label.text.split()):
        return [replace(word, turn_start_s=label.span.start) for word in heard]
    edges = np.linspace(label.span.start, label.span.end, len(texts) + 1).tolist()
    return [
        Word(Span(*edge), text, turn_start_s=label.span.start)
        for edge, text in zip(pairwise(edges), texts, strict=True)
    ]


def on_reference_turns(cues: Cues, result: Result, labels: Annotations) -> LabelledVideo:
    """The annotated turns and transcripts. Each takes its voice and lips from the found turn that it overlaps most."""
    timed = [label for label in _speaker_labels(labels) if label.span.duration > 0]
    found = SpanIndex([turn.span for turn in cues.turns])
    nearest = [
        max(found.overlapping(label.span), key=lambda i: cues.turns[i].span.overlap(label.span), default=-1)
        for label in timed
    ]
    lips = defaultdict(list)
    for pair in cues.speaking_faces:
        lips[pair.turn].append(pair)
    voices = None
    if isinstance(cues.voices, Embeddings):
        unknown = np.full((1, cues.voices.vectors.shape[1]), np.nan, np.float32)
        voices = replace(cues.voices, vectors=np.vstack([cues.voices.vectors, unknown])[nearest])
    heard: defaultdict[int | None, list[Word]] = defaultdict(list)
    for word, turn in zip(cues.words, turns_of_words(cues.words, [label.span for label in timed]), strict=True):
        heard[turn].append(word)
    words = {word for turn, label in enumerate(timed) for word in _words(label, heard[turn])}
    speakers = [name_key(label.name) for label in timed]
    recut = replace(
        cues,
        turns=tuple(Turn(label.span, speaker) for label, speaker in zip(timed, speakers, strict=True)),
        voices=voices,
        speaking_faces=tuple(SpeakingFace(i, p.track, p.probability) for i, j in enumerate(nearest) for p in lips[j]),
        untimed_faces=(),
        words=tuple(sorted(words, key=lambda word: (word.span, word.text))),
    )
    titles = {name_key(person.name): person.title for person in result.people if person.name}
    names = {name_key(label.name): tidy_name(label.name) for label in timed if is_named(label.name)}
    keys = {person.id: name_key(person.name or person.id) for person in result.people}
    who = Identities(speakers, [keys[face.person] for face in result.faces], names, titles)
    return LabelledVideo(recut, who, [label.role for label in timed], _audio_track(result))


def answers_of(video: LabelledVideo) -> Answers:
    """A speech has the role of most of its labelled time."""
    speakers = video.who.speakers
    speech = speech_of_turns(speakers)
    durations_s = np.array([turn.span.duration for turn in video.cues.turns], np.float32)
    seconds = np.zeros((speech[-1] + 1, len(ROLES)))
    for turn, role in enumerate(video.roles):
        if role:
            seconds[speech[turn], ROLES.index(role)] += durations_s[turn] + 1e-3
    person = np.unique(speakers, return_inverse=True)[1][np.unique(speech, return_index=True)[1]]
    roles = np.where(seconds.any(axis=1), seconds.argmax(axis=1), UNLABELLED)
    return Answers(person, np.bincount(speech, durations_s).astype(np.float32), roles)


def _rows(likeness: Likeness | None, rows: list[int]) -> Embeddings | None:
    if not isinstance(likeness, Embeddings):
        return None
    return Embeddings(likeness.model, likeness.vectors[rows], likeness.calibration)


def cut_to(video: LabelledVideo, span: Span) -> LabelledVideo:
    """What a clip of that span would show, but that its people are told apart as well as in the whole."""
    cues, who = video.cues, video.who

    def within(parts: Sequence[Any]) -> tuple[list[int], tuple[Any, ...]]:
        kept = [i for i, part in enumerate(parts) if part.span.overlap(span) > min(part.span.duration / 2, SLIVER_S)]
        edges = ((max(parts[i].span.start, span.start), min(parts[i].span.end, span.end)) for i in kept)
        return kept, tuple(replace(parts[i], span=Span(*own)) for i, own in zip(kept, edges, strict=True))

    (heard, turns), (seen, tracks) = within(cues.turns), within(cues.tracks)
    clip = Cues(cues.video, span.end, within(cues.shots)[1], tracks=tracks, turns=turns, words=within(cues.words)[1])
    return LabelledVideo(
        replace(
            clip, captions=within(cues.captions)[1], voices=_rows(cues.voices, heard), faces=_rows(cues.faces, seen)
        ),
        Identities([who.speakers[i] for i in heard], [who.faces[i] for i in seen], who.names),
        [video.roles[i] for i in heard],
    )

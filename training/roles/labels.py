"""Puts a user's annotations on the turns of a video."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...formats.annotations.labels import Annotations, Label, is_named
from ...records import Cues, Embeddings, Result, Role, Span, SpeakingFace, Turn, Word, name_key, tidy_name
from ...records.geometry import SpanIndex
from ...records.speech import turns_of_words

MIN_COVER = 0.5
"""A turn takes a timed label's role only if that role covers this share of it."""


@dataclass(frozen=True, slots=True, eq=False)
class LabelledVideo:
    """What `classify` is given, with the answers."""

    cues: Cues
    speakers: Sequence[str]
    titles: Mapping[str, str]
    names: Mapping[str, str]
    roles: Sequence[Role | None]
    """For each turn."""
    audio_track: int | None = None
    """The sound track that the run was told to use."""


def cues_in(result: Result) -> Cues:
    """What a result keeps of the cues, for a video whose cues came from other tools and were not saved."""
    turns = tuple(Turn(turn.span, turn.person) for turn in result.turns)
    return Cues(result.video, result.duration_s, turns=turns, words=result.words, recording=result.recording)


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
    titles = {person.id: person.title for person in result.people}
    names = {person.id: person.name for person in result.people if person.name}
    return LabelledVideo(cues, [turn.person for turn in result.turns], titles, names, roles, _audio_track(result))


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
    return LabelledVideo(recut, speakers, titles, names, [label.role for label in timed], _audio_track(result))

"""Writing the decided cast out as a result."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..records import Candidate, Cues, Person, Result, SeenFace, SpeakerTurn
from ..records.speech import turns_of_words
from .cast import Cast
from .people import DECIMALS, appearances_of, likeliest_role, person_of
from .roles import Roles


def result_of(
    cues: Cues,
    cast: Cast,
    roles: Roles,
    candidates: tuple[Candidate, ...],
    settings: dict[str, str | float | bool | None],
) -> Result:
    turns = tuple(
        SpeakerTurn(turn.span, part.person, round(part.confidence, DECIMALS), *likeliest_role(row), text)
        for turn, part, row, text in zip(cues.turns, cast.turns, roles.turns, _texts(cues), strict=True)
    )
    faces = tuple(
        SeenFace(track.span, part.person, round(part.confidence, DECIMALS), track.box)
        for track, part in zip(cues.tracks, cast.tracks, strict=True)
    )
    return Result(
        video=cues.video,
        duration_s=cues.duration_s,
        people=tuple(_with_role(person, roles) for person in _people(cast, turns, faces)),
        shots=cues.shots,
        appearances=tuple(appearances_of(cues.shots, turns, faces)),
        turns=turns,
        faces=faces,
        candidates=candidates,
        captions=cues.captions,
        mentions=cues.mentions,
        words=cues.words,
        language=cues.language,
        recording=cues.recording,
        settings=settings,
        models=cues.models,
    )


def _with_role(person: Person, roles: Roles) -> Person:
    if person.speaking_s or person.id not in roles.silent:
        return person
    role, probabilities = likeliest_role(roles.silent[person.id])
    return replace(person, role=role, role_probabilities=probabilities)


def titles_of(cast: Cast) -> dict[str, str]:
    """The commonest title of each person who has one, by id."""
    titles = {person: Counter(c.title for c in own if c.title) for person, own in cast.reasons.items()}
    return {person: counts.most_common(1)[0][0] for person, counts in titles.items() if counts}


def _texts(cues: Cues) -> list[str]:
    """The words of each turn."""
    words: list[list[str]] = [[] for _ in cues.turns]
    for word, turn in zip(cues.words, turns_of_words(cues.words, [turn.span for turn in cues.turns]), strict=True):
        if turn is not None:
            words[turn].append(word.text)
    return [" ".join(turn) for turn in words]


def _people(cast: Cast, turns: Sequence[SpeakerTurn], faces: Sequence[SeenFace]) -> tuple[Person, ...]:
    """In order of first appearance."""
    parts: dict[str, list[SpeakerTurn | SeenFace]] = defaultdict(list)
    for part in sorted([*turns, *faces], key=lambda part: part.span.start):
        parts[part.person].append(part)
    titles = titles_of(cast)
    return tuple(
        person_of(id, cast.names.get(id), own, titles.get(id, ""), (c.evidence for c in cast.reasons.get(id, ())))
        for id, own in parts.items()
    )

"""A result as the labels that the exports write and the metrics score."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ..records import Caption, Result, Span, name_key
from ..records.geometry import SpanIndex, merged
from .annotations.labels import (
    MODALITIES,
    Annotations,
    Label,
    ListedShot,
    PersonRole,
    ShotEvidence,
    ShotLabel,
    covering,
)

_SAME_INSTANT_S = 0.001
"""Exports give milliseconds, so face tracks that are closer than this are one appearance."""


@cache
def mediaeval_name(name: str) -> str:
    """`name_key`, less the Latin letters that have no ASCII form, which MediaEval drops. Other scripts survive."""
    return name_key("".join(c for c in unicodedata.normalize("NFD", name) if c.isascii() or not _is_latin(c)))


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def labels_of(result: Result) -> list[Label]:
    """Who speaks, is seen, is captioned and is mentioned, in time order. Unnamed people are `Inconnu_<id>`."""
    video, names = result.video, _names(result)
    seen: defaultdict[str, list[Span]] = defaultdict(list)
    for face in result.faces:
        seen[names[face.person]].append(face.span)
    labels = [
        *(
            Label(video, turn.span, "speaker", names[turn.person], turn.role or None, turn.text)
            for turn in result.turns
        ),
        *(Label(video, span, "head", name) for name in seen for span in merged(seen[name], _SAME_INSTANT_S)),
        *(Label(video, caption.span, "written", caption.name, text=caption.title) for caption in _shown(result)),
        *(Label(video, mention.span, "spoken", mention.name) for mention in result.mentions),
    ]
    return sorted((x for x in labels if x.name.strip()), key=lambda x: (x.span, x.modality, x.name))


def shot_labels_of(result: Result) -> list[ShotLabel]:
    """Every name that has a chance of being seen speaking in a shot, with that probability."""
    best: dict[tuple[int, str], float] = {}
    for candidate in result.candidates:
        if candidate.seen_speaking > 0 and (name := mediaeval_name(candidate.name)):
            best[candidate.shot, name] = max(candidate.seen_speaking, best.get((candidate.shot, name), 0.0))
    return [ShotLabel(result.video, shot, name, best[shot, name]) for shot, name in sorted(best)]


def evidence_of(results: Iterable[Result]) -> list[ShotEvidence]:
    """Exactly one shot for each name in the shot labels: the likeliest to show the person while the name is given."""
    best: dict[str, tuple[tuple[int, float, float], ShotEvidence]] = {}
    for result in results:
        for rank, evidence in _ranked_evidence(result):
            if evidence.name not in best or rank > best[evidence.name][0]:
                best[evidence.name] = rank, evidence
    return [best[name][1] for name in sorted(best)]


def _ranked_evidence(result: Result) -> list[tuple[tuple[int, float, float], ShotEvidence]]:
    """Captions outrank speech. A name that came from elsewhere has neither, and offers its likeliest shot."""
    video, labels = result.video, shot_labels_of(result)
    ranked = [((0, x.confidence, 0.0), ShotEvidence(video, x.shot, x.name, "image")) for x in labels]
    names = {label.name for label in labels}
    seen = {(c.shot, mediaeval_name(c.name)): c.seen for c in result.candidates}
    clues = [
        *((p.name, e.span, e.source == "caption") for p in result.people if p.name for e in p.evidence),
        *((caption.name, caption.span, True) for caption in _shown(result)),
        *((mention.name, mention.span, False) for mention in result.mentions),
    ]
    index = SpanIndex([shot.span for shot in result.shots])
    for given, span, written in clues:
        if (name := mediaeval_name(given)) in names:
            for shot in (result.shots[i] for i in index.overlapping(span)):
                rank = 2 if written else 1, seen.get((shot.number, name), 0.0), shot.span.overlap(span)
                ranked.append((rank, ShotEvidence(video, shot.number, name, "image" if written else "audio")))
    return ranked


def annotations_of(results: list[Result]) -> Annotations:
    """Everything in the results that can be scored."""
    return Annotations(
        coverage=covering((result.video for result in results), (*MODALITIES, "shot")),
        labels=tuple(label for result in results for label in labels_of(result)),
        roles=tuple(role for result in results for role in _roles(result)),
        shots=tuple(ListedShot(result.video, shot.number, shot.span) for result in results for shot in result.shots),
        shot_labels=tuple(label for result in results for label in shot_labels_of(result)),
        evidence=tuple(evidence_of(results)),
    )


def _roles(result: Result) -> list[PersonRole]:
    names = _names(result)
    people = sorted(result.people, key=lambda person: -person.speaking_s)
    return [PersonRole(result.video, names[person.id], person.role) for person in people if person.role]


def _names(result: Result) -> dict[str, str]:
    return {person.id: person.name or f"Inconnu_{person.id}" for person in result.people}


def _shown(result: Result) -> list[Caption]:
    """Not the speakers' labels of a subtitle file, which were never on screen."""
    return [caption for caption in result.captions if caption.box or not caption.labels_speech]

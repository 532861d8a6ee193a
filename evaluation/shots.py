"""Puts a hypothesis on the reference's shots, where it has other shots or none."""

from collections import defaultdict
from dataclasses import replace

from ..formats.annotations.labels import Annotations, Label, ListedShot, ShotEvidence, ShotLabel
from ..records import Span
from ..records.geometry import SpanIndex
from .names import has_name
from .timeline import Timeline, by_video

_SAME_CUT_S = 0.05
"""Shots with one number whose starts are within about a frame are one shot."""
_MIN_SHARE_OF_SAME = 0.9
"""Above this share of such shots, both sides use one shot list: MediaEval's own lists repeat a few numbers."""


def on_reference_shots(reference: Annotations, hypothesis: Annotations) -> Annotations:
    """A name's confidence in a shot of the reference is its mean over the shot's time."""
    targets, own = by_video(s for s in reference.shots if s.span), by_video(s for s in hypothesis.shots if s.span)
    labels, evidence = by_video(hypothesis.shot_labels), by_video(hypothesis.evidence)
    timed = by_video(hypothesis.labels)
    by_shot = {coverage.video for coverage in hypothesis.coverage if coverage.layer == "shot"}
    moved: dict[int, ShotEvidence] = {}
    for video, shots in targets.items():
        if video not in by_shot:
            labels[video] = _projected(_seen_speaking(video, timed[video]), shots)
        elif own[video] and not _agree(own[video], shots):
            spans = {shot.shot: _span(shot) for shot in own[video]}
            labels[video] = _projected(
                [(spans[x.shot], x.name, x.confidence) for x in labels[video] if x.shot in spans], shots
            )
            for proof in evidence[video]:
                overlap_s, number = max((_span(shot).overlap(spans[proof.shot]), shot.shot) for shot in shots)
                moved[id(proof)] = replace(proof, shot=number if overlap_s else -1)
    return replace(
        hypothesis,
        shot_labels=tuple(label for group in labels.values() for label in group),
        evidence=tuple(moved.get(id(proof), proof) for proof in hypothesis.evidence),
    )


def _span(shot: ListedShot) -> Span:
    return shot.span or Span(0.0, 0.0)


def _agree(own: list[ListedShot], listed: list[ListedShot]) -> bool:
    spans = {shot.shot: _span(shot) for shot in own}
    same = sum(
        abs(spans[s.shot].start - _span(s).start) + abs(spans[s.shot].end - _span(s).end) <= 2 * _SAME_CUT_S
        for s in listed
        if s.shot in spans
    )
    return same >= _MIN_SHARE_OF_SAME * len(listed)


def _seen_speaking(video: str, labels: list[Label]) -> list[tuple[Span, str, float]]:
    heard, seen = ([x for x in labels if x.modality == m and has_name(x.name)] for m in ("speaker", "head"))
    everything = [Span(float("-inf"), float("inf"))]
    intervals = Timeline(video, "speaker", heard, seen, everything, []).seconds()
    return [(interval.span, name, 1.0) for interval in intervals for name in sorted(interval.expected & interval.given)]


def _projected(claims: list[tuple[Span, str, float]], shots: list[ListedShot]) -> list[ShotLabel]:
    index = SpanIndex([span for span, _, _ in claims])
    labels = []
    for shot in shots:
        confidence: defaultdict[str, float] = defaultdict(float)
        for span, name, value in (claims[i] for i in index.overlapping(_span(shot))):
            if overlap_s := span.overlap(_span(shot)):
                confidence[name] += value * overlap_s / _span(shot).duration
        labels += [ShotLabel(shot.video, shot.shot, name, value) for name, value in confidence.items()]
    return labels

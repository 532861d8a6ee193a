"""Role accuracy, macro-F1 and the confusion matrix."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...formats.annotations.labels import Annotations, Label
from ...records import ROLES, Role
from ..names import has_name
from ..timeline import Timeline
from .speech import shared_seconds
from .tally import Mistake, Sums, Tally, ratio, share

NO_ROLE = "none"
"""Given to a person whom the hypothesis does not have."""
_Roles = dict[tuple[str, str], Role]


def cell(expected: str, given: str) -> str:
    """The count that holds one cell of the confusion matrix."""
    return f"{expected}_as_{given}"


def role_scores(reference: Annotations, hypothesis: Annotations, timelines: list[Timeline]) -> Tally:
    """Where both sides have turns, a person gets the role of the voice that covers most of that person's speech, so
    that a missed name is not also a wrong role. Elsewhere people are matched by name.
    """
    rates = {"role_accuracy": share("correct", "reference"), "role_macro_f1": _macro_f1}
    tally = Tally("role", rates | {"name_and_role_accuracy": share("named_correct", "named_reference")})
    expected, given = reference.person_roles(str), hypothesis.person_roles(str)
    heard = {t.video: t for t in timelines if t.reference and t.hypothesis}
    voices = {video: _main_voices(timeline) for video, timeline in heard.items()}
    spans = defaultdict(list)
    for timeline in timelines:
        for interval in timeline.seconds():
            for person in interval.expected:
                spans[timeline.video, person].append(interval.span)
    with_turns = {timeline.video for timeline in timelines if timeline.reference}
    for (video, person), role in expected.items():
        counts = tally.counts[video, person]
        if has_name(person):
            counts["named_reference"] = 1
            counts["named_correct"] = given.get((video, person)) == role
        if not (spans[video, person] if video in with_turns else has_name(person)):
            continue  # roles are those of speakers, and an unnamed person with no turns cannot be found
        match = voices[video].get(person) if video in heard else person if has_name(person) else None
        guess = given.get((video, match or ""), NO_ROLE)
        counts["reference"], counts["correct"], counts[cell(role, guess)] = 1, guess == role, 1
        if guess != role:
            tally.blame(Mistake(video, f"{role} as {guess}", person, match), 1, *spans[video, person])
    if heard:
        tally.rates["role_time_accuracy"] = share("correct_s", "reference_s")
        _count_seconds(tally, timelines, expected, given)
    return tally


def _main_voices(timeline: Timeline) -> dict[str, str]:
    """Of two voices that cover as much, the one with the person's name."""
    seconds = shared_seconds(timeline.seconds())
    return dict(sorted(seconds, key=lambda pair: (round(seconds[pair], 6), pair[0] == pair[1])))


def _count_seconds(tally: Tally, timelines: list[Timeline], expected: _Roles, given: _Roles) -> None:
    """A turn's own role counts before its speaker's."""

    def tagged(labels: list[Label], roles: _Roles) -> list[Label]:
        return [replace(x, name=f"{role} {x.name}") for x in labels if (role := x.role or roles.get((x.video, x.name)))]

    for timeline in timelines:
        both = replace(timeline, reference=tagged(timeline.reference, expected))
        for interval in replace(both, hypothesis=tagged(timeline.hypothesis, given)).seconds():
            guesses = {tag.partition(" ")[0] for tag in interval.given}
            for role, _, person in (tag.partition(" ") for tag in sorted(interval.expected)):
                tally.counts[timeline.video, person]["reference_s"] += interval.weight
                tally.counts[timeline.video, person]["correct_s"] += interval.weight * (role in guesses)


def _macro_f1(sums: Sums) -> np.ndarray:
    """Over the roles that either side gives."""
    matrix = np.array([[sums[cell(expected, given)] for given in (*ROLES, NO_ROLE)] for expected in ROLES])
    sizes = matrix.sum(axis=1) + matrix.sum(axis=0)[: len(ROLES)]
    scores = np.nan_to_num([ratio(2 * matrix[i, i], sizes[i]) for i in range(len(ROLES))])
    return ratio(scores.sum(axis=0), (sizes > 0).sum(axis=0))

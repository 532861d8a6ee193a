"""The likeliest names for someone who is unnamed or doubtful, each with its evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..archive.folder import VideoFiles
from ..archive.forgetting.forgotten import Forgotten
from ..fusion.revision import key_of_name
from ..fusion.revision.matches import match_of
from ..fusion.revision.recognition import bar_for
from ..records import Evidence, Person, Result, Span
from ..records.geometry import SpanIndex
from ..records.names.comparison import is_full
from ..report.cast import members_of
from ..report.video import ShownEvidence
from .likeness import named_likenesses

MAX_NAMES, MAX_REASONS = 4, 2
MIN_CHANCE = 0.02
LIKELY = 0.15  # below this, the page calls a name a long shot
# A name that nobody was given is offered if it is shown, or said by another, this close to the person, even
# where fusion gave it no chance. It ranks as if it had this one.
NEARBY_S, NEARBY_CHANCE = 8.0, 0.03


def suggestions_for(files: VideoFiles, person_id: str) -> list[dict[str, Any]]:
    """The best first. The chances only rank them: the sources are not on one scale, so none is shown."""
    result = files.result()
    if not (person := result.people_by_id().get(person_id)):
        return []
    spoken, seen = ([part.span for part in parts if part.person == person_id] for parts in (result.turns, result.faces))
    chances: dict[str, float] = defaultdict(float, _candidates(result, person))
    reasons: dict[str, list[Evidence]] = defaultdict(list)
    if person.name:
        chances[person.name], reasons[person.name] = 2.0, list(person.evidence)
    for seed, finding in named_likenesses(files, result, person_id):
        match = match_of(person_id, finding, seed, bar_for(0), "other_video")
        text = f"A similar {' and '.join(finding.sides)}"
        chances[seed.name] += max(match.confidence, NEARBY_CHANCE)
        reasons[seed.name].append(Evidence("other_video", Span(0, 0), text, seed.video, seed.reason_s))
    taken = {key_of_name(other.name) for other in result.people if other.name}
    for gap_s, name, evidence in sorted(_claims(result, [*spoken, *seen]), key=lambda claim: claim[0]):
        is_their_word = evidence.source == "speech" and any(span.contains(evidence.span.middle) for span in spoken)
        if gap_s <= NEARBY_S and not is_their_word and key_of_name(name) not in taken and is_full(name):
            chances[name] = max(chances[name], NEARBY_CHANCE)
        if evidence.span not in [reason.span for reason in reasons[name]]:
            reasons[name].append(evidence)
    shown, forgotten = ShownEvidence(result, members_of(result, files.portraits)), Forgotten(files.out)
    names = (name for name in chances if chances[name] >= MIN_CHANCE and reasons[name] and not forgotten.includes(name))
    ranked = sorted(names, key=lambda name: -chances[name])[:MAX_NAMES]
    return [
        {"name": name, "is_likely": chances[name] >= LIKELY, "evidence": list(map(shown, reasons[name][:MAX_REASONS]))}
        for name in ranked
    ]


def _candidates(result: Result, person: Person) -> dict[str, float]:
    """Each name's mean chance over the person's time, leaving out the shots in which its bearer accounts for it."""
    names, index = {one.id: one.name for one in result.people}, SpanIndex([shot.span for shot in result.shots])
    by_shot, chances = defaultdict(list), defaultdict(float)
    for candidate in result.candidates:
        by_shot[candidate.shot].append(candidate)
    present = {(appearance.shot, names[appearance.person]) for appearance in result.appearances}
    parts, side, total_s = (
        (result.turns, "speaking", person.speaking_s) if person.speaking_s else (result.faces, "seen", person.visible_s)
    )
    for span in (part.span for part in parts if part.person == person.id):
        for shot in (result.shots[position] for position in index.overlapping(span)):
            for candidate in (one for one in by_shot[shot.number] if (shot.number, one.name) not in present):
                chances[candidate.name] += getattr(candidate, side) * shot.span.overlap(span) / max(total_s, 1e-3)
    return chances


def _claims(result: Result, spans: Sequence[Span]) -> Iterator[tuple[float, str, Evidence]]:
    """Each caption and mention, with how far it is from the person."""
    texts = [(c, "caption", ", ".join(filter(None, (c.text, c.title)))) for c in result.captions]
    texts += [(m, "speech", f"{m.before} {m.name} {m.after}".strip()) for m in result.mentions]
    for claim, source, text in texts:
        yield min(map(claim.span.gap, spans), default=0.0), claim.name, Evidence(source, claim.span, text)  # pyright: ignore[reportArgumentType]

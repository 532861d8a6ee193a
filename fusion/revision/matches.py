"""Gives unnamed people the names that their faces and voices have elsewhere."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from ...records import Evidence, InputError, Result
from ...records.corrections import NOBODY, Correction
from ...records.names.comparison import is_same_name
from ...records.roles import FoundRole
from ...records.timecodes import clock
from .biometrics import Biometrics
from .corrections import apply_by_name
from .draft import OUTSIDE_HELP, Draft, key_of_name
from .handles import face_at, handle_of, turn_at
from .profiles import Profile, profiles_of
from .recognition import NEAR, SIDES, Finding, bar_for, find, log_odds
from .roles import lend_role

Source = Literal["correction", "gallery", "other_video"]
# However alike two faces are, twins and doubles exist.
MAX_MATCH_CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Match:
    person: str
    name: str
    confidence: float
    source: Source
    text: str
    origin: str = ""
    origin_s: float = 0.0
    role: FoundRole = ""
    """A match that gives a role gives no name."""


def match_of(person: str, finding: Finding, seed: Profile, bar: float, source: Source) -> Match:
    """A match that just clears the bar is taken to be right 3 times in 4."""
    chance = min(1 / (1 + math.exp(bar - finding.score) / 3), MAX_MATCH_CONFIDENCE)
    confidence, same = round(chance * seed.confidence, 2), f"The same {' and '.join(finding.sides)} as in"
    if source == "gallery":
        return Match(person, seed.name, confidence, source, f"{same} the gallery")
    text = f"{same} {seed.video}, named at {clock(seed.reason_s)} by {seed.reason}"
    return Match(person, seed.name, confidence, source, text, seed.video, round(seed.reason_s, 3))


def gallery_matches_in(earlier: Result, draft: Draft, is_forgotten: Callable[[str], bool]) -> list[Match]:
    """The names that a gallery gave in an earlier result of the same recording, for whoever is in those places now."""
    matches, before = [], Draft(earlier)
    for person in earlier.people:
        for evidence in (each for each in person.evidence if each.source == "gallery"):
            parts = [part for part in before.parts_of(person.id) if before.parts[part].span == evidence.span]
            if parts and person.name and not is_forgotten(person.name):
                handle, confidence = handle_of(before, parts), before.parts[parts[0]].confidence
                with suppress(InputError):
                    now = draft.parts[
                        turn_at(draft, handle.at) if handle.x is None else face_at(draft, handle.at, handle.x)
                    ]
                    matches.append(Match(now.person, person.name, confidence, "gallery", evidence.text))
    return matches


def apply_matches(
    draft: Draft, biometrics: Biometrics, matches: Sequence[Match], corrections: Sequence[Correction]
) -> None:
    """A match is dropped where the video itself speaks against it. `corrections` are those already applied."""
    for match in matches:
        if match.role:
            lend_role(draft, match.person, match.role, match.confidence)
    if not (matches := [match for match in matches if not match.role]) and not draft.pins:
        return
    profiles = {profile.person: profile for profile in profiles_of(draft.result(), biometrics)}
    trust = list(OUTSIDE_HELP)
    tried: set[str] = set()
    for match in sorted(
        [*_spread(draft, profiles), *matches], key=lambda m: (trust.index(m.source), -m.confidence, m.person)
    ):
        if match.person not in tried and match.person in profiles:
            tried.add(match.person)
            _apply(draft, profiles, match, corrections)


def _spread(draft: Draft, profiles: dict[str, Profile]) -> list[Match]:
    """A corrected name also reaches the same face or voice where this video took it for someone else."""
    checked = {draft.parts[part].person for part in draft.pins}
    seeds = [profile for profile in profiles.values() if profile.confidence]
    unnamed = [profile for profile in profiles.values() if not profile.name]
    bar = bar_for(len(seeds))
    return [
        match_of(profile.person, finding, seeds[finding.seed], bar, "correction")
        for profile, finding in zip(unnamed, find(unnamed, seeds, own_video=True), strict=True)
        if finding.seed is not None and finding.passes(bar) and seeds[finding.seed].person in checked
    ]


def _apply(draft: Draft, profiles: dict[str, Profile], match: Match, corrections: Sequence[Correction]) -> None:
    identity, profile = draft.people[match.person], profiles[match.person]
    if identity.name or identity.is_refused or (profile.leaning and not is_same_name(profile.leaning, match.name)):
        return
    # A seed has already been through the corrections that hold everywhere. A gallery has not.
    by_name = [
        c for c in corrections if c.was and match.source != "correction" and (c.video or match.source == "gallery")
    ]
    name, parts = match.name, draft.parts_of(match.person)
    for correction in by_name:
        if correction.name and key_of_name(correction.was) == key_of_name(name):
            name = correction.name
            draft.helped_by.add("corrections")
    name = next((own.name for own in draft.people.values() if own.name and is_same_name(own.name, name)), name)
    holder = draft.holder_of(name)
    if name == NOBODY or (holder and not _can_be_one(draft, parts, profile, holder, profiles.get(holder))):
        return
    first = draft.span_of([min(parts, key=lambda part: draft.parts[part].span)])
    evidence = Evidence(match.source, first, match.text, match.origin, match.origin_s)
    draft.name(match.person, name, match.confidence, [] if match.source == "correction" else [evidence])
    draft.helped_by.add(OUTSIDE_HELP[match.source])
    for correction in corrections:
        if correction.role and key_of_name(correction.was) in (key_of_name(name), key_of_name(match.name)):
            apply_by_name(draft, Correction(was=name, role=correction.role))


def _can_be_one(draft: Draft, parts: Sequence[int], profile: Profile, holder: str, held: Profile | None) -> bool:
    odds = [log_odds(getattr(profile, side), getattr(held, side)) for side in SIDES] if held else []
    differ = any(each is not None and each < NEAR for each in odds)
    return not differ and not draft.are_seen_together(parts, draft.parts_of(holder))

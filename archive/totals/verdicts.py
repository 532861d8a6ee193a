"""Sets the verdicts of a sample beside what castlist said, slot by slot."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from ...formats.text import Place
from ...records.corrections import NOBODY
from ..corrections import load_corrections
from ..folder import Folder
from ..index import Database
from ..index.facts import Facts, Time, spelling_of
from .sample import load_sample, located, sampled_videos, speakers_at
from .timeslots import Timeslot

VERDICT, DRAWN, NOW = range(3)
"""Who says that someone speaks: the judge, castlist when the moment was drawn, or castlist now."""


@dataclass(slots=True)
class Verdicts:
    videos: set[str]
    """Those that the sample stands for."""
    hits: list[tuple[int, int]] = field(default_factory=list)
    """A judged moment, and a slot that holds it."""
    claims: list[tuple[int, int, int]] = field(default_factory=list)
    """The same, and the side that says so, for each of `times`."""
    times: list[Time] = field(default_factory=list)


def load_verdicts(
    database: Database,
    out: Path,
    facts: Mapping[str, Facts],
    slots: Sequence[Timeslot],
    by_role: bool,
    notes: list[str],
) -> Verdicts | None:
    """None if nothing has been judged. Totals `by_role` use only the moments whose role was judged too."""
    file, moments = Folder(out).sample, located(out, load_sample(out), facts)
    if not any(moment.verdict for moment in moments):
        return None
    with_roles = [number for number, moment in enumerate(moments) if moment.role_verdict]
    if by_role and not with_roles:
        notes.append(f"Shares by role are not corrected, since no moment of {file} has a role_verdict.")
        return None
    by_video, verdicts = defaultdict(list), Verdicts(sampled_videos(out, facts))
    for position, slot in enumerate(slots):
        by_video[slot.airing.video].append(position)
    renamed = {spelling_of(c.was): c.name for c in load_corrections(out).values() if c.was and c.name and not c.video}
    unjudged = changed = 0
    for number, moment in enumerate(moments):
        holders = [i for i in by_video[moment.video] if slots[i].start_s <= moment.at_s < slots[i].end_s]
        if not holders or not (own := facts.get(moment.video)):
            continue
        judged, drawn = (
            [_as_now(time, own, renamed) for time in moment.speakers(Place(file, moment.line), judged=is_judged)]
            for is_judged in (bool(moment.verdict), False)
        )
        # A moment without speech has no role to judge. It counts if the judge has come that far with the roles.
        if not moment.verdict or (by_role and not moment.role_verdict and (judged or number > with_roles[-1])):
            unjudged += 1
            continue
        now = speakers_at(database, moment.video, own, moment.at_s)
        changed += len({tuple(sorted((t.spelling, t.role * by_role) for t in side)) for side in (drawn, now)}) - 1
        verdicts.hits += [(number, i) for i in holders]
        for side, times in enumerate((judged, drawn, now)):
            verdicts.claims += [(number, i, side) for i in holders for _ in times]
            verdicts.times += times * len(holders)
    if unjudged:
        notes.append(f"{unjudged} moments have no verdict. The intervals hold only if the hard ones were not skipped.")
    if changed:
        notes.append(
            f"The results have changed at {changed} judged moments since the draw, which widens the intervals."
        )
    known = {time.spelling for own in facts.values() for time in own.times} | {""}
    if strangers := sorted({time.name for time in verdicts.times if time.spelling not in known}):
        notes.append(f"Only the sample names {', '.join(strangers)}; check the spelling.")
    return verdicts


def _as_now(time: Time, facts: Facts, renamed: Mapping[str, str]) -> Time:
    """Under the name that a correction has given them everywhere since, and as the namesake that the video has."""
    name = renamed.get(time.spelling, time.name)
    spelling = spelling_of(name := "" if name == NOBODY else name)
    origin = next((own.origin for own in facts.times if own.spelling == spelling), "")
    return replace(time, name=name, spelling=spelling, origin=origin)

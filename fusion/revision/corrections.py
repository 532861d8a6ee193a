"""Applies a user's corrections, one after the other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...records import Evidence, InputError
from ...records.corrections import NOBODY, Correction, recording_mark
from ...records.names.comparison import is_same_name
from .biometrics import Biometrics
from .draft import Draft, key_of_name
from .handles import face_at, part_of, turn_at
from .name_edits import is_respelling, names_in
from .split import opposites, share_of

# The user checked one turn or track. That the others are the same person is still the models' opinion.
SPREAD_CONFIDENCE = 0.99


def apply_corrections(draft: Draft, biometrics: Biometrics, corrections: Iterable[Correction]) -> dict[Correction, str]:
    """Gives the corrections that point at nothing, each with the reason."""
    missed = {}
    for correction in corrections:
        try:
            if correction.at_s is None:
                apply_by_name(draft, correction)
            else:
                _apply_by_time(draft, biometrics, correction, correction.at_s)
        except InputError as error:
            missed[correction] = str(error)
    return missed


def apply_by_name(draft: Draft, correction: Correction) -> None:
    old, new = key_of_name(correction.was), correction.name
    if new and key_of_name(new) != old:
        new = draft.spelling_for(new, "")
    if new and new != NOBODY:
        for key in set(map(key_of_name, names_in(draft.own))):
            if key_of_name(draft.spellings.get(key, key)) == old:
                draft.spellings[key] = new
                draft.helped_by.add("corrections")
    if not (person := draft.holder_of(correction.was)):
        return
    draft.helped_by.add("corrections")
    parts, before = draft.parts_of(person), draft.people[person]
    if correction.role:
        draft.set_role(parts, correction.role)
    if not new or not parts:
        return
    confidences = [draft.parts[part].confidence for part in parts]
    draft.pins |= {part: None if new == NOBODY else new for part in parts if part in draft.pins}
    draft.people[draft.detach(parts)].is_refused = new == NOBODY
    if new != NOBODY:
        if holder := draft.holder_of(new):
            draft.merged |= draft.pins.keys() & {*parts, *draft.parts_of(holder)}
        # Nobody looked at this person, so the name is as sure as it was, and rests on the same evidence.
        draft.name(person, new, 0.0, before.evidence, before.title)
        for part, confidence in zip(parts, confidences, strict=True):
            draft.parts[part] = replace(draft.parts[part], confidence=confidence)


def _apply_by_time(draft: Draft, biometrics: Biometrics, correction: Correction, at_s: float) -> None:
    mark = recording_mark(draft.own.fingerprint)
    if correction.recording and mark and correction.recording != mark:
        raise InputError(
            f"the file of {draft.own.video} was replaced since; empty the row's recording cell if its time still holds"
        )
    named = {turn_at(draft, at_s): correction.speaker} if correction.speaker else {}
    named |= {face_at(draft, at_s, correction.x): correction.face} if correction.face else {}
    pointed = part_of(draft, correction, at_s)
    draft.helped_by.add("corrections")
    for part, name in named.items():
        given = None if name == NOBODY else draft.spelling_for(name, draft.parts[part].person)
        _give(draft, _reach(draft, biometrics, correction, part, given), part, given, at_s)
    if correction.role:
        whole = draft.parts_of(draft.parts[pointed].person)
        draft.set_role([pointed] if correction.scope == "part" else whole, correction.role)


def _reach(draft: Draft, biometrics: Biometrics, correction: Correction, pointed: int, name: str | None) -> list[int]:
    """The parts that take the name. Those that an earlier correction gave to someone else stay theirs."""
    parts = draft.parts_of(draft.parts[pointed].person)
    if correction.scope == "part":
        return [pointed]
    theirs = [part for part in parts if part != pointed and _contradict(draft.pins.get(part), name)]
    if correction.scope == "split":
        theirs = theirs or opposites(draft, biometrics, parts, pointed)
    else:
        theirs = [part for part in theirs if part not in draft.merged]
    if correction.scope in ("voice", "face"):
        parts = [part for part in parts if draft.is_turn(part) == draft.is_turn(pointed)]
    return share_of(draft, biometrics, parts, pointed, theirs) if theirs else parts


def _contradict(earlier: str | None, name: str | None) -> bool:
    """Taking a name away, or mending its spelling, does not say that there are two people."""
    return earlier is not None and name is not None and not is_same_name(earlier, name)


def _is_form_of(old: str, new: str) -> bool:
    """Whether the evidence for one name holds for the other: it is respelt, completed or shortened."""
    ours, theirs = (set(key_of_name(name).split("_")) for name in (old, new))
    return ours <= theirs or theirs <= ours or is_same_name(old, new) or is_respelling(old, new)


def _give(draft: Draft, parts: Sequence[int], pointed: int, name: str | None, at_s: float) -> None:
    source = draft.parts[pointed].person
    before, is_whole = draft.people[source], len(parts) == len(draft.parts_of(source))
    person = draft.detach(parts)
    if not is_whole and name != before.name:
        draft.merged -= {*parts}
    draft.pins |= {part: name for part in parts if part == pointed or part in draft.pins}
    if name is None:
        draft.people[person].is_refused = True
        return
    if holder := draft.holder_of(name):
        held = draft.parts_of(holder)
        if draft.pins.keys().isdisjoint(held) and draft.are_seen_together(parts, held):
            draft.detach(held)  # the models gave the name to the person beside
        else:
            draft.people[holder].name = name
            if holder != source:
                draft.merged |= draft.pins.keys() & {*parts, *held}
    old = before.name if is_whole else None
    if old and (is_same_name(old, name) or is_respelling(old, name)):
        draft.spellings[key_of_name(old)] = name
    kept = before if old and _is_form_of(old, name) else None
    text = f"A correction gives this name to the {'voice' if draft.is_turn(pointed) else 'face'} at {at_s:g} s"
    evidence = [*(kept.evidence if kept else ()), Evidence("correction", draft.span_of(parts), text)]
    draft.name(person, name, SPREAD_CONFIDENCE, evidence, kept.title if kept else "")
    for part in draft.pins.keys() & parts:
        draft.parts[part] = replace(draft.parts[part], confidence=1.0)

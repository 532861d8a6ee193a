"""Checks new corrections, adds them to an output folder's own, and applies them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rapidfuzz import process

from ..formats.corrections import COLUMNS, read_corrections, typed_correction
from ..formats.result_file import require_results
from ..formats.text import Place
from ..formats.video_ids import find_ids
from ..fusion.revision import Draft, apply_corrections, key_of_name
from ..fusion.revision.handles import handle_of, part_of
from ..fusion.revision.name_edits import better_spelling
from ..records import InputError, Result
from ..records.corrections import NOBODY, Correction, recording_mark
from ..records.files import AnyPath
from ..records.timecodes import clock_within, is_timecode, seconds_at
from .corrections import Corrections, load_corrections, save_corrections
from .edits import protect_edits
from .folder import VideoFiles, locked
from .forgetting.forgotten import Forgotten
from .searching import search, unknown_name, videos_with
from .update import Update, update

Refusal = Callable[[int, str], InputError]
"""Makes the error for the correction at a position, from its cause."""


def correct(out: AnyPath, corrections: Sequence[Correction] = ()) -> Update:
    """Add corrections, and apply all of the folder's. If any of the new ones points at nothing, none is added.

    One that the folder already has moves to the end, so that it outranks those since.
    """
    return _apply(Path(out), corrections)


def correct_from(out: Path, file: Path) -> Update:
    """Add a file's corrections. Those that the folder has already stay in place, so an old file undoes nothing."""
    rows = read_corrections(file)
    return _apply(out, list(rows.values()), lambda i, cause: Place(file, list(rows)[i]).error(cause))


def _apply(out: Path, corrections: Sequence[Correction], refuse_line: Refusal | None = None) -> Update:
    videos = require_results(out)
    protect_edits(out)
    with locked(out):
        if corrections:
            add_corrections(out, corrections, videos, refuse_line)
        return update(out)


def add_corrections(
    out: Path, corrections: Sequence[Correction], videos: Collection[str], refuse_line: Refusal | None = None
) -> None:
    """Check them and save them. Call it with the folder locked. `refuse_line` comes with those of a file."""
    refuse = refuse_line or _plain_refusal
    earlier = list(Corrections(load_corrections(out), videos).by_line.values())
    new = dict(enumerate(_located(out, corrections, videos, refuse)))
    if refuse_line:
        kept, had = earlier, set(earlier)
        new = {i: c for i, c in new.items() if had.isdisjoint((c, replace(c, recording="")))}
    else:
        kept = [correction for correction in earlier if correction not in new.values()]
        notes = {correction: correction for correction in earlier}
        new = {position: c if c.note else notes.get(c, c) for position, c in new.items()}
    _check_names(out, new, earlier, refuse)
    combined = [*kept, *new.values()]
    _check_times(out, new, Corrections(dict(enumerate(combined)), videos), refuse)
    if new:
        save_corrections(out, combined)


def _plain_refusal(_: int, cause: str) -> InputError:
    return InputError(cause)


def everywhere(out: Path, correction: Correction, videos: Collection[str]) -> list[Correction]:
    """The correction, and the same for whoever else has the name that its person has now."""
    if correction.at_s is None:
        return [replace(correction, video="")]
    (located,) = _located(out, [correction], videos, _plain_refusal)
    draft = Draft(VideoFiles(out, located.video).result())
    part = part_of(draft, correction, correction.at_s)
    was, name = draft.people[draft.parts[part].person].name, correction.speaker or correction.face
    general = [Correction(was=was, name=name, role=correction.role)] if was else []
    return [*general, correction]


def undivided(out: Path, correction: Correction, videos: Collection[str]) -> list[Correction]:
    """The correction, for all of its person.

    Where another of their turns or faces was given another name before, it would split them, so that name goes first.
    """
    earlier = Corrections(load_corrections(out), videos)
    is_whole = correction.scope == "person" and (correction.speaker or correction.face)
    if not is_whole or correction.at_s is None or not earlier.concerning(correction.video, ()):
        return [correction]
    files = VideoFiles(out, correction.video)
    draft, biometrics = files.draft(files.result())
    earlier.apply(draft, biometrics)
    parts = draft.parts_of(draft.parts[part_of(draft, correction, correction.at_s)].person)
    apply_corrections(draft, biometrics, [correction])
    if len({draft.parts[part].person for part in parts}) == 1:
        return [correction]
    return [replace(correction, speaker=correction.speaker and NOBODY, face=correction.face and NOBODY), correction]


def _located(
    out: Path, corrections: Sequence[Correction], videos: Collection[str], refuse: Refusal
) -> list[Correction]:
    """With each video's true id, and each time tied to that video's recording."""
    located, marks = Corrections(dict(enumerate(corrections)), videos), {}
    for position, correction in located.by_line.items():
        if fault := correction.fault():
            raise refuse(position, fault)
        if position in located.strays:
            near = process.extractOne(correction.video, list(videos))
            raise refuse(
                position, f"there is no video {correction.video!r} in {out}; the nearest id is {near and near[0]!r}"
            )
        if correction.at_s is not None and correction.video not in marks:
            marks[correction.video] = recording_mark(VideoFiles(out, correction.video).result().fingerprint)
    return [
        c if c.at_s is None else replace(c, recording=c.recording or marks[c.video]) for c in located.by_line.values()
    ]


def _check_names(out: Path, new: dict[int, Correction], earlier: Sequence[Correction], refuse: Refusal) -> None:
    given, forgotten = {NOBODY}, Forgotten(out)
    for position, c in new.items():
        if any(map(forgotten.includes, filter(None, (c.speaker, c.face, c.name)))):
            raise refuse(position, f"this name was removed from {out} by `castlist forget`")
        if c.was and c not in earlier and key_of_name(c.was) not in given:
            if not (videos := videos_with(out, c.was)):
                raise refuse(position, unknown_name(out, c.was))
            if c.video and c.video not in videos:
                raise refuse(position, f"{c.was!r} is not in {c.video}, but is in {videos[0]}")
        given |= {key_of_name(name) for name in (c.speaker, c.face, c.name)}


def _check_times(out: Path, new: dict[int, Correction], combined: Corrections, refuse: Refusal) -> None:
    for video in dict.fromkeys(correction.video for correction in new.values() if correction.at_s is not None):
        files = VideoFiles(out, video)
        missed = combined.apply(*files.draft(files.result()))
        for position, correction in new.items():
            if correction in missed:
                raise refuse(position, missed[correction])


def understood(
    out: Path, cells: dict[str, str], videos: Collection[str], spelling: Callable[[str], str] | None = None
) -> tuple[Correction, str]:
    """A typed correction as it is stored, whatever ids and timecodes it has, and a sentence on whom it points at.

    `spelling` says how the folder writes a name, for a caller who knows without a search.
    """
    cells = {column: cells.get(column, "").strip() for column in COLUMNS}
    video = find_ids([cells["video"]], videos).get(cells["video"])
    draft = Draft(VideoFiles(out, video).result()) if video else None
    if draft:
        cells |= _by_time(draft, cells)
    correction, was, sentence = typed_correction(cells), cells["was"], ""
    if draft and correction.at_s is not None:
        position = part_of(draft, correction, correction.at_s)
        part = draft.parts[position]
        was, start = draft.people[part.person].name or "", clock_within(part.span.start, part.span.end)
        kind = "turn" if draft.is_turn(position) else "face"
        sentence = f"Took the {kind} of {was or part.person} at {start}, which lasts {part.span.duration:.1f} s."
    names = [key for key in ("speaker", "face", "name") if cells[key] and key_of_name(cells[key]) != key_of_name(was)]
    # A name that the folder has already, typed with less care, is meant as the folder has it.
    known = spelling or partial(_spelling, out)
    return typed_correction(cells | {key: better_spelling(known(cells[key]), cells[key]) for key in names}), sentence


def _by_time(draft: Draft, cells: dict[str, str]) -> dict[str, str]:
    """Ids change with the models, and timecodes are not on the results' clock, so both are stored as seconds."""
    if is_timecode(cells["at"]):
        return {"at": f"{_seconds(draft.own, cells['at']):.3f}"}
    if cells["was"] in draft.people and not cells["at"] and not draft.holder_of(cells["was"]):
        handle = handle_of(draft, draft.parts_of(cells["was"]))
        moved = {"was": "", "name": "", handle.column: cells["name"]}
    elif cells["at"] in draft.people:
        parts = draft.parts_of(cells["at"])
        if cells["speaker"] or cells["face"]:
            parts = [part for part in parts if draft.is_turn(part) == bool(cells["speaker"])]
        if not parts or (cells["speaker"] and cells["face"]):
            raise InputError(f"Name {cells['at']} with --was {cells['at']} --name NAME, or give a time.")
        handle, moved = handle_of(draft, parts), {}
    else:
        return {}
    return moved | {"at": str(handle.at), "x": "" if handle.x is None else str(handle.x)}


def _seconds(result: Result, timecode: str) -> float:
    recording = result.recording
    if not recording or (seconds := seconds_at(recording.timecode, recording.frame_rate, timecode)) is None:
        raise InputError(f"{result.video} has no timecode; give seconds (83.5) or a clock time (1:23.5).")
    return seconds


def _spelling(out: Path, name: str) -> str:
    hits = search(out, name, ("seen", "heard"), 1)
    return next((hit.name for hit in hits if key_of_name(hit.name) == key_of_name(name)), name)

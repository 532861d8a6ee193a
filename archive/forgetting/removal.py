"""Removes a person from an output folder: their names, their pictures, and their face and voice vectors."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...formats.result_file import result_stamps
from ...fusion.revision import Draft, key_of_name
from ...fusion.revision.erasure import Erasure, HashedName, erased, hashed, names_said, remover
from ...fusion.revision.handles import face_at, handle_of, turn_at
from ...fusion.revision.name_edits import edited, names_in
from ...fusion.revision.profiles import Profile, profiles_of
from ...fusion.revision.recognition import bar_for, find
from ...records import InputError, Result
from ...records.corrections import NOBODY, Correction, recording_mark
from ...records.files import write_whole
from ...records.names.comparison import is_full
from ..corrections import Corrections, load_corrections, save_corrections
from ..edits import protect_edits
from ..folder import Folder, VideoFiles, locked
from ..register import Register
from ..stills import hide_stills
from ..totals.sample import unname_in_sample
from ..update import save_result, update
from .forgotten import Forgotten


@dataclass(frozen=True, slots=True)
class Removal:
    videos: list[str]
    """Those that had the person."""
    names: set[str]
    """All that they were called, and that nobody else is."""


def forget(out: Path, name: str) -> Removal:
    """Later runs into the folder leave them out too. If it is interrupted, doing it again finishes it.

    The report is left to the caller.
    """
    protect_edits(out)
    with locked(out):
        folder, forgotten, videos = Folder(out), Forgotten(out), result_stamps(out, with_copies=True)
        corrections = list(Corrections(load_corrections(out), videos).by_line.values())
        names = _renamings(name, corrections)
        forgotten.add(names)
        # Nothing is brought up to date first: the results still show whom a gallery named that has lost them since.
        found, aliases = _trace(out, videos, forgotten, names)
        forgotten.save()
        kept = _rewritten(out, corrections, found, forgotten, names, aliases)
        if kept != corrections:
            save_corrections(out, kept)
        for files, own, shown in _results(out, found):
            _erase(files, own, shown, forgotten.erasure(own))
        for copy in set(found) - result_stamps(out).keys():  # which no report will renew
            VideoFiles(out, copy).page_data.unlink(missing_ok=True)
        in_use, fingerprints = set(), set()
        for _, _, shown in _results(out, videos):
            in_use |= set(map(key_of_name, names_in(shown)))
            fingerprints |= {shown.recording.fingerprint} if shown.recording else set()
        _remove_orphans(out, videos, fingerprints)
        forgotten.drop_stages(fingerprints)
        folder.remove_index()
        update(out)
        names |= {alias for alias in aliases if is_full(alias) and key_of_name(alias) not in in_use}
        for copy in (folder.applied_corrections, *folder.earlier_corrections.glob("*.csv")):
            _drop_lines(copy, forgotten.names | set(map(hashed, names)))
        with suppress(InputError):  # the search for leftovers finds a sample that cannot be read
            keys = set(map(key_of_name, names))
            unname_in_sample(out, lambda name: key_of_name(name) in keys, _without(names))
    return Removal(found, names)


def _results(out: Path, videos: Collection[str]) -> Iterator[tuple[VideoFiles, Result, Result]]:
    """Each video's files, its own result and the revised one. The search for leftovers finds an unreadable one."""
    for files in (VideoFiles(out, video) for video in videos):
        try:
            shown = files.result()
        except InputError:
            continue
        yield files, files.own_result(shown), shown


def _without(names: Collection[str]) -> Callable[[str], str]:
    """Takes the names out of a text of the user's."""
    remove = remover(set(map(hashed, names)))
    return lambda text: edited(text, remove)


def _renamings(name: str, corrections: Sequence[Correction]) -> set[str]:
    """The name, and those that a correction for all videos turned into it, or it into."""
    pairs = [(c.was, c.name) for c in corrections if c.was and not c.video and c.name not in ("", NOBODY)]
    names = {key_of_name(name): name}
    for _ in pairs:
        names |= {key_of_name(n): n for pair in pairs if names.keys() & map(key_of_name, pair) for n in pair}
    return set(names.values())


def _trace(out: Path, videos: Collection[str], forgotten: Forgotten, names: set[str]) -> tuple[list[str], set[str]]:
    """The videos that have something to erase, by name or by face and voice, and what those call the person."""
    seeds: list[Profile] = []
    aliases = set(names)
    for files, own, shown in _results(out, videos):
        if erasure := forgotten.trace(own, shown):
            aliases |= set(filter(erasure.covers, names_in(own) | names_in(shown)))
            parts = *shown.turns, *shown.faces
            theirs = {parts[i].person for i in erasure.positions_in(parts)}
            seeds += (p for p in profiles_of(shown, files.biometrics(own)) if p.person in theirs and p.name)
    seeds = [replace(seed, name="them", confidence=1.0) for seed in seeds]
    found, keys = [], {"", *map(key_of_name, aliases)}
    for files, own, shown in _results(out, videos):
        others = [replace(p, name="") for p in profiles_of(shown, files.biometrics(own)) if key_of_name(p.name) in keys]
        findings = zip(others, find(others, seeds, own_video=True), strict=True)
        erasure = forgotten.trace(own, shown, [p.person for p, finding in findings if finding.passes(bar_for(1))])
        is_named = any(map(erasure.covers, names_in(own) | names_in(shown)))
        if is_named or erased(own, erasure) != own or files.biometrics(own).has_any(*erasure.rows_in(own)):
            found.append(files.video)
    return found, aliases


def _erase(files: VideoFiles, own: Result, shown: Result, erasure: Erasure) -> None:
    """The result goes last, so that an interrupted removal still finds the video when it is repeated."""
    files.remove_portraits({shown.faces[position].person for position in erasure.rows_in(own)[1]})
    hide_stills(files.out, erased(own, erasure), sorted(erasure.hidden))
    save_result(files.out, own, files.biometrics(own), is_new=False)


def _remove_orphans(out: Path, videos: Collection[str], fingerprints: Collection[str]) -> None:
    """Nothing says who is in what deleted and replaced videos have left, so all of it goes."""
    for entry in Register(out).entries():
        if entry.video not in videos and (files := VideoFiles(out, entry.video)).provenance.exists():
            files.remove()
    Folder(out).keep_only(videos, fingerprints)
    Folder(out).sweep_drafts(videos)


def _rewritten(
    out: Path,
    corrections: Sequence[Correction],
    videos: Collection[str],
    forgotten: Forgotten,
    names: set[str],
    aliases: set[str],
) -> list[Correction]:
    """The corrections without the person. `aliases` gains the names that only corrections gave them."""
    rows, by_video = dict(enumerate(corrections)), defaultdict(list)
    for row, correction in rows.items():
        by_video[correction.video].append(row)
    for files, own, shown in _results(out, by_video.keys() & videos):
        erasure, draft = forgotten.erasure(own), Draft(shown)
        gone = set(erasure.positions_in(draft.parts))
        for row in reversed(by_video[files.video]):
            old = rows[row]
            rows[row] = new = _in_video(old, draft, gone, erasure)
            dropped = {old.speaker, old.face, old.name} - {new.speaker, new.face, new.name}
            dropped |= {old.was} if old.name in dropped else set()
            dropped = {name for name in dropped - {"", NOBODY} if name in names or not draft.holder_of(name)}
            aliases |= dropped
            erasure |= Erasure(frozenset(map(hashed, dropped)))
    keys, cleared = set(map(key_of_name, names)), _without(names)

    def blank(given: str) -> str:
        return NOBODY if key_of_name(given) in keys else given

    return [
        replace(
            c,
            speaker=blank(c.speaker),
            face=blank(c.face),
            name=blank(c.name),
            note=cleared(c.note),
            others=tuple((heading, cleared(cell)) for heading, cell in c.others),
        )
        for c in rows.values()
        if (c.was or c.at_s is not None) and key_of_name(c.was) not in keys
    ]


def _in_video(correction: Correction, shown: Draft, gone: Collection[int], erasure: Erasure) -> Correction:
    """One that named the person by time now takes the name away. One that is left with nothing to say is emptied."""
    if (at_s := correction.at_s) is not None:
        with suppress(InputError):
            if correction.speaker and turn_at(shown, at_s) in gone:
                correction = replace(correction, speaker=NOBODY)
        with suppress(InputError):
            if correction.face and face_at(shown, at_s, correction.x) in gone:
                correction = replace(correction, face=NOBODY)
        return correction
    is_theirs = erasure.covers(correction.name)
    if not is_theirs and not erasure.covers(correction.was):
        return correction
    if is_theirs or not correction.name or not (holder := shown.holder_of(correction.name)):
        return Correction(correction.video)
    # It took their name off someone else, whom it must now point at by time.
    handle, mark = handle_of(shown, shown.parts_of(holder)), recording_mark(shown.own.fingerprint)
    named = replace(correction, **{handle.column: correction.name})
    return replace(named, at_s=handle.at, x=handle.x, was="", name="", recording=mark)


def _drop_lines(file: Path, names: Collection[HashedName]) -> None:
    if file.exists():
        lines = file.read_bytes().splitlines(keepends=True)
        kept = (line for line in lines if not names_said(line.decode(errors="replace"), names))
        write_whole(file, b"".join(kept), closed=True)

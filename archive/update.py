"""Brings the results of an output folder in line with its corrections, its galleries and each other."""

import logging
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from ..formats.name_list import name_list_for
from ..formats.result_file import result_stamps, stated_id
from ..fusion.revision import (
    Biometrics,
    Draft,
    Match,
    apply_corrections,
    apply_matches,
    gallery_matches_in,
    key_of_name,
)
from ..fusion.revision.erasure import erased
from ..fusion.revision.profiles import profiles_of
from ..records import InputError, Result
from ..records.corrections import Correction
from ..records.files import key_of, stamp_of
from ..records.pictures import Stills
from .corrections import Corrections, keep_history, load_corrections, name_keys_in
from .edits import protect_edits
from .folder import Folder, VideoFiles, locked
from .forgetting.forgotten import Forgotten
from .index import Database, with_fresh_index, with_index
from .index.entries import enter_result, entered_stamps, number_of, readable_result, stale_videos
from .index.table_files import write_tables
from .provenance import load_provenance, save_provenance
from .recognition.matches import all_matches, enter_profiles
from .stills import save_stills
from .totals.namesakes import namesake_numbers

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Update:
    changed: list[str] = field(default_factory=list)
    """The videos whose result is not what it was."""
    missed: dict[int, str] = field(default_factory=dict)
    """For each line of the corrections file that has no effect, why."""


def update(out: Path, only: Collection[str] | None = None, *, tables: bool = True) -> Update:
    """Does only what has changed since the last time. It can be interrupted anywhere, and the next time does the rest.

    `only` these videos follow their corrections at once: they keep the matches that they had, and other videos and the
    tables wait.
    """
    protect_edits(out)
    with locked(out):
        keep_history(out)
        done = with_index(out, lambda database: _Updater(out, database, only).update(tables))
    for line, cause in done.missed.items():
        log.warning("%s, line %d has no effect: %s.", Folder(out).corrections, line, cause)
    return done


def update_tables(out: Path) -> None:
    """After an update that left them out."""
    protect_edits(out)
    with locked(out):
        with_fresh_index(out, lambda database: write_tables(database, out))


def publish(out: Path, results: Iterable[Result]) -> None:
    """Save results that come with no embeddings beside those already there, and bring the folder up to date."""
    results = list(results)
    for result in results:
        files = VideoFiles(out, result.video)
        if not files.is_vacant() and (stated_id(files.result_file) != result.video or _has_recording(files, result)):
            raise InputError(
                f"{files.folder} holds another recording's result, or files of yours. Choose another output folder."
            )
    protect_edits(out)
    for result in results:
        save_result(out, result, Biometrics())
    update(out)


def save_result(
    out: Path, own: Result, biometrics: Biometrics, stills: Stills | None = None, *, is_new: bool = True
) -> Result:
    """Save a video's own result, less the forgotten, and with its corrections. `update` adds names from elsewhere."""
    own = msgspec.json.decode(msgspec.json.encode(own), type=Result)  # as it will be read again: 0 becomes 0.0
    files = VideoFiles(out, own.video)
    with locked(out):
        forgotten = Forgotten(out)
        if erasure := forgotten.trace(own, own) if is_new else forgotten.erasure(own):
            forgotten.save()
            own, biometrics = erased(own, erasure), biometrics.without(*erasure.rows_in(own))
        try:
            by_line = load_corrections(out)
        except InputError:  # updating reports it, and it should not cost this video
            by_line = {}
        exact = {line: c for line, c in by_line.items() if c.video in ("", own.video)}
        corrections = Corrections(exact, [own.video]).concerning(own.video, name_keys_in(own))
        apply_corrections(draft := Draft(own), biometrics, corrections)
        # The result is the only record of what a gallery gave, should that be out of reach now.
        if own.settings.get("gallery_folder") and (earlier := _earlier_result(files, own)):
            apply_matches(draft, biometrics, gallery_matches_in(earlier, draft, forgotten.includes), corrections)
        shown = draft.result()
        _save(files, own, shown, biometrics, is_new=is_new)
        if stills:
            save_stills(out, shown, stills, sorted(erasure.hidden))
        with_index(out, lambda database: _enter_anew(database, shown, stamp_of(files.result_file)))
    return shown


def _earlier_result(files: VideoFiles, new: Result) -> Result | None:
    """The result in the video's folder, if it is of the same recording."""
    with suppress(InputError):
        earlier = files.result()
        if earlier.fingerprint == new.fingerprint:
            return earlier
    return None


def _has_recording(files: VideoFiles, new: Result) -> bool:
    """Whether a run made the result there, from another recording than the new one's."""
    with suppress(InputError):
        return bool(files.result().recording) and not _earlier_result(files, new)
    return False


def _save(files: VideoFiles, own: Result, shown: Result, biometrics: Biometrics, *, is_new: bool = False) -> None:
    """A revision gives a run no cause to fuse the video again."""
    provenance, before = load_provenance(files.out, files.video), files.stamp()
    files.save(own, shown, biometrics, is_new=is_new)
    if provenance and provenance.result_stamp == before and not is_new:
        save_provenance(files.out, replace(provenance, result_stamp=files.stamp()))


def _give_listed_roles(draft: Draft) -> None:
    """A role in the name list holds for someone who got their name after fusion too."""
    had = {person.name for person in draft.own.people}
    for person, identity in draft.people.items():
        if not identity.name or identity.name in had or identity.role:
            continue
        if role := name_list_for(draft.own).role_of(identity.name):
            draft.set_role(draft.parts_of(person), role)


def _enter_anew(database: Database, result: Result, stamp: str) -> None:
    with database:
        enter_result(database, result, stamp)


class _Updater:
    def __init__(self, out: Path, database: Database, only: Collection[str] | None) -> None:
        self._out, self._database, self._only = out, database, only
        if only is None:
            self._stamps, self._stale = stale_videos(database, out)
            videos = self._stamps.keys()
        else:
            entered = entered_stamps(database)
            self._stamps = {v: stamp_of(file) for v in only if (file := VideoFiles(out, v).result_file).is_file()}
            self._stale = {video for video, stamp in self._stamps.items() if entered.get(video) != stamp}
            videos = entered.keys() | self._stamps.keys()
        self._corrections = Corrections(load_corrections(out), videos)
        self._own_names = {video: msgspec.msgpack.decode(names) for video, names in self._saved("own_names")}
        self._done = Update()
        self._forgotten = Forgotten(out)

    def update(self, tables: bool) -> Update:
        bases = dict(self._database.execute("SELECT video, basis FROM videos"))
        for video in self._stamps:
            if video in self._stale or bases.get(video) != self._key(video):
                self._profile(video)
        matches, out_of_reach = self._matches()
        for video, applied in self._database.execute("SELECT video, applied FROM videos").fetchall():
            found, keeps_gallery = matches.get(video, ()), video in out_of_reach
            if video in self._stamps and applied != self._key(video, found, keeps_gallery):
                self._revise(video, found, keeps_gallery)
        if self._only is None:
            namesake_numbers(self._database, self._out)  # so that totals find them ready
            for copy in sorted(result_stamps(self._out, self._stamps, with_copies=True).keys() - self._stamps.keys()):
                log.warning("%s is a copy of another video's folder, and is not counted.", self._out / copy)
            if tables:
                write_tables(self._database, self._out)
        self._done.missed = dict(sorted(self._missed().items()))
        return self._done

    def _saved(self, column: str) -> list[tuple[str, bytes]]:
        """For the videos in hand that have it."""
        query = f"SELECT video, {column} FROM videos JOIN revisions USING (no) WHERE {column} IS NOT NULL"
        return [row for row in self._database.execute(query) if row[0] in self._stamps]

    def _matches(self) -> tuple[dict[str, list[Match]], set[str]]:
        """By video; and the videos that keep what a gallery gave them."""
        if self._only is None:
            return all_matches(self._database, self._forgotten.includes)
        saved = {v: msgspec.msgpack.decode(own, type=tuple[list[Match], bool]) for v, own in self._saved("matches")}
        keeping = {video for video in self._stamps if video not in saved or saved[video][1]}
        return {video: found for video, (found, _) in saved.items()}, keeping

    def _concerning(self, video: str, matches: Sequence[Match] = ()) -> list[Correction]:
        names = self._own_names.get(video, [])
        return self._corrections.concerning(video, [*names, *(key_of_name(match.name) for match in matches)])

    def _key(self, video: str, matches: Sequence[Match] = (), keeps_gallery: bool = False) -> str:
        """Any correction could be about a name that is kept from a gallery."""
        corrections = list(self._corrections.by_line.values()) if keeps_gallery else self._concerning(video, matches)
        return key_of(corrections, matches, keeps_gallery)

    def _profile(self, video: str) -> None:
        """Enter what the video can teach others, and what it can learn from them."""
        if not (shown := readable_result(self._database, self._out, video)):
            return
        files = VideoFiles(self._out, video)
        draft, biometrics = files.draft(shown)
        own = draft.own
        self._own_names[video] = name_keys_in(own)
        missed = apply_corrections(draft, biometrics, self._concerning(video))
        refused = [person for person, identity in draft.people.items() if identity.is_refused]
        profiles = profiles_of(draft.result(), biometrics, refused)
        with self._database as database:
            if video in self._stale or (no := number_of(database, video)) is None:
                no = enter_result(database, shown, self._stamps[video])
            gallery = str(own.settings.get("gallery_folder") or "")
            enter_profiles(database, no, profiles, not own.settings.get("isolated"), gallery)
            database.execute(
                "INSERT INTO revisions (no, own_names, missed) VALUES (?, ?, ?)"
                " ON CONFLICT (no) DO UPDATE SET own_names = excluded.own_names, missed = excluded.missed",
                (no, msgspec.msgpack.encode(self._own_names[video]), msgspec.msgpack.encode(list(missed.items()))),
            )
            is_own = own is shown and not draft.helped_by
            self._mark(no, self._key(video), self._key(video) if is_own else None)

    def _revise(self, video: str, found: Sequence[Match], keeps_gallery: bool) -> None:
        """With `keeps_gallery`, the names that a gallery gave are taken from the result as it is."""
        if not (shown := readable_result(self._database, self._out, video)):
            return
        files = VideoFiles(self._out, video)
        draft, biometrics = files.draft(shown)
        kept = gallery_matches_in(shown, draft, self._forgotten.includes) if keeps_gallery else []
        corrections = self._concerning(video, [*kept, *found])
        apply_corrections(draft, biometrics, corrections)
        apply_matches(draft, biometrics, [*kept, *found], corrections)
        _give_listed_roles(draft)
        with self._database as database:
            if (revised := draft.result()) != shown:
                _save(files, draft.own, revised, biometrics)
                enter_result(database, revised, stamp_of(files.result_file))
                self._done.changed.append(video)
            if (no := number_of(database, video)) is not None:
                self._mark(no, self._key(video), self._key(video, found, keeps_gallery))
                packed = msgspec.msgpack.encode((found, keeps_gallery))
                database.execute("UPDATE revisions SET matches = ? WHERE no = ?", (packed, no))

    def _mark(self, no: int, basis: str, applied: str | None) -> None:
        self._database.execute("UPDATE videos SET basis = ?, applied = ? WHERE no = ?", (basis, applied, no))

    def _missed(self) -> dict[int, str]:
        missed = {line: f"there is no video {c.video!r} here" for line, c in self._corrections.strays.items()}
        causes: dict[Correction, str] = {}
        for (packed,) in self._database.execute("SELECT missed FROM revisions WHERE length(missed) > 1"):
            causes.update(msgspec.msgpack.decode(packed, type=list[tuple[Correction, str]]))
        return missed | {line: causes[c] for line, c in self._corrections.by_line.items() if c in causes}

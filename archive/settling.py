"""Brings the results of an output folder in line with its corrections, its galleries and each other."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from ..formats.name_list import read_name_list
from ..records import InputError, Result
from ..records.corrections import Correction
from ..records.names.name_list import NameList
from .conclusions import VideoFiles
from .corrections import CORRECTIONS_FILE, Corrections, load_corrections, name_keys_in
from .folder import locked
from .forgotten import Forgotten
from .index import Database, enter_result, stale_videos, with_index
from .index.entries import readable_result
from .index.findings import all_matches, enter_profiles
from .index.table_files import write_tables
from .profiles import profiles_of
from .register import stamp_of
from .revising import Draft, Match, apply_corrections, apply_matches
from .revising.draft import key_of_name
from .stages import key_of
from .traits import Traits

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Settled:
    changed: list[str] = field(default_factory=list)
    """The videos whose result is not what it was."""
    missed: dict[int, str] = field(default_factory=dict)
    """For each line of the corrections file that has no effect, why."""


def settle(out: Path) -> Settled:
    """Does only what has changed since the last time, and rewrites the tables. It can be interrupted anywhere."""
    with locked(out):
        settled = with_index(out, lambda database: _Settler(out, database).settle())
    for line, cause in settled.missed.items():
        log.warning("%s, line %d has no effect: %s.", out / CORRECTIONS_FILE, line, cause)
    return settled


def save_conclusion(out: Path, own: Result, traits: Traits) -> Result:
    """Save a video's own result, with its corrections applied. `settle` adds the names from elsewhere."""
    own = msgspec.json.decode(msgspec.json.encode(own), type=Result)  # as it will be read again: 0 becomes 0.0
    files, draft = VideoFiles(out, own.video), Draft(own)
    with locked(out):
        try:
            corrections = load_corrections(out)
        except InputError:  # settling reports it, and it should not cost this video
            corrections = {}
        exact = {line: c for line, c in corrections.items() if c.video in ("", own.video)}
        apply_corrections(draft, traits, Corrections(exact, [own.video]).concerning(own.video, name_keys_in(own)))
        shown = draft.result()
        files.save(own, shown, traits)
        with_index(out, lambda database: _enter_anew(database, shown, stamp_of(files.result_file)))
    return shown


def _enter_anew(database: Database, result: Result, stamp: str) -> None:
    with database:
        enter_result(database, result, stamp)


class _Settler:
    def __init__(self, out: Path, database: Database) -> None:
        self._out, self._database = out, database
        self._stamps, self._stale = stale_videos(database, out)
        self._corrections = Corrections(load_corrections(out), self._stamps)
        self._name_lists: dict[str, NameList] = {}
        self._settled = Settled()

    def settle(self) -> Settled:
        bases = dict(self._database.execute("SELECT video, basis FROM videos"))
        for video in self._stamps:
            if video in self._stale or bases.get(video) != self._key(video):
                self._profile(video)
        matches = all_matches(self._database, Forgotten(self._out).includes)
        for video, applied in self._database.execute("SELECT video, applied FROM videos").fetchall():
            if video in self._stamps and applied != self._key(video, matches.get(video, ())):
                self._revise(video, matches.get(video, ()))
        write_tables(self._database, self._out)
        self._settled.missed = dict(sorted(self._missed().items()))
        return self._settled

    @cached_property
    def _own_names(self) -> dict[str, list[str]]:
        rows = self._database.execute("SELECT video, own_names FROM videos JOIN details USING (no)")
        return {video: msgspec.msgpack.decode(names) for video, names in rows if names}

    def _concerning(self, video: str, matches: Sequence[Match] = ()) -> list[Correction]:
        names = self._own_names.get(video, [])
        return self._corrections.concerning(video, [*names, *(key_of_name(match.name) for match in matches)])

    def _key(self, video: str, matches: Sequence[Match] = ()) -> str:
        return key_of(self._concerning(video, matches), matches)

    def _profile(self, video: str) -> None:
        """Enter what the video can teach others, and what it can learn from them."""
        if not (shown := readable_result(self._database, self._out, video)):
            return
        files = VideoFiles(self._out, video)
        own = files.own_result(shown)
        traits, draft = files.traits(own), Draft(own)
        self._own_names[video] = name_keys_in(own)
        missed = apply_corrections(draft, traits, self._concerning(video))
        refused = [person for person, identity in draft.people.items() if identity.is_refused]
        profiles = profiles_of(draft.result(), traits, refused)
        with self._database as database:
            known = database.execute("SELECT no FROM videos WHERE video = ?", (video,)).fetchone()
            no = known[0] if known and video not in self._stale else enter_result(database, shown, self._stamps[video])
            gallery = str(own.settings.get("gallery_folder") or "")
            enter_profiles(database, no, profiles, not own.settings.get("isolated"), gallery)
            database.execute(
                "UPDATE details SET own_names = ?, missed = ? WHERE no = ?",
                (msgspec.msgpack.encode(self._own_names[video]), msgspec.msgpack.encode(list(missed.items())), no),
            )
            is_own = own is shown and not draft.helped_by
            self._mark(no, self._key(video), self._key(video) if is_own else None)

    def _revise(self, video: str, matches: Sequence[Match]) -> None:
        if not (shown := readable_result(self._database, self._out, video)):
            return
        files = VideoFiles(self._out, video)
        own = files.own_result(shown)
        traits, draft, corrections = files.traits(own), Draft(own), self._concerning(video, matches)
        apply_corrections(draft, traits, corrections)
        apply_matches(draft, traits, matches, corrections)
        self._give_listed_roles(draft)
        with self._database as database:
            if (revised := draft.result()) != shown:
                files.save(own, revised, traits)
                enter_result(database, revised, stamp_of(files.result_file))
                self._settled.changed.append(video)
            for (no,) in database.execute("SELECT no FROM videos WHERE video = ?", (video,)).fetchall():
                self._mark(no, self._key(video), self._key(video, matches))

    def _mark(self, no: int, basis: str, applied: str | None) -> None:
        self._database.execute("UPDATE videos SET basis = ?, applied = ? WHERE no = ?", (basis, applied, no))

    def _give_listed_roles(self, draft: Draft) -> None:
        """A role in the name list holds for someone who got their name after fusion too."""
        path, had = str(draft.own.settings.get("name_list") or ""), {person.name for person in draft.own.people}
        for person, identity in draft.people.items():
            if path and identity.name not in had and identity.name and not identity.role and Path(path).is_file():
                if path not in self._name_lists:
                    self._name_lists[path] = read_name_list(Path(path))
                if role := self._name_lists[path].role_of(identity.name):
                    draft.set_role(draft.parts_of(person), role)

    def _missed(self) -> dict[int, str]:
        missed = {line: f"there is no video {c.video!r} here" for line, c in self._corrections.strays.items()}
        causes: dict[Correction, str] = {}
        for (packed,) in self._database.execute("SELECT missed FROM details WHERE length(missed) > 1"):
            causes.update(msgspec.msgpack.decode(packed, type=list[tuple[Correction, str]]))
        return missed | {line: causes[c] for line, c in self._corrections.by_line.items() if c in causes}

"""Keeps, for each unnamed profile, what the named ones of other videos and of a gallery say about it; and
for each whose role is unclear, what those with a clear one say.

A finding depends only on which profiles exist, never on the order in which they came. So after a change, only the
findings of profiles near a changed seed are worked out again.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from ...fusion.revision import Match, match_of
from ...fusion.revision.profiles import Profile
from ...fusion.revision.recognition import Finding, bar_for, find, neighbours
from ...fusion.revision.roles import Votes, learnt_role, votes_for
from ...records import InputError, Role
from ...records.files import key_of
from ..index.database import Database
from .gallery import Enrolled, Gallery

log = logging.getLogger(__name__)

_encode = msgspec.msgpack.encode
_profile = msgspec.msgpack.Decoder(Profile).decode
_finding = msgspec.msgpack.Decoder(Finding).decode
_counts = msgspec.msgpack.Decoder(list[tuple[tuple[int, Role], int]]).decode
_TEACHERS, _LEARNERS = "role != '' AND state != 'gone'", "role = '' AND state != 'gone'"
_SEEDS = "is_seed AND is_shared AND state != 'gone'"


def enter_profiles(database: Database, no: int, profiles: Sequence[Profile], is_shared: bool, gallery: str) -> None:
    """Profiles that did not change keep their findings."""
    wanted = {(_encode(profile), is_shared, gallery): profile for profile in profiles}
    query = (
        "SELECT id, profile, is_shared, gallery FROM profiles JOIN embeddings USING (id)"
        " WHERE no = ? AND state != 'gone'"
    )
    for id, *old in database.execute(query, (no,)).fetchall():
        if wanted.pop(tuple(old), None) is None:
            database.execute("UPDATE profiles SET state = 'gone' WHERE id = ?", (id,))
    for (packed, _, _), profile in wanted.items():
        role = profile.teaches if is_shared else None
        row = database.execute(
            "INSERT INTO profiles (no, name, is_seed, is_shared, gallery, role, set_up, state)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, 'new')",
            (no, profile.name, profile.confidence > 0, is_shared, gallery, role, profile.set_up),
        )
        database.execute("INSERT INTO embeddings VALUES (?, ?)", (row.lastrowid, packed))


def load_profiles(database: Database, where: str, *values: object) -> dict[int, Profile]:
    rows = database.execute(f"SELECT id, profile FROM profiles JOIN embeddings USING (id) WHERE {where}", values)
    return {id: _profile(packed) for id, packed in rows}


def all_matches(database: Database, is_forgotten: Callable[[str], bool]) -> tuple[dict[str, list[Match]], set[str]]:
    """By video; and the videos whose gallery is out of reach."""
    matches, out_of_reach = defaultdict(list), set()
    query = "SELECT video, gallery_finding FROM profiles JOIN videos USING (no) WHERE gallery = ? AND state != 'gone'"
    for (folder,) in database.execute("SELECT DISTINCT gallery FROM profiles WHERE state != 'gone'").fetchall():
        if not folder:
            continue
        if (people := _people_of(Gallery(Path(folder)))) is None:
            out_of_reach |= {video for video, _ in database.execute(query, (folder,))}
            continue
        _update_gallery_findings(database, folder, people, is_forgotten)
        for video, packed in database.execute(f"{query} AND gallery_finding IS NOT NULL", (folder,)):
            matches[video].append(msgspec.msgpack.decode(packed, type=Match))
    for video, match in (*_role_matches(database), *_shared_matches(database)):
        matches[video].append(match)
    ranked = {video: sorted(own, key=lambda match: (match.source, match.person)) for video, own in matches.items()}
    return ranked, out_of_reach


def _role_matches(database: Database) -> Iterator[tuple[str, Match]]:
    """Before the names' turn, which deletes the profiles that have gone."""
    _update_votes(database)
    (teachers,) = database.execute(f"SELECT count(*) FROM profiles WHERE {_TEACHERS}").fetchone()
    shown: dict[str | None, dict[Role, int]] = defaultdict(dict)
    query = f"SELECT set_up, role, count(DISTINCT no) FROM profiles WHERE {_TEACHERS} AND set_up NOT NULL GROUP BY 1, 2"
    for set_up, role, videos in database.execute(query):
        shown[set_up][role] = videos
    learners = load_profiles(database, where := f"{_LEARNERS} AND (length(votes) > 1 OR set_up NOT NULL)")
    for id, votes in _votes(database, where).items():
        role, keeps = learnt_role(learners[id].roles, votes, teachers, shown[learners[id].set_up])
        if role:
            yield learners[id].video, Match(learners[id].person, "", keeps, "other_video", "", role=role)


def _votes(database: Database, where: str) -> dict[int, Votes]:
    rows = database.execute(f"SELECT id, votes FROM profiles WHERE {where}")
    return {id: Votes(dict(_counts(packed))) for id, packed in rows}


def _update_votes(database: Database) -> None:
    """New learners hear every teacher; the others, those who came and went. A teacher who is counted has votes too."""
    came = load_profiles(database, f"{_TEACHERS} AND votes IS NULL")
    went = load_profiles(database, "role != '' AND state = 'gone' AND votes IS NOT NULL")
    votes: dict[int, Votes] = {}
    if came or went:
        known = load_profiles(database, where := f"{_LEARNERS} AND votes IS NOT NULL")
        ids, before = list(known), _votes(database, where)
        for teachers, change in ((came, Votes.update), (went, Votes.subtract)):
            for position, found in votes_for(list(known.values()), list(teachers.values())):
                change(votes.setdefault(ids[position], before[ids[position]]), found)
        del known
    if new := load_profiles(database, f"{_LEARNERS} AND votes IS NULL"):
        found = dict(votes_for(list(new.values()), list(load_profiles(database, _TEACHERS).values())))
        votes |= {id: found.get(position, Votes()) for position, id in enumerate(new)}
    rows = [(_encode(sorted((+own).items())), id) for id, own in (dict.fromkeys(came, Votes()) | votes).items()]
    if rows := rows + [(None, id) for id in went]:
        with database:
            database.executemany("UPDATE profiles SET votes = ? WHERE id = ?", rows)


def _shared_matches(database: Database) -> Iterator[tuple[str, Match]]:
    _update_findings(database)
    bar = bar_for(database.execute(f"SELECT count(DISTINCT name) FROM profiles WHERE {_SEEDS}").fetchone()[0])
    findings = _findings(database)
    for id, finding in findings.items():
        # A seed that is itself as like another name as a match must be is a conflicted identity, and names nobody.
        if finding.seed is not None and finding.passes(bar) and findings[finding.seed].rival < bar:
            pair = load_profiles(database, "id IN (?, ?)", id, finding.seed)
            yield pair[id].video, match_of(pair[id].person, finding, pair[finding.seed], bar, "other_video")


def _findings(database: Database) -> dict[int, Finding]:
    rows = database.execute("SELECT id, finding FROM profiles WHERE finding IS NOT NULL")
    return {id: _finding(packed) for id, packed in rows}


def _update_findings(database: Database) -> None:
    """Seeds have a finding, which shows a conflict, only once they are some profile's best."""
    if not (changed := [id for (id,) in database.execute("SELECT id FROM profiles WHERE state != 'known'")]):
        return
    moved = list(load_profiles(database, "is_seed AND is_shared AND state != 'known'").values())
    due = load_profiles(database, "name = '' AND is_shared AND state = 'new'")
    if moved:
        known = load_profiles(database, "finding IS NOT NULL AND state = 'known'")
        ids = list(known)
        near = {ids[i] for _, positions, _ in neighbours(moved, list(known.values())) for i in positions.tolist()}
        due |= {id: known[id] for id in near}
        del known
    seeds = load_profiles(database, _SEEDS) if due else {}
    found = _found(due, seeds)
    have = {id for (id,) in database.execute("SELECT id FROM profiles WHERE is_seed AND finding IS NOT NULL")}
    found |= _found({id: seeds[id] for id in _best_seeds(found) - have - found.keys()}, seeds)
    with database:
        database.executemany(
            "UPDATE profiles SET finding = ? WHERE id = ?", [(_encode(f), i) for i, f in found.items()]
        )
        database.execute("DELETE FROM embeddings WHERE id IN (SELECT id FROM profiles WHERE state = 'gone')")
        database.execute("DELETE FROM profiles WHERE state = 'gone'")
        database.executemany(
            "UPDATE profiles SET state = 'known' WHERE id = ? AND state = 'new'", [(id,) for id in changed]
        )


def _best_seeds(findings: dict[int, Finding]) -> set[int]:
    """Those that could name someone under the lowest bar."""
    return {finding.seed for finding in findings.values() if finding.seed is not None and finding.score >= bar_for(0)}


def _found(profiles: dict[int, Profile], seeds: dict[int, Profile]) -> dict[int, Finding]:
    """With each best seed given by its id."""
    ids, findings = list(seeds), find(list(profiles.values()), list(seeds.values()))
    return {id: f if f.seed is None else replace(f, seed=ids[f.seed]) for id, f in zip(profiles, findings, strict=True)}


def _people_of(gallery: Gallery) -> list[Enrolled] | None:
    try:
        if gallery.exists():
            return gallery.people()
        cause = f"There is no gallery at {gallery.folder}."
    except InputError as error:
        cause = str(error)
    log.warning("%s The names that it gave stay as they are.", cause)
    return None


def _update_gallery_findings(
    database: Database, folder: str, people: list[Enrolled], is_forgotten: Callable[[str], bool]
) -> None:
    """Someone forgotten is named nowhere, but still keeps other names off."""
    forgotten = [is_forgotten(person.name) for person in people]
    key, bar = key_of(people, forgotten), bar_for(len(people))
    due = load_profiles(database, "name = '' AND gallery = ? AND gallery_key IS NOT ? AND state != 'gone'", folder, key)
    by_models: dict[tuple[str | None, str | None], list[int]] = defaultdict(list)
    for id, profile in due.items():
        by_models[profile.face and profile.face.model, profile.voice and profile.voice.model].append(id)
    for models, ids in by_models.items():
        seeds = [person.profile(*models) for person in people]
        rows = []
        for id, finding in zip(ids, find([due[id] for id in ids], seeds), strict=True):
            best = finding.seed
            seed = seeds[best] if best is not None and finding.passes(bar) and not forgotten[best] else None
            rows.append((key, seed and _encode(match_of(due[id].person, finding, seed, bar, "gallery")), id))
        with database:
            database.executemany("UPDATE profiles SET gallery_key = ?, gallery_finding = ? WHERE id = ?", rows)

"""An output folder's `corrections.csv`, and its earlier versions."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..formats.corrections import corrections_file, read_corrections
from ..formats.result_file import find_results, read_result
from ..formats.video_ids import find_ids
from ..fusion.revision import Biometrics, Draft, apply_corrections, key_of_name
from ..records import InputError, Result, Role
from ..records.corrections import Correction
from ..records.files import key_of, write_whole
from .folder import Folder, VideoFiles

log = logging.getLogger(__name__)


def load_corrections(out: Path) -> dict[int, Correction]:
    """By line number."""
    file = Folder(out).corrections
    return dict(_parsed(file, file.read_bytes())) if file.exists() else {}


@lru_cache(maxsize=1)
def _parsed(file: Path, _content: bytes) -> dict[int, Correction]:
    """Adding one correction asks for the file several times, and it can hold thousands."""
    return read_corrections(file)


def save_corrections(out: Path, corrections: Sequence[Correction]) -> None:
    """Call it with the folder locked. A file in a form of the user's own is first copied, since that form is lost."""
    folder = Folder(out)
    keep_history(out)
    earlier = corrections_file(list(load_corrections(out).values()))
    if folder.corrections.exists() and (old := folder.corrections.read_bytes()) != earlier:
        _keep(folder, old)
    write_whole(folder.corrections, new := corrections_file(corrections))
    write_whole(folder.applied_corrections, new, closed=True)


def keep_history(out: Path) -> None:
    """Call it with the folder locked. Where the file has lost rows since the last time, that version is kept."""
    folder = Folder(out)
    now = folder.corrections.read_bytes() if folder.corrections.exists() else b""
    before = folder.applied_corrections.read_bytes() if folder.applied_corrections.exists() else b""
    if now == before:
        return
    lost, present = set(), set(load_corrections(out).values())
    with suppress(InputError):
        lost = set(read_corrections(folder.applied_corrections).values()) - present
    if lost:
        log.warning(
            "%s has lost %d of its rows. To have them back: castlist correct %s --from %s",
            *(folder.corrections, len(lost), out, _keep(folder, before)),
        )
    write_whole(folder.applied_corrections, now, closed=True)


def _keep(folder: Folder, content: bytes) -> Path:
    write_whole(copy := folder.earlier_corrections / f"{key_of(content)}.csv", content, closed=True)
    return copy


class Corrections:
    """Corrections, sorted by the videos that they concern."""

    def __init__(self, by_line: Mapping[int, Correction], videos: Collection[str]) -> None:
        ids = find_ids({correction.video for correction in by_line.values()} - {""}, videos)
        self.by_line = {line: replace(c, video=ids.get(c.video, c.video)) for line, c in by_line.items()}
        self.strays = {line: c for line, c in by_line.items() if c.video and c.video not in ids}
        """Those that name no known video."""
        self._lines: dict[str, list[int]] = defaultdict(list)
        for line, correction in self.by_line.items():
            self._lines[correction.video].append(line)
        self._everywhere: dict[str, list[int]] = defaultdict(list)
        for line in self._lines.pop("", []):
            self._everywhere[key_of_name(self.by_line[line].was)].append(line)

    def concerning(self, video: str, name_keys: Iterable[str]) -> list[Correction]:
        """In order: the video's own, and those for every video that are about its names or what these become."""
        lines = set(self._lines.get(video, ()))
        waiting = [*name_keys, *self._given(lines)] if self._everywhere else []
        while waiting:
            found = set(self._everywhere.get(waiting.pop(), ())) - lines
            lines |= found
            waiting += self._given(found)
        return [self.by_line[line] for line in sorted(lines)]

    def apply(self, draft: Draft, biometrics: Biometrics) -> dict[Correction, str]:
        """Those that concern the draft's video. Gives the ones that point at nothing, each with the reason."""
        return apply_corrections(draft, biometrics, self.concerning(draft.own.video, name_keys_in(draft.own)))

    def _given(self, lines: Iterable[int]) -> list[str]:
        corrections = (self.by_line[line] for line in lines)
        return [key_of_name(name) for c in corrections for name in (c.speaker, c.face, c.name) if name]


def name_keys_in(result: Result) -> list[str]:
    names = {each.name for each in (*result.people, *result.captions, *result.mentions) if each.name}
    return sorted(set(map(key_of_name, names)))


def corrected_roles(out: Path) -> dict[str, dict[int, Role]]:
    """For each video, the roles that a user set, by position in `Result.turns`."""
    files = find_results(out)
    corrections = Corrections(load_corrections(out), files)
    with_roles: Sequence[str] = [c.video for c in corrections.by_line.values() if c.role]
    roles = {}
    for video in files if "" in with_roles else sorted(files.keys() & with_roles):
        draft, biometrics = VideoFiles(out, video).draft(replace(read_result(files[video]), video=video))
        corrections.apply(draft, biometrics)
        if draft.set_roles:
            roles[video] = draft.set_roles
    return roles

"""What is done, partial, failed and waiting in an output folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, get_args

import msgspec

from ..records.files import key_of, printable, write_whole
from .folder import Folder

State = Literal["failed", "partial", "waiting", "done"]
STATES: tuple[State, ...] = get_args(State)


class _Run(msgspec.Struct):
    paths: list[str]
    failures: dict[str, str]


def note_run(out: Path, paths: Sequence[Path], failures: Mapping[str, str]) -> None:
    """Keeps what a run was given, and what has failed so far, in place of the last run on the same paths."""
    given = sorted(printable(path.resolve()) for path in paths)
    run = _Run(given, {video: printable(cause) for video, cause in failures.items()})
    write_whole(Folder(out).runs / f"{key_of(given)}.json", msgspec.json.encode(run), closed=True)

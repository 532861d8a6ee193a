"""The formats in which results are exported, and the files that they go to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from ..records import InputError, Result
from ..records.files import write_whole
from .annotations.elan import eaf_text
from .annotations.labels import token
from .annotations.mediaeval import evidence_text, label_text
from .annotations.nist import rttm_text
from .annotations.repere import repere_text
from .catalogue import COLUMNS, catalogue_text
from .result_file import find_results, no_results, read_result
from .result_labels import evidence_of, labels_of, shot_labels_of
from .text import csv_text
from .webvtt import webvtt_text


@dataclass(frozen=True, slots=True)
class Export:
    suffix: str
    text: Callable[[Result], str]
    holds_many_videos: bool = True
    """Whether the texts of several videos can follow each other in one file."""
    companion: tuple[str, Callable[[Iterable[Result]], str]] | None = None
    """The suffix and the text of a second file, which covers all videos at once."""
    header: str = ""
    """What starts a file. An export that has one is a single file, however many videos there are."""


EXPORTS = {
    "repere": Export(".hyp", lambda result: repere_text(labels_of(result))),
    "mediaeval": Export(
        ".label",
        lambda result: label_text(shot_labels_of(result)),
        companion=(".evidence", lambda results: evidence_text(evidence_of(results))),
    ),
    "rttm": Export(".rttm", lambda result: rttm_text(labels_of(result))),
    "vtt": Export(".vtt", webvtt_text, holds_many_videos=False),
    "eaf": Export(".eaf", eaf_text, holds_many_videos=False),
    "catalogue": Export(".csv", catalogue_text, header=csv_text(COLUMNS, [])),
}


def chosen_results(out: Path, videos: list[str]) -> dict[str, Path]:
    """The result files of the given videos, or of all when none is given."""
    results = find_results(out)
    if not results:
        raise no_results(out)
    if unknown := [video for video in videos if video not in results]:
        raise InputError(f"{out} has no result for {unknown[0]!r}; its ids look like {next(iter(results))!r}")
    return {video: results[video] for video in videos} or results


def exported_texts(export: Export, results: dict[str, Path]) -> Iterator[str]:
    """The parts of one file that holds all the results."""
    if len(results) > 1 and not export.holds_many_videos:
        raise InputError(
            f"a {export.suffix} file holds one video, and there are {len(results)}; "
            "give a folder with -o, or choose one with --video"
        )
    ids: dict[str, str] = {}
    for video in () if export.header else results:
        if ids.setdefault(token(video), video) != video:
            raise InputError(
                f"{ids[token(video)]!r} and {video!r} are one id in a format that forbids spaces; "
                "export them apart, with --video"
            )
    return chain([export.header], (export.text(read_result(path)) for path in results.values()))


def write_export(export: Export, results: dict[str, Path], target: Path) -> list[Path]:
    """Writes one file if `target` has a suffix, and otherwise a folder with a file for each video."""
    is_folder = target.is_dir() or (not target.suffix and not target.exists())
    if is_folder and not export.companion and not export.header:
        return [_write(target / f"{v}{export.suffix}", export.text(read_result(path))) for v, path in results.items()]
    file = target / f"{'catalogue' if export.header else 'hypothesis'}{export.suffix}" if is_folder else target
    if export.companion and file.suffix == export.companion[0]:
        file = file.with_suffix(export.suffix)
    written = [_write(file, "".join(exported_texts(export, results)))]
    if export.companion:
        suffix, text = export.companion
        written.append(_write(file.with_suffix(suffix), text(map(read_result, results.values()))))
    return written


def _write(path: Path, text: str) -> Path:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file; choose another place with -o, or use standard output")
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}; choose another place with -o") from error
    return path

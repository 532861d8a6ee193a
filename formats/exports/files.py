"""The formats in which results are exported, and the files that they go to."""

import mimetypes
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from ...records import InputError, Result
from ...records.files import write_whole
from ..annotations.labels import token
from ..annotations.mediaeval import evidence_text, label_text
from ..annotations.nist import rttm_text
from ..annotations.repere import repere_text
from ..result_file import find_results, no_results, read_result
from ..result_labels import evidence_of, labels_of, shot_labels_of
from ..text import CSV_MARK, csv_text
from ..video_ids import find_ids
from .catalogue import CatalogueRow, catalogue_text
from .elan import eaf_text
from .pbcore import pbcore_collection, pbcore_text
from .subtitles import subrip_text, webvtt_text
from .transcript import transcript_text


@dataclass(frozen=True, slots=True)
class Export:
    suffix: str
    text: Callable[..., str]
    """Of a result."""
    joined: Callable[[Iterable[str]], Iterable[str]] | None = iter
    """Makes one file of several videos' texts. None where a file holds one video."""
    forbids_spaces: bool = False
    takes_names: bool = False
    """Whether `text` takes a name list as `names`."""
    companion: tuple[str, Callable[[Iterable[Result]], str]] | None = None
    """The suffix and the text of a second file, which covers all videos at once."""
    header: str = ""
    """What starts a file. An export that has one is a single file, however many videos there are."""

    @property
    def is_table(self) -> bool:
        return self.suffix == ".csv"


EXPORTS = {
    "repere": Export(".hyp", lambda result: repere_text(labels_of(result)), forbids_spaces=True),
    "mediaeval": Export(
        ".label",
        lambda result: label_text(shot_labels_of(result)),
        forbids_spaces=True,
        companion=(".evidence", lambda results: evidence_text(evidence_of(results))),
    ),
    "rttm": Export(".rttm", lambda result: rttm_text(labels_of(result)), forbids_spaces=True),
    "vtt": Export(".vtt", webvtt_text, joined=None),
    "srt": Export(".srt", subrip_text, joined=None),
    "eaf": Export(".eaf", eaf_text, joined=None),
    "txt": Export(".txt", transcript_text),
    "pbcore": Export(".xml", pbcore_text, pbcore_collection, takes_names=True),
    "catalogue": Export(".csv", catalogue_text, takes_names=True, header=csv_text(CatalogueRow._fields, [])),
}
_FORMAT_OF_SUFFIX = {export.suffix: name for name, export in EXPORTS.items()} | {".evidence": "mediaeval"}
# Formats that users may hope for, and that Python's own table of file types lacks.
_OTHER_SUFFIXES = (
    ".ass .ctm .docx .edl .fcpxml .jsonl .mdtm .numbers .ods .odt .otio .parquet .sbv .scc .ssa .stl .sub .textgrid "
    ".trs .ttml .xgtf .xlsm .xlsx .yaml"
)


def format_for(name: str | None, target: Path | None) -> str:
    """The format that is named, or else the one that the target's suffix stands for. The two must not disagree."""
    suffix = target.suffix.lower() if target and not target.is_dir() else ""
    meant = _FORMAT_OF_SUFFIX.get(suffix)
    if meant and name and meant not in (name, "txt"):
        raise InputError(f"{target} would hold {name}; use --format {meant}, or end its name in {EXPORTS[name].suffix}")
    kind, compression = mimetypes.MimeTypes().guess_type(f"a{suffix}")
    if not meant and (suffix in _OTHER_SUFFIXES.split() or compression or kind not in (None, "text/plain")):
        own = EXPORTS[name].suffix if name else ", ".join(export.suffix for export in EXPORTS.values())
        raise InputError(f"castlist does not write {suffix} files; end the name of {target} in {own}")
    if not (chosen := name or meant):
        raise InputError(f"choose a --format: {', '.join(EXPORTS)}")
    return chosen


def chosen_results(out: Path, videos: list[str]) -> dict[str, Path]:
    """The result files of the given videos, or of all when none is given."""
    if not (results := find_results(out)):
        raise no_results(out)
    ids = find_ids(videos, results)
    if unknown := [video for video in videos if video not in ids]:
        raise InputError(f"{out} has no result for {unknown[0]!r}; its ids look like {next(iter(results))!r}")
    return {ids[video]: results[ids[video]] for video in videos} or results


def exported_texts(export: Export, results: dict[str, Path]) -> Iterator[str]:
    """The parts of one file that holds all the results."""
    if len(results) > 1 and not export.joined:
        raise InputError(
            f"a {export.suffix} file holds one video, and there are {len(results)}; "
            "give a folder with -o, or choose one with --video"
        )
    ids: dict[str, str] = {}
    for video in results if export.forbids_spaces else ():
        if ids.setdefault(token(video), video) != video:
            raise InputError(
                f"{ids[token(video)]!r} and {video!r} are one id in a format that forbids spaces; "
                "export them apart, with --video"
            )
    texts = (export.text(read_result(path)) for path in results.values())
    return chain([export.header], export.joined(texts) if export.joined and len(results) > 1 else texts)


def write_export(export: Export, results: dict[str, Path], target: Path) -> list[Path]:
    """Writes one file if `target` has a suffix, and otherwise a folder with a file for each video."""
    is_folder = target.is_dir() or (not target.suffix and not target.exists())
    if is_folder and not export.companion and not export.header:
        return [
            write_text(target / f"{v}{export.suffix}", export.text(read_result(path))) for v, path in results.items()
        ]
    file = target / f"{'catalogue' if export.header else 'hypothesis'}{export.suffix}" if is_folder else target
    if export.companion and file.suffix.lower() == export.companion[0]:
        file = file.with_suffix(export.suffix)
    written = [write_text(file, (CSV_MARK if export.is_table else "") + "".join(exported_texts(export, results)))]
    if export.companion:
        suffix, text = export.companion
        written.append(write_text(file.with_suffix(suffix), text(map(read_result, results.values()))))
    return written


def write_text(path: Path, text: str) -> Path:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file; choose another place with -o, or use standard output")
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}; choose another place with -o") from error
    return path

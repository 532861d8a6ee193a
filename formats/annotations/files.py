"""Reads any annotation file, or a folder of them, by suffix and, where a suffix has several meanings, by content."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from ...records import InputError
from ...records.errors import some
from ..text import read_rows
from . import mediaeval, nist
from .editors.elan import read_eaf
from .editors.praat import read_textgrid
from .editors.transcriber import read_trs
from .editors.viper import indexed_video, read_xgtf
from .editors.xml_files import starts_as_xml
from .labels import Annotations, joined, suffix_of, video_of
from .repere import read_frame_reference, read_repere
from .subtitles import SUBTITLE_SUFFIXES, read_subtitles, subtitled_video
from .table import read_annotation_table


def _read_sniffed(path: Path) -> Annotations:
    if starts_as_xml(path):
        return read_frame_reference(path)
    if (row := next(read_rows(path), None)) is None:
        return Annotations()
    if row.fields[0] in nist.RTTM_TYPES and len(row.fields) >= 8:
        return nist.read_rttm(path)
    if len(row.fields) == 3:
        return mediaeval.read_shot_reference(path)
    return mediaeval.read_shot_labels(path) if _is_shot_label(row.fields) else read_repere(path)


def _is_shot_label(line: list[str]) -> bool:
    return len(line) == 4 and line[1].isdigit() and not line[2][0].isdigit()


_Readers = dict[str, Callable[[Path], Annotations]]
TRANSCRIPT_READERS: _Readers = {".textgrid": read_textgrid, ".vtt": read_subtitles, ".srt": read_subtitles}
"""Such files often lie beside a reference. In a folder, they are read only if no other kind gives speakers."""
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")
_UNREAD = (*_SPREADSHEETS, ".ass", ".cha", ".ctm", ".exb", ".stm", ".ttml")
"""Kinds that may hold annotations, so that a user is told when they are passed over."""
_EITHER_SIDE: _Readers = {
    **TRANSCRIPT_READERS,
    ".repere": _read_sniffed,
    ".rttm": nist.read_rttm,
    ".mdtm": nist.read_mdtm,
    ".eaf": read_eaf,
    ".csv": read_annotation_table,
    ".tsv": read_annotation_table,
}
REFERENCE_READERS: _Readers = {
    **_EITHER_SIDE,
    ".ref": _read_sniffed,
    ".trs": read_trs,
    ".xgtf": read_xgtf,
    ".uem": nist.read_uem,
    ".frames": nist.read_frames,
    ".shot": mediaeval.read_shots,
    ".consensus": mediaeval.read_consensus,
    ".eviref": mediaeval.read_evidence_reference,
    ".queries": mediaeval.read_queries,
}
HYPOTHESIS_READERS: _Readers = {
    **_EITHER_SIDE,
    ".hyp": _read_sniffed,
    ".label": mediaeval.read_shot_labels,
    ".evidence": mediaeval.read_evidence,
}
_NAMED_FILE_READERS: _Readers = {**REFERENCE_READERS, **HYPOTHESIS_READERS, ".txt": _read_sniffed, "": _read_sniffed}


def read_annotations(*paths: Path, kinds: _Readers = REFERENCE_READERS, skip: Path | None = None) -> Annotations:
    """Everything in the given files and folders.

    In a folder and its sub-folders, only files of the given `kinds` are read, and never those under `cues/`, under
    `skip`, or in an output folder.
    """
    found = {file.resolve(): (file, path) for path in paths for file in _files(path, kinds, skip)}.values()
    files = [file for file, _ in found]
    indexes = {indexed_video(file): file for file in files if suffix_of(file) == ".idx"}
    rttms = nist.read_rttms(file for file in files if suffix_of(file) == ".rttm")
    namesakes = Counter(file.name for file in files)
    parts, unread = [], []
    heard: dict[bool, set[str]] = {False: set(), True: set()}  # the videos with speakers, by whether from a transcript
    for file, root in sorted(found, key=lambda pair: suffix_of(pair[0]) in TRANSCRIPT_READERS):
        suffix, clashes = suffix_of(file), namesakes[file.name] > 1 and root.is_dir()
        video = subtitled_video(file) if suffix in SUBTITLE_SUFFIXES else video_of(file)
        # mon/20.eaf and tue/20.eaf are the videos mon/20 and tue/20
        full_id = (file.parent.relative_to(root) / video).as_posix() if clashes else video
        if suffix == ".idx":
            continue
        is_spare = suffix in TRANSCRIPT_READERS and (full_id in heard[True] or (root.is_dir() and heard[False]))
        if is_spare or (root.is_dir() and suffix in _UNREAD):
            unread.append(file.name)
            continue
        if (read := _NAMED_FILE_READERS.get(suffix)) is None:
            advice = "; save a spreadsheet as CSV" if suffix in _SPREADSHEETS else ""
            raise InputError(f"{file} is of no known kind ({' '.join(sorted(kinds))}){advice}")
        if read is read_xgtf and not clashes:
            part = read_xgtf(file, indexes.get(video))
        else:
            part = rttms.get(file) or read(file)
        part = part.renamed({video: full_id}) if clashes else part
        heard[suffix in TRANSCRIPT_READERS] |= {each.video for each in part.coverage if each.layer == "speaker"}
        parts.append(Annotations(notes=(f"{file.name} is empty",)) if part == Annotations() else part)
    if unread:
        note = f"Not read, as of no known kind, or as another file gives the speakers: {some(unread, 5)}"
        parts.append(Annotations(notes=(note,)))
    return joined(parts)


def _files(path: Path, kinds: _Readers, skip: Path | None) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not path.is_dir():
        return [path]
    files = [file for file in _walk(path, skip and skip.resolve()) if suffix_of(file) in (*kinds, *_UNREAD, ".idx")]
    if not files:
        raise InputError(f"{path} holds no file of these kinds: {' '.join(sorted(kinds))}")
    return files


def _walk(folder: Path, skip: Path | None) -> Iterable[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.resolve() == skip:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and path.name != "cues" and not is_output_folder(path):
            yield from _walk(path, skip)


def is_output_folder(folder: Path) -> bool:
    return (folder / "people.csv").is_file() and (folder / "turns.csv").is_file()

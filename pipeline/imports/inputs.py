"""Finds what is supplied for each video: `--turns`, `--words`, and the subtitle file beside it."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TypeVar

from ...formats.annotations.files import read_annotations
from ...formats.annotations.labels import suffix_of, video_of
from ...formats.annotations.subtitles import SUBTITLE_SUFFIXES, Subtitle, read_subtitle_file, subtitled_video
from ...formats.annotations.whisper import read_whisper_json
from ...formats.ctm import read_ctm
from ...formats.result_file import PRIVATE, RESULT_FILE
from ...formats.video_ids import match_videos, without_extension
from ...records import InputError, Span, Turn
from ...records.files import key_of, stamp_of
from ...records.geometry import merged
from ..asr.transcription import Transcript
from ..options import Options

log = logging.getLogger(__name__)

Given = TypeVar("Given")
_WORD_SUFFIXES = ".ctm", ".json", *SUBTITLE_SUFFIXES


@dataclass(frozen=True, slots=True)
class GivenStage:
    """A stage's content that a file gives. It is read again when it is needed, so that a run holds only one."""

    key: str
    read: Callable[[], object]


@dataclass(frozen=True, slots=True)
class Supplied:
    """For one video."""

    turns: tuple[Turn, ...] | None
    stages: dict[str, GivenStage]


class Inputs:
    def __init__(self, options: Options) -> None:
        """Refuses a file that cannot be read now, before any video is started."""
        self._options, self._listing = options, cache(_subtitle_files)
        self._turns = _read_turns(Path(options.turns)) if options.turns else None
        self._words = (
            _read_words(Path(options.words), options.language) if options.words and options.has_words else None
        )

    def match(self, videos: Collection[str]) -> None:
        """`videos` are all those of the output folder."""
        if self._turns is not None:
            self._turns = _matched(self._turns, videos, f"--turns {self._options.turns}")
        if self._words is not None:
            self._words = _matched(self._words, videos, f"--words {self._options.words}")

    def of(self, video: str, path: Path) -> Supplied:
        """A video that `--turns` or `--words` leaves out fails, so that a folder never mixes two tools' work."""
        for name, given in (("turns", self._turns), ("words", self._words)):
            if given is not None and video not in given:
                raise InputError(f"{getattr(self._options, name)} has no {name} for it; add them, or --unset {name}")
        stages = {}
        if beside := self._listing(path.parent).get(path.stem) or self._listing(path.parent).get(path.name):
            file = min(beside, key=lambda file: (f".{self._options.language}" not in file.suffixes, len(file.name)))
            stages["subtitles"] = GivenStage(key_of(file.name, stamp_of(file)), partial(_read_if_sound, file))
        return Supplied(
            self._turns[video] if self._turns else None, stages | (self._words[video] if self._words else {})
        )


def _matched(given: dict[str, Given], videos: Collection[str], option: str) -> dict[str, Given]:
    """Where each side has one video, their ids do not matter: a diarizer that is handed samples knows no name."""
    matches = match_videos(given, videos)
    if not matches and len(given) == len(videos) == 1:
        matches = dict(zip(given, videos, strict=True))
        log.warning("%s is for %r, and is taken for the only video, %r.", option, *given, *videos)
    if not matches and videos:
        raise InputError(f"{option} is for none of these videos: it has {min(given)!r}, and they {min(videos)!r}.")
    return {video: given[id] for id, video in matches.items()}


def _read_turns(path: Path) -> dict[str, tuple[Turn, ...]]:
    """Labels only tell voices apart. They name nobody, or a reference would give its own answers away."""
    read = read_annotations(path)
    for note in dict.fromkeys(read.notes):
        log.warning("%s", note)
    spans: dict[str, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for label in sorted(read.labels, key=lambda label: label.span):
        if label.modality == "speaker" and label.span.duration:
            spans[label.video][label.name].append(label.span)
    if not spans:
        raise InputError(f"{path} holds no speaker turns; give RTTM files.")
    silent = {video_of(file): () for file in path.rglob("*.rttm") if not file.stat().st_size}
    return silent | {video: _numbered(voices.values()) for video, voices in spans.items()}


def _numbered(voices: Iterable[list[Span]]) -> tuple[Turn, ...]:
    turns = (Turn(span, f"v{number}") for number, spans in enumerate(voices, 1) for span in merged(spans))
    return tuple(sorted(turns, key=lambda turn: turn.span))


def _read_words(path: Path, language: str | None) -> dict[str, dict[str, GivenStage]]:
    """Of the files that a tool wrote for one video, those that time each word come first."""
    if not path.exists():
        raise InputError(f"{path} does not exist; --words takes a file, a folder, or the word embedded.")
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    files = [file for file in found if suffix_of(file) in _WORD_SUFFIXES and not {PRIVATE, RESULT_FILE} & {*file.parts}]
    read = lru_cache(1)(partial(_stages_in, root=path if path.is_dir() else path.parent, language=language))
    videos: dict[str, dict[str, GivenStage]] = {}
    sources: dict[str, Path] = {}
    for file in sorted(files, key=lambda file: _WORD_SUFFIXES.index(suffix_of(file))):
        for video, stages in read(file).items():
            if (first := sources.setdefault(video, file)) == file:
                videos[video] = {
                    stage: GivenStage(key_of(content), lambda f=file, v=video, s=stage: read(f)[v][s])
                    for stage, content in stages.items()
                }
            elif suffix_of(first) == suffix_of(file):
                raise InputError(f"{first} and {file} both give the words of {video}; remove one.")
    if not videos:
        raise InputError(f"{path} holds no words; give CTM, WhisperX JSON, SRT or WebVTT files.")
    return videos


def _stages_in(file: Path, root: Path, language: str | None) -> dict[str, dict[str, object]]:
    """Subtitles leave the words empty, and take their place once they are moved to the time of the speech."""
    if suffix_of(file) == ".ctm":
        return {video: {"words": Transcript(words, language)} for video, words in read_ctm(file).items()}
    video = (file.parent.relative_to(root) / without_extension(subtitled_video(file))).as_posix()
    if suffix_of(file) == ".json":
        words, stated = read_whisper_json(file)
        return {video: {"words": Transcript(words, stated or language)}}
    if not (subtitles := read_subtitle_file(file)):
        raise InputError(f"{file} holds no subtitles: no line has times such as 00:01:23,500 --> 00:01:25,000.")
    return {video: {"words": Transcript((), language), "subtitles": subtitles}}


def _subtitle_files(folder: Path) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for file in sorted(folder.glob("*")):
        if file.suffix.lower() in SUBTITLE_SUFFIXES and file.is_file():
            for video in {file.stem, subtitled_video(file)}:
                files[video].append(file)
    return files


def _read_if_sound(file: Path) -> list[Subtitle]:
    """Nobody asked for this file, so it does not cost the video."""
    try:
        return read_subtitle_file(file)
    except InputError as error:
        log.warning("These subtitles are not used: %s", error)
        return []

"""Cues made by other tools: MediaEval's files, or RTTM turns with a table of captions."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..records import (
    Box,
    Caption,
    Cues,
    FaceTrack,
    InputError,
    Mention,
    Shot,
    Similarities,
    Span,
    SpeakingFace,
    Turn,
    UntimedFace,
    Word,
    name_key,
    tidy_name,
)
from ..records.cues import UnplacedLine
from ..records.names.keys import bare_name
from .annotations.files import TRANSCRIPT_READERS, read_annotations
from .annotations.labels import token
from .annotations.table import name_and_title
from .ctm import read_ctm
from .exports.cues import DETAILS, Details, read_details, with_details
from .text import Place, Row, read_lines, read_rows, read_table
from .video_ids import match_videos

log = logging.getLogger(__name__)

_SEGMENT = "video start end start_frame end_frame track label confidence"
_CAPTION_HEADINGS = {
    **dict.fromkeys(("file", "uri", "recording", "video_id"), "video"),
    **dict.fromkeys(("start_s", "start_time", "begin", "from", "in"), "start"),
    **dict.fromkeys(("end_s", "end_time", "stop", "to", "out"), "end"),
    **dict.fromkeys(("person", "caption", "text", "chyron", "transcript", "text_transcript"), "name"),
}


@dataclass(slots=True)
class _Video:
    """What the files say of one video. Turns and tracks go by the files' own numbers."""

    shots: dict[int, Shot] = field(default_factory=dict)
    turns: dict[int, Turn] = field(default_factory=dict)
    tracks: dict[int, FaceTrack] = field(default_factory=dict)
    captions: list[Caption] = field(default_factory=list)
    lines: list[UnplacedLine] = field(default_factory=list)
    words: tuple[Word, ...] = ()
    mentions: dict[tuple[str, float], Mention] = field(default_factory=dict)
    voice_pairs: "array[float]" = field(default_factory=lambda: array("d"))
    """Turn, turn and probability, end to end."""
    face_pairs: "array[float]" = field(default_factory=lambda: array("d"))
    """Turn, track and probability, end to end."""
    details: Details | None = None


_Videos = dict[str, _Video]


def read_cues(folder: Path) -> list[Cues]:
    """The cues of every video that the folder's files speak of, in order of id."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the folder that holds the cue files")
    videos: _Videos = defaultdict(_Video)
    readers = {
        DETAILS: _read_details,
        "*.shot": _read_shots,
        "speaker.meseg": _read_turns,
        "face.meseg": _read_tracks,
        "face.boxes": _read_boxes,
        "text.lines": _read_text_lines,
        "*.ctm": _read_words,
        "written.meseg": _read_written,
        "spoken.meseg": _read_spoken,
        "spoken.stm": _read_spoken_words,
        "similarity.txt": lambda path, videos: _read_pairs(path, videos, voices=True),
        "speakingface.txt": lambda path, videos: _read_pairs(path, videos, voices=False),
        "*.csv": _read_captions,
    }
    files = _files(folder)
    if "speaker.meseg" in files and any(name.endswith(".rttm") for name in files):
        raise InputError(f"{folder} gives speech turns twice, in speaker.MESeg and in an .rttm file; remove one")
    _read_turn_files(files, videos)
    for pattern, read in readers.items():
        for name in [name for name in files if Path(name).match(pattern)]:
            read(files.pop(name), videos)
    if files:
        log.warning("Not read, since no cue file has such a name: %s", ", ".join(path.name for path in files.values()))
    if not videos:
        raise InputError(
            f"{folder} holds no cues; it needs speaker.MESeg and written.MESeg, or an .rttm file and a .csv of captions"
        )
    return [_cues(video, videos.pop(video)) for video in sorted(videos)]


def _files(folder: Path) -> dict[str, Path]:
    """By lower-case name, less any `.gz`."""
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        hidden = path.name.startswith((".", "~$"))
        if not hidden and files.setdefault(name := path.name.lower().removesuffix(".gz"), path) != path:
            raise InputError(f"{folder} holds both {files[name].name} and {path.name}; remove one")
    return files


def _probability(place: Place, text: str) -> float:
    if text.lower() in ("", "na"):
        return 1.0
    if not 0 <= (value := place.parse_number(text, "the confidence")) <= 1:
        raise place.error(f"the confidence is {text}; give a probability, from 0 to 1")
    return value


def _segments(path: Path, videos: _Videos) -> Iterator[tuple[Row, _Video, Span, str]]:
    for row in read_rows(path):
        video, start, end, _, _, _, label, _ = row.expect(_SEGMENT)
        yield row, videos[video], row.parse_span(start, end), label


def _new_number(row: Row, taken: Container[int]) -> int:
    if (number := row.parse_integer(row.fields[5], "the number")) in taken:
        raise row.error(f"the number {number} is used twice in {row.fields[0]}")
    return number


def _read_details(path: Path, videos: _Videos) -> None:
    for details in read_details(path):
        videos[token(details.video)].details = details


def _read_shots(path: Path, videos: _Videos) -> None:
    for row in read_rows(path):
        video, written, start, end, *_ = row.expect("video shot start end", more=True)
        shots, span = videos[video].shots, row.parse_span(start, end)
        number = row.parse_integer(written, "the shot")
        if number in shots:  # MediaEval's own files give a video's last two shots one number
            if number != next(reversed(shots)):
                raise row.error(f"the number {number} is used twice in {video}")
            span = Span(min(span.start, shots[number].span.start), max(span.end, shots[number].span.end))
        shots[number] = Shot(span, number)


def _read_turns(path: Path, videos: _Videos) -> None:
    for row, video, span, label in _segments(path, videos):
        video.turns[_new_number(row, video.turns)] = Turn(span, label)


def _read_turn_files(files: dict[str, Path], videos: _Videos) -> None:
    """RTTM files; where nothing else gives turns, subtitles and annotation editors' files. Takes them from `files`."""
    paths = [files.pop(name) for name in list(files) if name.endswith(".rttm")]
    others = [files.pop(name) for name in list(files) if name.endswith((*TRANSCRIPT_READERS, ".eaf", ".trs"))]
    if others and (paths or "speaker.meseg" in files):
        log.warning("Not read, since other files give the turns: %s", ", ".join(path.name for path in others))
        others = []
    read = read_annotations(*paths, *others)
    for note in dict.fromkeys(read.notes):
        log.warning("%s", note)
    for label in (label for label in read.labels if label.modality == "speaker"):
        turns = videos[label.video].turns
        turns[len(turns)] = Turn(label.span, label.name)


def _read_tracks(path: Path, videos: _Videos) -> None:
    for row, video, span, label in _segments(path, videos):
        video.tracks[_new_number(row, video.tracks)] = FaceTrack(span, None if label == "na" else label)


def _read_boxes(path: Path, videos: _Videos) -> None:
    for row in read_rows(path):
        video, track, *edges = row.expect("video track left top right bottom")
        tracks, number = videos[video].tracks, row.parse_integer(track, "the track")
        box = Box(*(row.parse_number(edge, "an edge") for edge in edges))
        if number not in tracks:
            raise row.error(f"face.MESeg has no track {number} in {video}")
        if not (0 <= box.width <= 2 and 0 <= box.height <= 2 and max(map(abs, box.centre)) <= 2):
            raise row.error("give the left, top, right and bottom edges as fractions of the picture, from 0 to 1")
        tracks[number] = replace(tracks[number], box=box)


def _read_text_lines(path: Path, videos: _Videos) -> None:
    for row in read_rows(path):
        video, start, end, *words = row.expect("video start end text", more=True)
        videos[video].lines.append(UnplacedLine(row.parse_span(start, end), " ".join(words).replace("_", " ")))


def _read_words(path: Path, videos: _Videos) -> None:
    for video, words in read_ctm(path).items():
        if videos[video].words:
            raise InputError(f"{path} gives the words of {video}, and so does another .ctm file; remove one")
        videos[video].words = words


def _read_written(path: Path, videos: _Videos) -> None:
    for row, video, span, label in _segments(path, videos):
        if name_key(label):
            video.captions.append(Caption(span, tidy_name(label), label, confidence=_probability(row, row.fields[7])))


def _read_spoken(path: Path, videos: _Videos) -> None:
    for row, video, span, label in _segments(path, videos):
        confidence = _probability(row, row.fields[7])
        video.mentions[name_key(label), round(span.start, 2)] = Mention(span, tidy_name(label), confidence=confidence)


def _read_spoken_words(path: Path, videos: _Videos) -> None:
    """The same mentions again, among their words."""
    for row in read_rows(path):
        video, _, label, start, end, *words = row.expect("video channel name start end", more=True)
        span, mentions = row.parse_span(start, end), videos[video].mentions
        key = name_key(label), round(span.start, 2)
        confidence = mentions[key].confidence if key in mentions else 1.0
        mentions[key] = Mention(span, *_split_at_name(label, words), confidence)


def _split_at_name(label: str, words: list[str]) -> tuple[str, str, str]:
    """The name, and the words before and after it. Of several runs of words that spell it, the middle one is meant."""
    keys, wanted = [name_key(word) for word in words], name_key(label)
    runs = [
        (first, last)
        for first in range(len(words))
        for last in range(first + 1, len(words) + 1)
        if keys[first] and keys[last - 1] and wanted.startswith(keys[first]) and "_".join(keys[first:last]) == wanted
    ]
    if not runs:
        return tidy_name(label), "", ""
    first, last = min(runs, key=lambda run: abs(sum(run) - len(words)))
    return tidy_name(" ".join(words[first:last]).replace("' ", "'")), " ".join(words[:first]), " ".join(words[last:])


def _read_pairs(path: Path, videos: _Videos, voices: bool) -> None:
    """These files run to millions of lines, so a line is only looked at closely when the quick reading fails."""
    for number, line in read_lines(path):
        try:
            name, first, second, probability = line.split()
            values = float(int(first)), float(int(second)), float(probability)
        except (ValueError, OverflowError):
            if line.startswith((";", "#")):
                continue
            row = Row(path, number, line.split())
            name, first, second, probability = row.expect("video turn track probability")
            numbers = row.parse_integer(first, "the turn"), row.parse_integer(second, "the track")
            values = *numbers, row.parse_number(probability, "the probability")
        if not 0 <= values[2] <= 1:
            raise Place(path, number).error(f"the probability is {probability}; it must be from 0 to 1")
        if name in videos:
            (videos[name].voice_pairs if voices else videos[name].face_pairs).extend(values)


def _read_captions(path: Path, videos: _Videos) -> None:
    """Read last, so that a caption for a video that no other file knows can be told from a slip."""
    known = sorted(videos)
    for row in read_table(path, ("start", "end", "name"), ("video", "title", "confidence"), _CAPTION_HEADINGS):
        written = row["video"] or (known[0] if len(known) == 1 else path.name.removesuffix(".gz").rpartition(".")[0])
        video = written if written in videos else match_videos([written], known).get(written, written)
        if known and video not in known:
            raise row.error(f"no turns are given for a video called {video!r}; in a video column, write {known[0]!r}")
        name, title = name_and_title(row.filled("name"))
        if not name_key(name):
            raise row.error(f"the name is {name[:40]!r}; write a name, or delete the row")
        span, confidence = row.parse_span(row["start"], row["end"]), _probability(row, row["confidence"])
        videos[video].captions.append(
            Caption(span, tidy_name(bare_name(name) or name), name, row["title"] or title, confidence=confidence)
        )


def _cues(name: str, video: _Video) -> Cues:
    turn_at, track_at = (
        {number: position for position, number in enumerate(sorted(parts, key=lambda n: (parts[n].span, n)))}
        for parts in (video.turns, video.tracks)
    )
    pairs = [(turn_at[t], int(f), p) for t, f, p in np.reshape(video.face_pairs, (-1, 3)).tolist() if t in turn_at]
    parts = (*video.shots.values(), *video.turns.values(), *video.tracks.values(), *video.captions, *video.lines)
    cues = Cues(
        video=name,
        duration_s=max(
            part.span.end for part in (*parts, *video.words, *video.mentions.values(), Turn(Span(0, 0), ""))
        ),
        shots=tuple(sorted(video.shots.values(), key=lambda shot: shot.span)),
        tracks=tuple(video.tracks[number] for number in track_at),
        captions=tuple(sorted(video.captions, key=lambda caption: (caption.span, caption.name))),
        unplaced_lines=tuple(sorted(video.lines)),
        words=video.words,
        turns=tuple(video.turns[number] for number in turn_at),
        voices=_similarities(video, turn_at),
        speaking_faces=tuple(SpeakingFace(t, track_at[f], p) for t, f, p in sorted(pairs) if f in track_at),
        untimed_faces=tuple(UntimedFace(t, f, p) for t, f, p in sorted(pairs) if not track_at),
        mentions=tuple(sorted((m for m in video.mentions.values() if name_key(m.name)), key=lambda m: m.span)),
    )
    return with_details(cues, video.details) if video.details else cues


def _similarities(video: _Video, turn_at: dict[int, int]) -> Similarities | None:
    if not video.voice_pairs:
        return None
    table = np.reshape(video.voice_pairs, (-1, 3))
    numbers, where = np.unique(table[:, :2], return_inverse=True)
    positions = np.array([turn_at.get(number, -1) for number in numbers.tolist()])[where].reshape(-1, 2)
    known = (positions >= 0).all(axis=1)
    first, second = positions[known].T
    matrix = np.full((len(turn_at), len(turn_at)), np.nan, np.float32)
    matrix[first, second] = matrix[second, first] = table[known, 2]
    np.fill_diagonal(matrix, 1)
    return Similarities(matrix)

"""Cues in the files that `castlist fuse` reads: MediaEval's, and one more for what those have no column for."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ...records import (
    Caption,
    Cues,
    Embeddings,
    FaceTrack,
    InputError,
    Mention,
    Shot,
    Span,
    Turn,
    Word,
    name_key,
)
from ...records.files import CLOSED_FILE, replacing
from ...records.similarity import VoiceEmbeddings
from ..annotations.labels import token
from ..text import Place, read_lines

DETAILS = "details.jsonl"


class Details(msgspec.Struct):
    """One video's records in full, with their vectors."""

    video: str
    duration_s: float
    language: str | None
    models: dict[str, str]
    shots: tuple[Shot, ...]
    tracks: tuple[FaceTrack, ...]
    faces: Embeddings | None
    captions: tuple[Caption, ...]
    turns: tuple[Turn, ...]
    voices: VoiceEmbeddings | None
    words: tuple[Word, ...]
    mentions: tuple[Mention, ...]


def _times(span: Span) -> str:
    return f"{span.start:.3f} {span.end:.3f}"


def _box(track: FaceTrack) -> str:
    return " ".join(f"{side:.4f}" for side in astuple(track.box)) if track.box else ""


def _name(one: Caption | Mention) -> str:
    return f"{token(one.name)} {one.confidence:.3f}"


def _word(word: Word) -> str:
    return f"{word.span.start:.3f} {word.span.duration:.3f} {token(word.text)} {word.probability:.3f}"


def _segments(parts: Sequence[Any], label: Callable[[Any], str]) -> Iterator[str]:
    return (f"{_times(part.span)} na na {number} {label(part)}" for number, part in enumerate(parts))


_FILES: dict[str, Callable[[Cues], Iterable[str]]] = {
    "shots.shot": lambda cues: (f"{shot.number:06d} {_times(shot.span)} na na" for shot in cues.shots),
    "speaker.MESeg": lambda cues: _segments(cues.turns, lambda turn: f"{token(turn.voice)} na"),
    "face.MESeg": lambda cues: _segments(cues.tracks, lambda track: f"{token(track.face or 'na')} na"),
    "face.boxes": lambda cues: (f"{number} {_box(track)}" for number, track in enumerate(cues.tracks) if track.box),
    "speakingface.txt": lambda cues: (f"{p.turn} {p.track} {p.probability:.6f}" for p in cues.speaking_faces),
    "written.MESeg": lambda cues: _segments(cues.captions, _name),
    "spoken.MESeg": lambda cues: _segments(cues.mentions, _name),
    "spoken.stm": lambda cues: (
        f"1 {token(m.name)} {_times(m.span)} {m.before} {m.name} {m.after}" for m in cues.mentions
    ),
    "words.ctm": lambda cues: (f"1 {_word(word)}" for word in cues.words if word.text.strip()),
}
"""Each file's lines, after the video's id."""

_AS_WRITTEN: dict[str, Callable[[Any], object]] = {
    "shots": lambda shot: (_times(shot.span), shot.number),
    "turns": lambda turn: (_times(turn.span), turn.voice),
    "tracks": lambda track: (_times(track.span), track.face, _box(track)),
    "captions": lambda one: (_times(one.span), name_key(one.name), f"{one.confidence:.3f}"),
    "mentions": lambda one: (_times(one.span), name_key(one.name), f"{one.confidence:.3f}"),
    "words": _word,
}
"""What the files say of each kind of record."""


def write_cues(videos: Iterable[Cues], folder: Path) -> list[Path]:
    """Only its owner may read the file with the vectors, which are biometric data."""
    paths, ids = [folder / name for name in (*_FILES, DETAILS)], {}
    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(path)) for path in paths]
        drafts[-1].touch(CLOSED_FILE)
        *files, details = (stack.enter_context(draft.open("w", encoding="utf-8")) for draft in drafts)
        for cues in videos:
            if (other := ids.setdefault(id := token(cues.video), cues.video)) != cues.video:
                raise InputError(f"{other!r} and {cues.video!r} are one id here; export them apart, with --video")
            for file, lines in zip(files, _FILES.values(), strict=True):
                file.writelines(f"{id} {line}\n" for line in lines(cues))
            whole = {name: getattr(cues, name) for name in Details.__struct_fields__}
            print(msgspec.json.encode(whole, enc_hook=lambda array: array.tolist()).decode(), file=details)
    return paths


def read_details(path: Path) -> Iterator[Details]:
    for number, line in read_lines(path):
        try:
            details = msgspec.json.decode(
                line, type=Details, dec_hook=lambda _, rows: np.array(rows, np.float32, ndmin=1)
            )
        except msgspec.DecodeError as error:
            raise Place(path, number).error(f"{error}; mend the line, or remove the file") from error
        rows = [(details.faces.vectors, details.tracks, "faces")] if details.faces else []
        if voices := details.voices:
            rows += [(voices.vectors, details.turns, "voices"), (voices.seconds, details.turns, "voices' seconds")]
        for table, parts, name in rows:
            if len(table) != len(parts):
                raise Place(path, number).error(f"the {name} have {len(table)} rows, and need {len(parts)}")
        yield details


def with_details(cues: Cues, details: Details) -> Cues:
    """A record that the files still give as it was written gets its details back. One that was changed has none."""
    rows, restored = {}, {}
    for kind, written in _AS_WRITTEN.items():
        whole, places = getattr(details, kind), defaultdict(deque)
        for row, record in enumerate(whole):
            places[written(record)].append(row)
        rows[kind] = [own.popleft() if (own := places[written(one)]) else -1 for one in getattr(cues, kind)]
        restored[kind] = tuple(
            one if row < 0 else whole[row] for one, row in zip(getattr(cues, kind), rows[kind], strict=True)
        )
    voices, faces = _picked(details.voices, rows["turns"]), _picked(details.faces, rows["tracks"])
    return replace(
        cues,
        **restored,
        video=details.video,
        duration_s=max(cues.duration_s, details.duration_s),
        voices=cues.voices or voices,
        faces=faces,
        language=details.language,
        models={} if -1 in rows["words"] else details.models,
    )


def _picked(embeddings: Embeddings | None, rows: list[int]) -> Embeddings | None:
    """Row -1 gives NaN."""
    if not embeddings or max(rows, default=-1) < 0:
        return None
    vectors = embeddings.vectors[rows]
    vectors[np.array(rows) < 0] = np.nan
    more = {"seconds": embeddings.seconds[rows]} if isinstance(embeddings, VoiceEmbeddings) else {}
    return replace(embeddings, vectors=vectors, **more)

"""Transcribes the speech, and nothing else: Whisper invents words over music and silence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ...models.asr import Heard, Recogniser
from ...models.asr.languages import Choice
from ...records import Turn, Word
from ..decoding.sound import Sound
from ..speakers.vad import Speech
from .windows import Piece, Window, cut_pieces, needed_pieces, pack, place

# People say two to four words a second. Far fewer means that Whisper skipped a passage, which it then hears again.
MIN_WORDS_PER_S = 1.0
MIN_SKIPPED_S = 1.5


@dataclass(frozen=True, slots=True)
class Transcript:
    words: tuple[Word, ...]
    language: str | None
    """The language of most of the speech."""


def transcribe(
    sound: Sound,
    speech: Speech,
    turns: Sequence[Turn],
    recogniser: Recogniser,
    language: str | None = None,
    done: Callable[[float], None] = lambda _: None,
    *,
    only_needed: bool = False,
) -> Transcript:
    """`done` is told the share of the work that is finished."""
    pieces = cut_pieces(turns, speech)
    if only_needed:
        pieces = needed_pieces(pieces, turns, speech)
    languages: dict[Piece, str] = {}
    words: dict[Piece, list[Word]] = {}

    def voice_of(piece: Piece) -> str:
        return turns[piece.turn].voice

    def hear(
        windows: list[Window], language: str | Choice | None
    ) -> Iterator[tuple[Window, Heard, dict[Piece, list[Word]]]]:
        """A second hearing also reports, or a long one would pass for a hang."""
        sounds = (
            [np.concatenate([sound.samples(piece.span) for piece in passage]) for passage in _passages(window)]
            for window in windows
        )
        for number, (window, heard) in enumerate(zip(windows, recogniser.transcribe(sounds, language), strict=True)):
            found: dict[Piece, list[Word]] = {piece: [] for piece in window}
            for piece, word in (place(word, window) for word in heard.words):
                found[piece].append(replace(word, turn_start_s=turns[piece.turn].span.start))
            yield window, heard, found
            done(1.0 if isinstance(language, Choice) else (number + 1) / len(windows))

    # Voice by voice: at a change of voice Whisper often skips to the next, or gives up on the window.
    windows = pack(sorted(pieces, key=voice_of))
    strays: dict[tuple[str, str], dict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
    for window, heard, found in hear(windows, language):
        words |= found
        languages |= dict.fromkeys(window, heard.language)
        for position, code in heard.strays.items():
            passage = _passages(window)[position]
            strays[heard.language, code][voice_of(passage[0])] += passage
    for (surrounding, code), by_voice in strays.items():
        alone = [window for own in by_voice.values() for window in pack(own)]
        for window, heard, found in hear(alone, Choice(code, surrounding, is_rival_usual=True)):
            if heard.language == code:
                words |= found
                languages |= dict.fromkeys(window, code)
    passages = [passage for window in windows for passage in _passages(window)]
    skipped = [passage for passage in passages if _was_skipped(passage, words)] if len(passages) > 1 else []
    for code in dict.fromkeys(languages[passage[0]] for passage in skipped):
        alike = [passage for passage in reversed(skipped) if languages[passage[0]] == code]
        hearings = hear(pack([piece for passage in alike for piece in passage]), Choice(code))
        again = {piece: own for *_, found in hearings for piece, own in found.items()}
        for passage in alike:
            if sum(len(again[piece]) - len(words[piece]) for piece in passage) > 0:
                words |= {piece: again[piece] for piece in passage}
    seconds: dict[str, float] = defaultdict(float)
    for piece in pieces:
        seconds[languages[piece]] += sum(word.span.duration for word in words[piece])
    found = tuple(word for piece in pieces for word in words[piece])
    return Transcript(found, max(seconds, key=seconds.__getitem__) if found else None)


def _passages(window: Window) -> list[list[Piece]]:
    return [list(passage) for _, passage in groupby(window, lambda piece: piece.turn)]


def _was_skipped(passage: list[Piece], words: dict[Piece, list[Word]]) -> bool:
    return (
        sum(p.span.duration for p in passage if len(words[p]) < MIN_WORDS_PER_S * p.span.duration / 2) >= MIN_SKIPPED_S
    )

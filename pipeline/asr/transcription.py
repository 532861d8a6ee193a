"""Transcribes the speech, and nothing else: Whisper invents words over music and silence."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ...models.asr import Recogniser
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

    def voice_of(piece: Piece) -> str:
        return turns[piece.turn].voice

    def hear(
        windows: list[Window], language: str | None, done: Callable[[float], None] = lambda _: done(1.0)
    ) -> tuple[dict[Piece, list[Word]], dict[str, list[Piece]]]:
        """The words, and by language the pieces that were in a window of another.

        A second hearing also reports, or a long one would pass for a hang.
        """
        found, strays = defaultdict(list), defaultdict(list)
        parted = [[list(passage) for _, passage in groupby(window, voice_of)] for window in windows]
        sounds = ([np.concatenate([sound.samples(p.span) for p in passage]) for passage in each] for each in parted)
        for number, heard in enumerate(recogniser.transcribe(sounds, language)):
            languages.update(dict.fromkeys(windows[number], heard.language))
            for piece, word in (place(word, windows[number]) for word in heard.words):
                found[piece].append(replace(word, turn_start_s=turns[piece.turn].span.start))
            for position, code in heard.strays.items():
                strays[code] += parted[number][position]
            done((number + 1) / len(windows))
        return found, strays

    # Voice by voice: at a change of voice Whisper often skips to the next, or gives up on the window.
    windows = pack(sorted(pieces, key=voice_of))
    words, strays = hear(windows, language, done)
    for code, own in strays.items():
        again, _ = hear(pack(own), code)
        words.update({piece: again[piece] for piece in own})
    passages = [list(passage) for window in windows for _, passage in groupby(window, lambda piece: piece.turn)]
    skipped = [passage for passage in passages if _was_skipped(passage, words)] if len(passages) > 1 else []
    for code in dict.fromkeys(languages[passage[0]] for passage in skipped):
        alike = [passage for passage in reversed(skipped) if languages[passage[0]] == code]
        again, _ = hear(pack([piece for passage in alike for piece in passage]), code)
        for passage in alike:
            if sum(len(again[piece]) - len(words[piece]) for piece in passage) > 0:
                words.update({piece: again[piece] for piece in passage})
    seconds: dict[str, float] = defaultdict(float)
    for piece in pieces:
        seconds[languages[piece]] += sum(word.span.duration for word in words[piece])
    found = tuple(word for piece in pieces for word in words[piece])
    return Transcript(found, max(seconds, key=seconds.__getitem__) if found else None)


def _was_skipped(passage: list[Piece], words: dict[Piece, list[Word]]) -> bool:
    return (
        sum(p.span.duration for p in passage if len(words[p]) < MIN_WORDS_PER_S * p.span.duration / 2) >= MIN_SKIPPED_S
    )

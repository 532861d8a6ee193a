"""Transcribes the speech, and nothing else: Whisper invents words over music and silence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ...models.asr import Heard, Recogniser
from ...models.asr.languages import LanguageChoice
from ...records import Turn, Word
from ..decoding.sound import Sound
from ..speakers.vad import Speech
from .windows import Piece, Window, cut_pieces, needed_pieces, pack, passages_of, place, window_sound

# People say two to four words a second. Far fewer means that Whisper skipped a passage, which it then hears again.
MIN_WORDS_PER_S = 1.0
MIN_SKIPPED_S = 1.5
MIN_PROBABILITY = 0.12  # over a jingle or a bang Whisper writes "you" or "I", with less than this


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

    def apart(pieces: list[Piece]) -> list[Window]:
        """A window holds one voice, so that a song or another language cannot spoil it again."""
        return [window for _, own in groupby(pieces, voice_of) for window in pack(list(own))]

    def hear(
        windows: list[Window], language: str | LanguageChoice | None
    ) -> Iterator[tuple[Window, Heard, dict[Piece, list[Word]]]]:
        """A second hearing also reports, or a long one would pass for a hang."""
        sounds = (window_sound(window, sound) for window in windows)
        for number, (window, heard) in enumerate(zip(windows, recogniser.transcribe(sounds, language), strict=True)):
            found: dict[Piece, list[Word]] = {piece: [] for piece in window}
            for piece, word in (place(word, window) for word in heard.words):
                found[piece].append(replace(word, turn_start_s=turns[piece.turn].span.start))
            for passage in passages_of(window):
                if all(word.probability < MIN_PROBABILITY for piece in passage for word in found[piece]):
                    found |= {piece: [] for piece in passage}
            yield window, heard, found
            done(1.0 if isinstance(language, LanguageChoice) else (number + 1) / len(windows))

    # Voice by voice: at a change of voice Whisper often skips to the next, or gives up on the window.
    windows = pack(sorted(pieces, key=voice_of))
    strays: dict[LanguageChoice, list[Piece]] = defaultdict(list)
    for window, heard, found in hear(windows, language):
        words |= found
        languages |= dict.fromkeys(window, heard.language)
        for position, code in heard.strays.items():
            strays[LanguageChoice(code, heard.language, is_rival_usual=True)] += passages_of(window)[position]
    for choice, own in strays.items():
        for window, heard, found in hear(apart(own), choice):
            if heard.language == choice.language:
                words |= found
                languages |= dict.fromkeys(window, heard.language)
    passages = [passage for window in windows for passage in passages_of(window)]
    skipped = [passage for passage in passages if _was_skipped(passage, words)] if len(passages) > 1 else []
    for code in dict.fromkeys(languages[passage[0]] for passage in skipped):
        alike = [piece for passage in reversed(skipped) if languages[passage[0]] == code for piece in passage]
        for window, _, found in hear(apart(alike), LanguageChoice(code)):
            for passage in passages_of(window):
                if sum(len(found[piece]) - len(words[piece]) for piece in passage) > 0:
                    words |= {piece: found[piece] for piece in passage}
    seconds: dict[str, float] = defaultdict(float)
    for piece in pieces:
        seconds[languages[piece]] += sum(word.span.duration for word in words[piece])
    found = tuple(word for piece in pieces for word in words[piece])
    return Transcript(found, max(seconds, key=seconds.__getitem__) if found else None)


def _was_skipped(passage: list[Piece], words: dict[Piece, list[Word]]) -> bool:
    return (
        sum(p.span.duration for p in passage if len(words[p]) < MIN_WORDS_PER_S * p.span.duration / 2) >= MIN_SKIPPED_S
    )

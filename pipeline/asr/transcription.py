"""Transcribes the speech, and nothing else: Whisper invents words over music and silence."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...models.asr import Heard, Recogniser
from ...models.asr.languages import LanguageChoice
from ...records import Turn, Word
from ..decoding.sound import Sound
from ..speakers.vad import Speech
from .gaps import MIN_WORDS_PER_S, find_gaps
from .windows import Piece, Window, cut_pieces, needed_pieces, pack, passages_of, place, window_sound

MIN_SKIPPED_S = 1.5  # with far too few words; such a passage is heard again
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

    def placed(heard: Heard, window: Window) -> dict[Piece, list[Word]]:
        found: dict[Piece, list[Word]] = {piece: [] for piece in window}
        for piece, word in (place(word, window) for word in heard.words):
            found[piece].append(replace(word, turn_start_s=turns[piece.turn].span.start))
        for passage in passages_of(window):
            if all(word.probability < MIN_PROBABILITY for piece in passage for word in found[piece]):
                found |= {piece: [] for piece in passage}
        return found

    # Voice by voice: at a change of voice Whisper often skips to the next, or gives up on the window.
    windows = pack(sorted(pieces, key=voice_of))
    doubtful: dict[tuple[str, LanguageChoice], list[Piece]] = defaultdict(list)
    to_beat: dict[Piece, int] = {}  # how many words a second hearing must exceed
    for number, heard in enumerate(recogniser.transcribe((window_sound(w, sound) for w in windows), language)):
        words |= placed(heard, window := windows[number])
        languages |= dict.fromkeys(window, heard.language)
        # Where most was skipped, what was written may have been timed into another turn.
        is_lost = _skipped_s(window, words) > max(MIN_SKIPPED_S, sum(piece.span.duration for piece in window) / 2)
        for position, passage in enumerate(passages_of(window)):
            was_skipped = len(passage) < len(pieces) and (is_lost or _skipped_s(passage, words) >= MIN_SKIPPED_S)
            if position in heard.strays or was_skipped:
                to_beat |= {piece: 0 if is_lost else len(words[piece]) for piece in passage}
                choice = LanguageChoice(heard.language, heard.strays.get(position), is_rival_likely=True)
                doubtful[voice_of(passage[0]), choice][:0] = passage  # in another order, or it would fail alike
        done((number + 1) / len(windows))

    # A window now holds one voice, so that a song or another language cannot spoil it again.
    again = [(window, choice) for (_, choice), own in doubtful.items() for window in pack(own)]
    hearings = recogniser.transcribe_as((window_sound(window, sound), choice) for window, choice in again)
    wordless: set[Piece] = set()
    for (window, choice), heard in zip(again, hearings, strict=True):
        found = placed(heard, window)
        wordless.update(() if heard.words else window)
        for passage in passages_of(window):
            if heard.language != choice.language or sum(len(found[p]) - to_beat[p] for p in passage) > 0:
                words |= {piece: found[piece] for piece in passage}
                languages |= dict.fromkeys(passage, heard.language)
        done(1.0)  # or a long second hearing would pass for a hang

    gaps = list(find_gaps({piece: words[piece] for piece in pieces if piece not in wordless}, turns))
    alone = ((window_sound([gap.heard], sound), LanguageChoice(languages[gap.piece])) for gap in gaps)
    for gap, heard in zip(gaps, recogniser.transcribe_as(alone), strict=True):
        missed = gap.missed(placed(heard, [gap.heard])[gap.heard])
        words[gap.piece] = sorted([*words[gap.piece], *missed], key=lambda word: word.span.end)
        done(1.0)
    seconds: dict[str, float] = defaultdict(float)
    for piece in pieces:
        seconds[languages[piece]] += sum(word.span.duration for word in words[piece])
    found = tuple(word for piece in pieces for word in words[piece])
    return Transcript(found, max(seconds, key=seconds.__getitem__) if found else None)


def _skipped_s(pieces: list[Piece], words: dict[Piece, list[Word]]) -> float:
    return sum(p.span.duration for p in pieces if len(words[p]) < MIN_WORDS_PER_S * p.span.duration / 2)

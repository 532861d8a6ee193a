"""Speech for which Whisper wrote nothing. Heard alone, it has nothing to skip to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...records import Span, Turn, Word, name_key
from .windows import Piece

MIN_WORDS_PER_S = 1.0  # people say two to four
MIN_GAP_S = 2.5
# Whisper may stop at a turn's last full stop, and so drop the bare name that hands over.
MIN_LAST_GAP_S = 0.6
LEAD_WORDS = 3


@dataclass(frozen=True, slots=True)
class Gap:
    piece: Piece
    span: Span
    lead: Sequence[Word] = ()
    """The words before a gap that is too short to be heard alone."""

    @property
    def heard(self) -> Piece:
        return replace(self.piece, span=Span(self.lead[0].span.start if self.lead else self.span.start, self.span.end))

    def missed(self, words: list[Word]) -> list[Word]:
        """Those that belong in the gap. A few over a long time are invented, as are any after a misheard lead."""
        lead, rest = words[: len(self.lead)], words[len(self.lead) :]
        is_led = [name_key(word.text) for word in lead] == [name_key(word.text) for word in self.lead]
        if not is_led or len(rest) < MIN_WORDS_PER_S * self.span.duration:
            return []
        return [replace(w, span=Span(*(max(t, self.span.start) for t in (w.span.start, w.span.end)))) for w in rest]


def find_gaps(words: Mapping[Piece, list[Word]], turns: Sequence[Turn]) -> Iterator[Gap]:
    for piece, own in words.items():
        starts, ends = [piece.span.start, *(w.span.end for w in own)], [*(w.span.start for w in own), piece.span.end]
        yield from (Gap(piece, Span(a, b)) for a, b in zip(starts, ends, strict=True) if b - a >= MIN_GAP_S)
        last, turn_end_s = Span(starts[-1], ends[-1]), turns[piece.turn].span.end
        if own and last.start + MIN_LAST_GAP_S <= turn_end_s <= last.end + 1e-3 and last.duration < MIN_GAP_S:
            yield Gap(piece, last, own[-LEAD_WORDS:])

"""A result's words, as sentences that the page can seek to and quote."""

from collections.abc import Iterator, Sequence

from ..formats.exports.transcript import ends_sentence, words_by_turn
from ..records import Result, Span, SpeakerTurn, Word
from ..records.geometry import SpanIndex

# A line of the transcript is a sentence, but the shortest join the next, and some speech has no stops at all.
MIN_LINE_WORDS, MAX_LINE_WORDS = 4, 40


class Sentences:
    def __init__(self, result: Result) -> None:
        self._turns, self._index = result.turns, SpanIndex([turn.span for turn in result.turns])
        self._heard = {mention.span: (mention.heard or mention.name, mention.name) for mention in result.mentions}
        self.lines = [list(_lines(*pair)) for pair in zip(result.turns, words_by_turn(result), strict=True)]
        """For each turn, the start and the text of each line."""

    def sentence_naming(self, mention: Span) -> tuple[str, str] | None:
        """Who said the name that was heard at that time, and in what line; None unless a line holds it whole."""
        if forms := self._heard.get(mention):
            for turn in self._index.overlapping(mention):
                begun = [text for start, text in self.lines[turn] if start < mention.middle]
                if begun and any(form.casefold() in begun[-1].casefold() for form in forms):
                    return self._turns[turn].person, begun[-1]
        return None


def _lines(turn: SpeakerTurn, timed: Sequence[Word]) -> Iterator[tuple[float, str]]:
    """The timed words need not be exactly the turn's own, so a line is timed by its place among them."""
    words, first = turn.text.split(), 0
    starts = [word.span.start for word in timed]
    starts = starts or [turn.span.start + turn.span.duration * i / len(words) for i in range(len(words))]
    for end, word in enumerate(words, 1):
        if end == len(words) or end - first >= (MIN_LINE_WORDS if ends_sentence(word) else MAX_LINE_WORDS):
            start = max(turn.span.start, starts[first * len(starts) // len(words)])
            yield round(start, 2), " ".join(words[first:end])
            first = end

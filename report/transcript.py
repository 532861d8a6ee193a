"""A result's words, as sentences that the page can seek to and quote."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..records import Result, Span, SpeakerTurn
from ..records.geometry import SpanIndex
from ..records.speech import turns_of_words

_SENTENCE_END = re.compile(r"[.?!…。？！][\"”»]?$")
# A line of the transcript is a sentence, but a title's full stop is not an end, and some speech has no stops at all.
MIN_LINE_WORDS, MAX_LINE_WORDS = 4, 40


class Sentences:
    def __init__(self, result: Result) -> None:
        spans = [turn.span for turn in result.turns]
        self._turns, self._index = result.turns, SpanIndex(spans)
        self._heard = {mention.span: (mention.heard or mention.name, mention.name) for mention in result.mentions}
        starts: dict[int | None, list[float]] = defaultdict(list)
        for word, turn in zip(result.words, turns_of_words(result.words, spans), strict=True):
            starts[turn].append(word.span.start)
        self.lines = [list(_lines(turn, starts[position])) for position, turn in enumerate(result.turns)]
        """For each turn, the start and the text of each line."""

    def sentence_naming(self, mention: Span) -> tuple[str, str] | None:
        """Who said the name that was heard at that time, and in what line; None unless a line holds it whole."""
        if forms := self._heard.get(mention):
            for turn in self._index.overlapping(mention):
                begun = [text for start, text in self.lines[turn] if start < mention.middle]
                if begun and any(form.casefold() in begun[-1].casefold() for form in forms):
                    return self._turns[turn].person, begun[-1]
        return None


def _lines(turn: SpeakerTurn, word_starts: Sequence[float]) -> Iterator[tuple[float, str]]:
    """The timed words need not be exactly the turn's own, so a line is timed by its place among them."""
    words, first = turn.text.split(), 0
    starts = word_starts or [turn.span.start + turn.span.duration * i / len(words) for i in range(len(words))]
    for end, word in enumerate(words, 1):
        if end == len(words) or end - first >= (MIN_LINE_WORDS if _SENTENCE_END.search(word) else MAX_LINE_WORDS):
            start = max(turn.span.start, starts[first * len(starts) // len(words)])
            yield round(start, 2), " ".join(words[first:end])
            first = end

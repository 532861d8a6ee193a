"""Finds the stretches in which one person speaks."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...archive.folder import VideoFiles
from ...archive.index.facts import spelling_of
from ...archive.searching import unknown_name, videos_with
from ...formats.exports.catalogue import MAX_GAP_S
from ...formats.exports.transcript import ends_sentence, words_by_turn
from ...fusion.revision.name_edits import KeyedText
from ...records import InputError, Result, Span, Word
from ...records.geometry import SpanIndex

# Less than this is an interjection: no sound bite of one's own, and no end to another's.
MIN_BITE_S = 1.0
# Where a transcript has no full stops, so much is taken on each side of the words.
MAX_SENTENCE_S = 15.0
# Words are timed less exactly than turns, so a cut between words takes up to so much of the pause.
_WORD_MARGIN_S = 0.25
# So little of the shot before or after would only flash by, and turns begin and end with about as much silence.
_FLASH_S = 0.2


@dataclass(frozen=True, slots=True)
class SoundBite:
    name: str
    span: Span
    text: str


def sound_bites(
    out: Path, name: str, saying: str | None = None, videos: Collection[str] = ()
) -> Iterator[tuple[Result, list[SoundBite]]]:
    """Each video that has any. With `saying`, only the sentences that have those words in that order."""
    if saying is not None and not KeyedText(saying).keys:
        raise InputError("Give some words after --saying.")
    if not (found := videos_with(out, name)):
        raise InputError(f"In {out}, {unknown_name(out, name)}")
    for video in (video for video in found if not videos or video in videos):
        result = VideoFiles(out, video).result()
        if bites := list(bites_in(result, name, saying)):
            yield result, bites


def bites_in(result: Result, name: str, saying: str | None = None) -> Iterator[SoundBite]:
    names = {p.id: p.name for p in result.people if p.name and spelling_of(p.name) == spelling_of(name)}
    words_of, cuts = words_by_turn(result) if names else [], [shot.span.start for shot in result.shots]
    for run in _runs(result, names):
        turns = [result.turns[position] for position in run]
        span, spelt = Span(turns[0].span.start, max(turn.span.end for turn in turns)), names[turns[0].person]
        words = [w for i, t in zip(run, turns, strict=True) for w in words_of[i] or [Word(t.span, t.text)] if w.text]
        if saying:
            for place in _sentences_with(words, KeyedText(saying).keys):
                yield SoundBite(
                    spelt, _trimmed(_span_of(words, place, span), cuts), " ".join(words[i].text for i in place)
                )
        elif span.duration >= MIN_BITE_S:
            yield SoundBite(spelt, _trimmed(span, cuts), " ".join(word.text for word in words))


def _runs(result: Result, people: Collection[str]) -> list[list[int]]:
    """The positions of their turns, together where only a pause or an interjection comes between."""
    others = [turn.span for turn in result.turns if turn.person not in people]
    index, runs, reached_s = SpanIndex(others), [], 0.0
    for position, turn in ((i, turn) for i, turn in enumerate(result.turns) if turn.person in people):
        gap = Span(reached_s, max(reached_s, turn.span.start))
        if (
            not runs
            or gap.duration > MAX_GAP_S
            or sum(others[i].overlap(gap) for i in index.overlapping(gap)) >= MIN_BITE_S
        ):
            runs.append([])
        runs[-1].append(position)
        reached_s = max(reached_s, turn.span.end)
    return runs


def _sentences_with(words: Sequence[Word], wanted: tuple[str, ...]) -> list[range]:
    """Positions among the words. Sentences that follow each other are one stretch."""
    keyed = [(key, position) for position, word in enumerate(words) for key in KeyedText(word.text).keys]
    keys, places = tuple(key for key, _ in keyed), []
    for at in (at for at in range(len(keys)) if keys[at : at + len(wanted)] == wanted):
        first, last = keyed[at][1], keyed[at + len(wanted) - 1][1]
        earliest_s, latest_s = words[first].span.start - MAX_SENTENCE_S, words[last].span.end + MAX_SENTENCE_S
        while first and not ends_sentence(words[first - 1].text) and words[first - 1].span.start >= earliest_s:
            first -= 1
        while last + 1 < len(words) and not ends_sentence(words[last].text) and words[last + 1].span.end <= latest_s:
            last += 1
        places.append(range(places.pop().start if places and first <= places[-1].stop else first, last + 1))
    return places


def _span_of(words: Sequence[Word], place: range, run: Span) -> Span:
    """At the edges of a run, the turns' own times count."""
    start, end = run.start, run.end
    if place.start:
        own = words[place.start].span.start
        start = min(own, max(own - _WORD_MARGIN_S, words[place.start - 1].span.end))
    if place.stop < len(words):
        own = words[place.stop - 1].span.end
        end = max(own, min(own + _WORD_MARGIN_S, words[place.stop].span.start))
    return Span(start, max(start, end))


def _trimmed(span: Span, cuts: Sequence[float]) -> Span:
    """Less the flash frames at its edges."""
    inner = cuts[bisect_right(cuts, span.start) : bisect_left(cuts, span.end)]
    reach_s = min(_FLASH_S, span.duration / 4)
    start = max((cut for cut in inner if cut <= span.start + reach_s), default=span.start)
    return Span(start, min((cut for cut in inner if cut >= span.end - reach_s), default=span.end))

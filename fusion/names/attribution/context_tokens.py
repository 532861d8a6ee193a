"""Lays out the words around each mention for the attribution model, with names masked and changes of voice marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ....models.mentions.encoder import (
    MAX_PIECES,
    OTHER_VOICE,
    OWN_SENTENCE,
    OWN_VOICE,
    SAME_PERSON,
    THE_MENTION,
    Passage,
)
from ....models.mentions.subwords import FULL_NAME, GAP, LONE_NAME, START, TURN, Subwords
from ....models.mentions.timed_tokens import TimedTokens
from ....models.mentions.tokens import SENTENCE_ENDS, tokens_of
from ....records import Mention, Span, Word
from .coreference import Resolved
from .speaker_runs import SpeakerRuns

_BEFORE, _AFTER = 16, 18
"""The tokens that are read on each side of the name."""
_RUN_OPENING, _RUN_CLOSING, _NEXT_OPENING = 5, 10, 8
"""Those that are read at the edges of the speaker run: a greeting, the last question, and the start of the answer."""
_WORD_S = 0.3
"""The usual length of a word, from which times are guessed for words that come without any."""


class Context(NamedTuple):
    passage: Passage
    run: int
    """The speaker run in which the name is said."""


class _Token(NamedTuple):
    pieces: tuple[int, ...]
    run: int
    sentence: int
    person: str | None


def contexts_of(
    words: Sequence[Word], mentions: Sequence[Resolved], runs: SpeakerRuns, subwords: Subwords
) -> list[Context]:
    """One for each mention. Without `words`, each mention's own few words are read."""
    if (tokens := TimedTokens(words)).texts:
        return list(_contexts(tokens, mentions, runs, subwords))
    return [next(_contexts(TimedTokens(_words_of(one.mention)), [one], runs, subwords)) for one in mentions]


def _words_of(mention: Mention) -> list[Word]:
    words = [Word(mention.span, "Name")]
    for text in reversed(tokens_of(mention.before)):
        end = words[0].span.start - 0.001
        words.insert(0, Word(Span(end - _WORD_S * text[0].isalnum(), end), text))
    for text in tokens_of(mention.after):
        start = words[-1].span.end + 0.001
        words.append(Word(Span(start, start + _WORD_S * text[0].isalnum()), text))
    return words


def positions_of(mention: Mention, tokens: TimedTokens) -> range:
    """The mention's tokens, less the comma, elided article or possessive that shares a word with it."""
    start = min(bisect_left(tokens.starts_s, mention.span.start), len(tokens.texts) - 1)
    end = max(bisect_right(tokens.ends_s, mention.span.end, lo=start), start + 1)
    own = tokens_of(mention.heard or mention.name)
    inside = [i for i in range(start, end) if tokens.texts[i] in own]
    inside = inside or [i for i in range(start, end) if tokens.texts[i][0].isalpha()] or [start]
    return range(inside[0], inside[-1] + 1)


def _contexts(
    timed: TimedTokens, mentions: Sequence[Resolved], runs: SpeakerRuns, subwords: Subwords
) -> Iterator[Context]:
    pieces, run_of = subwords.of(timed.texts), runs.runs_of(timed)
    people: dict[int, str] = {}
    names = [positions_of(one.mention, timed) for one in mentions]
    for name in names:
        run_of[name.start : name.stop] = [run_of[(name.start + name.stop - 1) // 2]] * len(name)
        pieces[name.start : name.stop] = [()] * len(name)
    for name, one in zip(names, mentions, strict=True):
        pieces[name.start], people[name.start] = (FULL_NAME if one.form == "full" else LONE_NAME,), one.name
    run_of = list(accumulate(run_of, max))
    sentences = [0, *accumulate(text in SENTENCE_ENDS for text in timed.texts)]
    kept = [i for i, own in enumerate(pieces) if own]
    tokens = [_Token(pieces[i], run_of[i], sentences[i], people.get(i)) for i in kept]
    run_of = [token.run for token in tokens]
    for name in names:
        at = bisect_left(kept, name.start)
        opening, closing = bisect_left(run_of, run_of[at]), bisect_right(run_of, run_of[at])
        read = {
            *range(max(0, at - _BEFORE), min(at + _AFTER + 1, closing + _NEXT_OPENING, len(tokens))),
            *range(opening, min(opening + _RUN_OPENING, closing)),
            *range(max(closing - _RUN_CLOSING, opening), min(closing + _NEXT_OPENING, len(tokens))),
        }
        yield Context(_passage(tokens, sorted(read), at, runs), run_of[at])


def _passage(tokens: Sequence[_Token], read: list[int], at: int, runs: SpeakerRuns) -> Passage:
    mention, rows = tokens[at], []
    for last, i in zip([-1, *read], read, strict=False):
        token = tokens[i]
        mark = OWN_VOICE if runs.runs[token.run].voice == runs.runs[mention.run].voice else OTHER_VOICE
        if i > last + 1:
            rows.append((GAP, mark))
        if i and token.run != tokens[i - 1].run:
            rows.append((TURN, mark))
        if i == at:
            mark = THE_MENTION
        elif token.person == mention.person:
            mark = SAME_PERSON
        elif (token.run, token.sentence) == (mention.run, mention.sentence):
            mark = OWN_SENTENCE
        rows += [(piece, mark) for piece in token.pieces]
    middle = next(i for i, (_, mark) in enumerate(rows) if mark == THE_MENTION)
    first = max(0, min(middle - MAX_PIECES // 2, len(rows) - MAX_PIECES + 1))
    return np.array([(START, OTHER_VOICE), *rows[first : first + MAX_PIECES - 1]], np.int32)

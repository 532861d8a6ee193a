"""Lays out the words around each mention for the attribution model, with names masked and changes of voice marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ....models.mentions.attribution import EDGE_TOKENS, READ_TOKENS, SIDE_TOKENS
from ....models.mentions.lexicon import NAME, NOTHING, SAME_NAME, TURN, Lexicon
from ....models.mentions.timed_tokens import Transcript
from ....models.mentions.tokens import SENTENCE_ENDS, tokens_of
from ....records import Mention, Span, Word
from .speaker_runs import Floor

_WORD_S = 0.3
"""The usual length of a word, from which times are guessed for words that come without any."""


@dataclass(frozen=True, slots=True, eq=False)
class Passages:
    """A row for each mention."""

    rows: NDArray[np.int32]
    marks: NDArray[np.int32]
    spells: list[int]


def read_passages(
    words: Sequence[Word], mentions: Sequence[Mention], people: Sequence[int], floor: Floor, lexicon: Lexicon
) -> Passages:
    """`people` numbers the person of each mention. Without `words`, each mention's own few words are read."""
    if words:
        return _read(Transcript(words), mentions, people, floor, lexicon, whole=True)
    each = [_read(Transcript(_words_of(mention)), [mention], [0], floor, lexicon, whole=False) for mention in mentions]
    return Passages(
        np.concatenate([one.rows for one in each]),
        np.concatenate([one.marks for one in each]),
        [one.spells[0] for one in each],
    )


def _words_of(mention: Mention) -> list[Word]:
    words = [Word(mention.span, "Name")]
    for text in reversed(tokens_of(mention.before)):
        end = words[0].span.start - 0.001
        words.insert(0, Word(Span(end - _WORD_S * text[0].isalnum(), end), text))
    for text in tokens_of(mention.after):
        start = words[-1].span.end + 0.001
        words.append(Word(Span(start, start + _WORD_S * text[0].isalnum()), text))
    return words


def _tokens_of(mention: Mention, transcript: Transcript) -> range:
    """The mention's tokens, less the comma, elided article or possessive that shares a word with it."""
    start = min(bisect_left(transcript.starts_s, mention.span.start), len(transcript.texts) - 1)
    end = max(bisect_right(transcript.ends_s, mention.span.end, lo=start), start + 1)
    own = tokens_of(mention.heard or mention.name)
    inside = [i for i in range(start, end) if transcript.texts[i] in own]
    inside = inside or [i for i in range(start, end) if transcript.texts[i][0].isalpha()] or [start]
    return range(inside[0], inside[-1] + 1)


def _read(
    transcript: Transcript,
    mentions: Sequence[Mention],
    people: Sequence[int],
    floor: Floor,
    lexicon: Lexicon,
    whole: bool,
) -> Passages:
    texts = transcript.texts or ["."]
    spells = np.array(floor.spells_of(transcript) or [0])
    rows, person, kept = np.array(lexicon.rows(texts)), np.full(len(texts), -1), np.ones(len(texts), bool)
    names = [_tokens_of(mention, transcript) if transcript.texts else range(1) for mention in mentions]
    for name, number in zip(names, people, strict=True):
        spells[name.start : name.stop] = spells[(name.start + name.stop - 1) // 2]
        kept[name.start + 1 : name.stop] = False
        rows[name.start], person[name.start] = NAME, number
    starts = np.array([name.start for name in names])
    kept[starts] = True
    capitals = np.array([text[0].isupper() for text in texts]) & (rows != NAME)
    stops = np.array([text in SENTENCE_ENDS for text in texts])
    sentences = np.cumsum(stops) - stops
    columns = np.column_stack([rows, capitals, person, sentences, np.maximum.accumulate(spells)])[kept]

    changes = np.flatnonzero(np.diff(columns[:, 4])) + 1
    breaks = columns[changes - 1]
    breaks[:, :3] = TURN, 0, -1
    at = np.cumsum(kept)[starts] - 1
    at += np.searchsorted(changes, at, side="right")
    columns = np.vstack([np.insert(columns, changes, breaks, axis=0), [NOTHING, 0, -1, -1, -1]])
    rows, capitals, person, sentences, spells = columns.T

    positions = np.full((len(mentions), READ_TOKENS), -1)
    windows = [at[:, None] + np.arange(-SIDE_TOKENS, SIDE_TOKENS + 1)]
    if whole:
        opening, closing = (np.searchsorted(spells[:-1], spells[at], side=side) for side in ("left", "right"))
        windows += [edge[:, None] + np.arange(EDGE_TOKENS) for edge in (closing - EDGE_TOKENS, closing, opening)]
    positions[:, : sum(window.shape[1] for window in windows)] = np.hstack(windows)
    positions[(positions < 0) | (positions >= len(rows))] = -1
    same_spell = spells[positions] == spells[at, None]
    distance = 2 - same_spell - (same_spell & (sentences[positions] == sentences[at, None]))
    read = np.where(person[positions] == person[at, None], SAME_NAME, rows[positions])
    return Passages(read.astype(np.int32), (2 * distance + capitals[positions]).astype(np.int32), spells[at].tolist())

"""The name tagger's training set."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models.mentions.encoder import Passage
from ...models.mentions.subwords import Subwords
from ...models.mentions.tagger import FIRST, FURTHER, passage_of, word_features
from ...models.mentions.tokens import SENTENCE_ENDS, tokens_of
from ...records import Floats
from ..degrade import degrade_tokens
from .name_stock import name_stock
from .scripts import UNSURE, Script

_LENGTHS = (10, 14, 18, 24, 52)
"""In tokens. Most passages are short, since a name is told by the words next to it."""
_PLAIN_PASSAGES_KEPT = 0.08
"""Text without a name or a capital inside a sentence teaches little."""
_SUBSTITUTED = 0.6
_NAME_UNLISTED, _UNLISTED = 0.2, "Xq"
"""The names that are put in come from the same lists as the features, so some are made to look unlisted."""
_WITHOUT_COMMAS = 0.25
"""How many turns lose every comma, so that a name is found between a town and a channel."""
_MORE_CAPITALS, _CAPITALISED = 0.15, 0.3
"""In these passages, this share of the longer words get a capital, as German nouns and misheard words do."""


class TaggedPassage(NamedTuple):
    passage: Passage
    tags: NDArray[np.int32]
    """For each piece but the start."""
    features: Floats


def tagged_passages(scripts: Sequence[Script], subwords: Subwords, random: Random) -> Iterator[TaggedPassage]:
    for script in scripts:
        all_tokens, all_tags = varied(script, random)
        end = 0
        while (start := end) < len(all_tokens):
            end += random.choice(_LENGTHS)
            tokens, tags = all_tokens[start:end], all_tags[start:end]
            has_capital = any(word.istitle() and last not in SENTENCE_ENDS for last, word in pairwise(tokens))
            if not (any(tags) or has_capital or random.random() < _PLAIN_PASSAGES_KEPT):
                continue
            if random.random() < _MORE_CAPITALS:
                tokens = [t.title() if len(t) > 3 and random.random() < _CAPITALISED else t for t in tokens]
            tags[0] = UNSURE if tags[0] == FURTHER else tags[0]
            cut = subwords.of(tokens)
            rows = [
                (piece, UNSURE if position else tag)
                for pieces, tag in zip(cut, tags, strict=True)
                for position, piece in enumerate(pieces)
            ]
            pieces, labels = np.array(rows[: _LENGTHS[-1]], np.int32).T
            known = [
                _UNLISTED if tag > 0 and random.random() < _NAME_UNLISTED else token
                for token, tag in zip(tokens, tags, strict=True)
            ]
            features = word_features(known, cut)[: len(pieces)]
            yield TaggedPassage(passage_of(pieces.tolist()), labels.copy(), features)


def varied(script: Script, random: Random) -> tuple[list[str], list[int]]:
    """The script's tokens and tags, degraded, and with most names exchanged for others from anywhere."""
    tokens: list[str] = []
    tags: list[int] = []
    for line in script.lines:
        words: list[str] = []
        kinds: list[int] = []
        exchanged = False
        for i, (token, tag) in enumerate(zip(line.tokens, line.tags, strict=True)):
            if tag == FIRST and random.random() < _SUBSTITUTED and UNSURE not in line.tags[i : i + 3]:
                given, family = name_stock().person(script.language, random)
                full = line.tags[i + 1 : i + 2] == [FURTHER]
                opens = i == 0 or not line.tokens[i - 1][0].isupper()
                name = tokens_of(f"{given} {family}" if full else random.choice([given, family]) if opens else family)
                words += name
                kinds += [FIRST] + [FURTHER] * (len(name) - 1)
                exchanged = True
            elif not (exchanged := exchanged and tag == FURTHER):
                words.append(token)
                kinds.append(tag)
        lost = ("", ",") if random.random() < _WITHOUT_COMMAS else ("",)
        for token, tag in zip(degrade_tokens(words, random, random.choice([0, 0.5, 1])), kinds, strict=True):
            if token not in lost:
                tokens.append(token)
                tags.append(tag)
    return tokens, tags

"""Trains the name tagger."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch.nn import functional

from ...models.mentions import NameTagger
from ...models.mentions.lexicon import FREQUENT_WORDS, UNKNOWN, Lexicon
from ...models.mentions.tagger import AFFIX_BUCKETS, FIRST, FURTHER, MARGIN, OUTSIDE, SHAPES, STEPS, encode, tag_scores
from ...models.mentions.tokens import SENTENCE_ENDS, tokens_of
from ..degrade import degrade_tokens
from .descent import as_arrays, descend, initial_weights
from .name_stock import name_stock
from .scripts import UNSURE, Script

_WIDTH = 48
_AFFIX_WIDTH = 16
_PIECE_TOKENS = 12
_PLAIN_PIECES_KEPT = 0.08
"""Text without a name or a capital inside a sentence teaches little."""
_SUBSTITUTED = 0.6
_WITHOUT_COMMAS = 0.25
"""How many turns lose every comma, so that a name is found between a town and a channel."""
_WORD_FORGOTTEN = 0.25
"""How often a rare word is hidden from the lexicon, as an unseen name or town is."""


def train_tagger(scripts: Sequence[Script], lexicon: Lexicon, random: Random) -> NameTagger:
    pieces, labels = (torch.from_numpy(array) for array in _pieces(scripts, lexicon, random))
    table = torch.from_numpy(lexicon.table)
    weights = initial_weights(
        {"input": (table.shape[1] + _AFFIX_WIDTH, _WIDTH), "output": (_WIDTH, 3)}
        | {f"mix{layer}": (3 * _WIDTH, _WIDTH) for layer in range(len(STEPS))},
        {"words": (FREQUENT_WORDS, _WIDTH), "shapes": (SHAPES, _WIDTH), "affixes": (AFFIX_BUCKETS, _AFFIX_WIDTH)},
    )

    def loss(batch: torch.Tensor) -> torch.Tensor:
        tokens = pieces[batch].long()
        rare = (tokens[..., 0] >= FREQUENT_WORDS // 2) & (torch.rand(tokens.shape[:2]) < _WORD_FORGOTTEN)
        tokens[..., 0][rare] = UNKNOWN
        scores = tag_scores(torch, weights, table, tokens)
        return functional.cross_entropy(scores.reshape(-1, 3), labels[batch].reshape(-1), ignore_index=UNSURE)

    descend(weights, loss, torch.arange(len(pieces)), epochs=4, batch=128, rate=8e-3, decay=0.1)
    return NameTagger(lexicon, as_arrays(weights))


def _pieces(scripts: Sequence[Script], lexicon: Lexicon, random: Random) -> tuple[np.ndarray, np.ndarray]:
    pieces, labels = [], []
    for script in scripts:
        tokens, tags = varied(script, random)
        padding = ["."] * (MARGIN + -len(tokens) % _PIECE_TOKENS)
        tokens, tags = ["."] * MARGIN + tokens + padding, [OUTSIDE] * MARGIN + tags + [OUTSIDE] * len(padding)
        encoded = encode(tokens, lexicon).astype(np.int32)
        for start in range(MARGIN, len(tokens) - MARGIN, _PIECE_TOKENS):
            inside = range(start, start + _PIECE_TOKENS)
            telling = any(
                tags[i] or (tokens[i][1:].islower() and tokens[i][0].isupper() and tokens[i - 1] not in SENTENCE_ENDS)
                for i in inside
            )
            if telling or random.random() < _PLAIN_PIECES_KEPT:
                pieces.append(encoded[start - MARGIN : inside.stop + MARGIN])
                labels.append(tags[start : inside.stop])
    return np.array(pieces), np.array(labels)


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

"""Builds the lexicon: which words it has, and what a multilingual encoder makes of each."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import torch

from ...models.mentions.lexicon import FLAGS, MEANING_SIZE, SPECIALS, VECTOR_SCALE, Lexicon
from ...models.mentions.tagger import OUTSIDE
from ...records import Floats
from .name_stock import name_stock
from .scripts import Script
from .teacher import common_words

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FOREIGN_WORDS = 12_000
"""The encoder's most frequent lower-case words, in any language of Latin script."""
_MIN_PROGRAMMES = 2
_BATCH = 256


def build_lexicon(
    transcripts: Sequence[Script], bulletins: Sequence[Script], meanings: Callable[[list[str]], Floats]
) -> Lexicon:
    """No person name of the transcripts gets in: only the name stock's given names, which have a flag alone."""
    spread: Counter[str] = Counter()
    in_names: Counter[str] = Counter()
    for script in transcripts:
        tagged = {(t.lower(), tag) for line in script.lines for t, tag in zip(line.tokens, line.tags, strict=True)}
        spread.update(word for word, tag in tagged if tag == OUTSIDE)
        in_names.update(word for word, tag in tagged if tag != OUTSIDE)
    frequency: Counter[str] = Counter()
    for scripts in (bulletins, *([s for s in transcripts if s.language == code] for code in ("en", "fr"))):
        counts = Counter(
            token.lower()
            for script in scripts
            for line in script.lines
            for token, tag in zip(line.tokens, line.tags, strict=True)
            if tag == OUTSIDE
        )
        total = counts.total()
        frequency.update({word: 10**8 * count // total for word, count in counts.items()})
    common = common_words([line.tokens for script in (*transcripts, *bulletins) for line in script.lines])
    foreign = set(_foreign_words())
    places = {place.lower() for place in name_stock().places if " " not in place}
    given = {name.lower() for names in name_stock().given.values() for name in names}
    seen = [
        word
        for word in sorted(frequency, key=lambda word: (-frequency[word], word))
        if spread[word] >= max(_MIN_PROGRAMMES, in_names[word]) or word in common
    ]
    proper = {word for word in seen if word[0].isalpha()} - common | places
    meaningful = list(dict.fromkeys([*seen, *sorted(foreign | places)]))
    words = list(dict.fromkeys([*SPECIALS, *meaningful, *sorted(given)]))
    table = np.zeros((len(words), MEANING_SIZE + len(FLAGS)), np.float32)
    table[len(SPECIALS) : len(SPECIALS) + len(meaningful), :MEANING_SIZE] = _reduced(meanings(meaningful))
    table[:, MEANING_SIZE:] = [[2 * (word in kind) for kind in (common, foreign, proper, given)] for word in words]
    return Lexicon(words, np.clip(np.rint(table * VECTOR_SCALE), -127, 127).astype(np.int8))


def _foreign_words() -> list[str]:
    from transformers import AutoTokenizer

    pieces = AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    words = [piece[1:] for piece in sorted(pieces, key=pieces.__getitem__) if re.fullmatch("▁[a-zß-ÿ]{2,}", piece)]
    return words[:_FOREIGN_WORDS]


def encode_words(words: list[str]) -> Floats:
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16).eval()
    order = np.argsort([len(pieces) for pieces in tokenizer(words)["input_ids"]], kind="stable")
    vectors = np.zeros((len(words), encoder.config.hidden_size), np.float32)
    for first in range(0, len(words), _BATCH):
        batch = order[first : first + _BATCH]
        encoded = tokenizer([words[i] for i in batch], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = encoder(**encoded).last_hidden_state.float()
        vectors[batch] = (states * encoded["attention_mask"][..., None]).sum(dim=1).numpy()
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _reduced(vectors: Floats) -> Floats:
    """The principal components, each of unit variance."""
    centred = vectors - vectors.mean(axis=0)
    components = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -MEANING_SIZE:]
    return components / components.std(axis=0)

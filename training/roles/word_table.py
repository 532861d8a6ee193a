"""Builds the shipped word table: `python -m castlist.training.roles.word_table DATA_DIR`.

Each word passes alone through a multilingual sentence encoder, which puts translations close together. The main
components of the result are kept, so the encoder itself is never needed again.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...models.roles.words import SHIPPED_TABLE, save_table, split_words
from ...records import Floats
from ..sources import teacher
from ..transcripts import Episode, read_episodes

ENCODER, REVISION = teacher("word-encoder")
CREDIT = f"Derived from {ENCODER} (Reimers and Gurevych), Apache-2.0"

DIMENSIONS = 64
MIN_COUNT = {"en": 2, "fr": 1}
"""There is far less French than English to draw words from."""
MIN_LOWER_CASE_SHARE = 0.1
"""A word that is capitalised inside a sentence more often than this allows is taken for a proper name."""
ENCODER_WORDS = 10_000
"""So many of the encoder's own commonest words are added, for languages that the transcripts lack."""


def count_words(episodes: Sequence[Episode]) -> tuple[Counter[str], set[str]]:
    """The common words with their counts, and the proper names."""
    lower: dict[str, Counter[str]] = {language: Counter() for language in MIN_COUNT}
    capitalised: Counter[str] = Counter()
    for episode in episodes:
        for turn in episode.turns:
            words = split_words(turn.text)
            lower[episode.language].update(word for word in words if word.lower() == word and not word.isdigit())
            capitalised.update(
                word.lower()
                for before, word in pairwise(words)
                if word[0].isupper() and len(word) > 1 and before not in ".?!"
            )
    counts: Counter[str] = Counter({"i": 0})
    for language, seen in lower.items():
        counts.update({word: count for word, count in seen.items() if count >= MIN_COUNT[language]})
    names = {word for word, count in capitalised.items() if counts[word] < MIN_LOWER_CASE_SHARE * count}
    return Counter({word: count for word, count in counts.items() if word not in names}), names


def encoder_words(tokenizer: Any) -> list[str]:
    """The pieces that start a word in lower-case Latin letters. The tokenizer numbers pieces by frequency."""
    pieces = sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1])
    words = (piece[1:] for piece, _ in pieces if piece.startswith("▁"))
    return [word for word in words if word.isalpha() and word.islower() and max(word) < "ɐ"][:ENCODER_WORDS]


@torch.no_grad()
def encode(words: list[str], tokenizer: Any, encoder: Any) -> Floats:
    pieces = tokenizer(words)["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(words), encoder.config.hidden_size), np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for rows in np.array_split(alike, 1 + len(alike) // 256):
            with torch.autocast("cpu", torch.bfloat16):
                states = encoder(torch.tensor([pieces[row] for row in rows])).last_hidden_state
            vectors[rows] = states.float().mean(dim=1).numpy()
    return vectors


def reduced(vectors: Floats, counts: Floats) -> Floats:
    """The main components, whitened by half. Common words weigh more, since they carry a speaker's manner."""
    weights = np.sqrt(counts + 1) / np.sqrt(counts + 1).sum()
    centred = vectors - weights @ vectors
    variances, axes = np.linalg.eigh((centred.T * weights) @ centred)
    return centred @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25


def main() -> None:
    from transformers import AutoModel, AutoTokenizer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds roles/")
    parser.add_argument("--output", type=Path, default=SHIPPED_TABLE)
    arguments = parser.parse_args()
    counts, names = count_words(read_episodes(arguments.data / "roles"))
    tokenizer = AutoTokenizer.from_pretrained(ENCODER, revision=REVISION)
    words = sorted((set(counts) | set(encoder_words(tokenizer))) - names)
    vectors = encode(words, tokenizer, AutoModel.from_pretrained(ENCODER, revision=REVISION).eval())
    save_table(arguments.output, words, reduced(vectors, np.array([counts[w] for w in words], np.float32)), CREDIT)
    print(f"{len(words)} words written to {arguments.output}")


if __name__ == "__main__":
    main()

"""Marks the person names in the transcripts.

A tagger reads each distinct run of capitalised words once, in its context, which is a tenth of the text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import torch

from ...models.mentions.tagger import FIRST, FURTHER, NameTagger
from ...models.mentions.tokens import SENTENCE_ENDS
from ...models.runtime.device import cpu_has_bfloat16
from ...records.names.affixes import ARTICLES, PARTICLES
from ..sources import teacher

_CONTEXT_TOKENS = 3
_BATCH = 64
_LINKS = PARTICLES - ARTICLES

Run = tuple[str, ...]


def common_words(texts: Sequence[list[str]]) -> set[str]:
    """The words that are mostly written in lower case inside a sentence."""
    lower: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    for tokens in texts:
        for previous, token in zip([".", *tokens], tokens, strict=False):
            if token.islower():
                lower[token] += 1
            elif previous not in SENTENCE_ENDS:
                capital[token.lower()] += 1
    return {word for word, count in lower.items() if count > capital[word]} | {"i"}


def capitalised_runs(tokens: list[str], common: set[str]) -> Iterator[tuple[int, int]]:
    """Start and end of each run of capitalised words, less a common word that merely opens the sentence."""
    start = 0
    while start < len(tokens):
        opens = start == 0 or tokens[start - 1] in SENTENCE_ENDS or tokens[start] == "I"
        end = start
        while end < len(tokens) and (tokens[end][0].isupper() or _links(tokens, start, end)):
            end += 1
        if end > start:
            ordinary = opens and tokens[start].lower() in common
            end -= end > start + 1 and tokens[end - 1] == "I"
            if end > start + ordinary:
                yield start + (ordinary and end - start != 2), end
        start = max(end, start + 1)


def _links(tokens: list[str], start: int, position: int) -> bool:
    following = next((token for token in tokens[position : position + 3] if token not in _LINKS), ".")
    return position > start and tokens[position] in _LINKS and following[0].isupper()


Sample = tuple[list[str], range]
"""A run with the words around it, and its place among them."""


def judge_runs(texts: Sequence[list[str]], common: set[str], tagger: NameTagger | None) -> dict[Run, list[float]]:
    """For each distinct run, the probability that each of its words is part of a person's name.

    Without a trained `tagger`, the large one is asked.
    """
    samples: dict[Run, Sample] = {}
    for tokens in texts:
        for start, end in capitalised_runs(tokens, common):
            left = max(0, start - _CONTEXT_TOKENS)
            sample = tokens[left : end + _CONTEXT_TOKENS], range(start - left, end - left)
            samples.setdefault(tuple(tokens[start:end]), sample)
    runs = sorted(samples, key=lambda run: len(" ".join(samples[run][0])))
    groups = [[samples[run] for run in runs[first : first + _BATCH]] for first in range(0, len(runs), _BATCH)]
    return dict(zip(runs, _ask_own(groups, tagger) if tagger else _ask_large(groups), strict=True))


def _ask_own(groups: Sequence[Sequence[Sample]], tagger: NameTagger) -> Iterator[list[float]]:
    for group in groups:
        tokens: list[str] = []
        places = []
        for words, run in group:
            places.append([len(tokens) + i for i in run])
            tokens += [*words, "."]
        chances = tagger.chances(tokens, chain.from_iterable(places))[:, [FIRST, FURTHER]].sum(1)
        yield from (chances[own].tolist() for own in places)


def _ask_large(groups: Sequence[Sequence[Sample]]) -> Iterator[list[float]]:
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    repository, revision = teacher("names")
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    dtype = torch.bfloat16 if cpu_has_bfloat16() else torch.float32
    tagger = AutoModelForTokenClassification.from_pretrained(repository, revision=revision, dtype=dtype).eval()
    person = [index for index, label in tagger.config.id2label.items() if label.endswith("PER")]
    for group in groups:
        encoded = tokenizer([words for words, _ in group], is_split_into_words=True, padding=True, return_tensors="pt")
        with torch.inference_mode():
            chances = tagger(**encoded).logits.float().softmax(-1)[..., person].sum(-1)
        for row, (_, run) in enumerate(group):
            yield [float(chances[row, encoded.word_ids(row).index(i)]) for i in run]

"""Finds the person names in a transcript."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ...records import Floats, Mention, Word, name_key
from ...records.names.affixes import PARTICLES
from .. import WEIGHTS
from ..ocr.caption_model import caption_model
from ..weights_file import WeightsFile
from .encoder import WIDTH, Encoder, Passage, batches, padded
from .subwords import START, UNKNOWN
from .timed_tokens import TimedTokens
from .tokens import SENTENCE_ENDS, joined
from .word_lists import word_kinds

OUTSIDE, FIRST, FURTHER = range(3)
"""A token is no part of a name, starts one, or continues one. Its first piece tells which."""
_CORE_PIECES, _MARGIN_PIECES = 36, 6
"""Tagged at once, and read on each side of those."""
_NEW_NAME_ODDS = 0.1
"""To cut a name in two costs far more than to miss a rare break between two names with no comma."""
_KNOWN_PART_ODDS = 30.0
"""For a word that is part of a full name elsewhere in the transcript."""
_NEAR_TOKENS = 10
WORD_FEATURES = ("given name", "ordinary word", "capital", "rare word")
_HIDDEN = 64
_FILE, _HEADINGS = "name_tagger.safetensors", {"words": WORD_FEATURES}


@dataclass(frozen=True, slots=True)
class TaggedName:
    start: int
    end: int
    probability: float


def _candidates(tokens: Sequence[str]) -> Iterator[int]:
    """A name has a capital that its place does not explain, unless the recogniser wrote plain words for a while."""
    ordinary = {token.capitalize() for token in set(tokens) if word_kinds().get(token) == "ordinary"}
    capitals = [token[0].isupper() and token != "I" for token in tokens]
    for i, token in enumerate(tokens):
        if capitals[i]:
            if token not in ordinary or any(capitals[i + 1 : i + 2]) or (i and tokens[i - 1] not in SENTENCE_ENDS):
                yield i
        elif token[0].islower():
            near = "".join(tokens[max(0, i - _NEAR_TOKENS) : i + _NEAR_TOKENS])
            if (token in PARTICLES and any(capitals[i + 1 : i + 3])) or (near.islower() and "," not in near):
                yield i


def _cores(pieces: Sequence[int]) -> list[list[int]]:
    """The positions in groups that are tagged at once."""
    cores: list[list[int]] = []
    for piece in pieces:
        if cores and piece - cores[-1][-1] <= 2 * _MARGIN_PIECES and piece - cores[-1][0] < _CORE_PIECES:
            cores[-1].append(piece)
        else:
            cores.append([piece])
    return cores


def _spans(tokens: Sequence[str], inside: Floats, further: NDArray[np.bool_]) -> list[tuple[int, int]]:
    spans: list[list[int]] = []
    for position in np.flatnonzero(inside > 0.5).tolist():
        if spans and spans[-1][1] == position and (further[position] or tokens[position - 1] in PARTICLES):
            spans[-1][1] += 1
        else:
            spans.append([position, position + 1])
    trimmed = ((start, end - (tokens[end - 1] in PARTICLES)) for start, end in spans)
    return [(start, end) for start, end in trimmed if start < end]


def passage_of(pieces: Sequence[int]) -> Passage:
    return np.array([(piece, 0) for piece in (START, *pieces)], np.int32)


def word_features(tokens: Sequence[str], cut: Sequence[Sequence[int]]) -> Floats:
    """For each piece, the `WORD_FEATURES` of the token before its own, of its own, and of the next."""
    kinds = [word_kinds().get(name_key(token)) for token in tokens]
    rows = [
        (kind in ("women", "men"), kind == "ordinary", token[0].isupper(), len(pieces) > 1)
        for token, kind, pieces in zip(tokens, kinds, cut, strict=True)
    ]
    own = np.pad(np.array(rows, np.float32), ((1, 1), (0, 0)))
    return np.hstack([own[:-2], own[1:-1], own[2:]]).repeat([len(pieces) for pieces in cut], axis=0)


class TagHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.states, self.words = nn.Linear(WIDTH, _HIDDEN), nn.Linear(3 * len(WORD_FEATURES), _HIDDEN)
        self.tags = nn.Linear(_HIDDEN, 3)

    def forward(self, states: Tensor, features: Tensor) -> Tensor:
        return self.tags((self.states(states) + self.words(features)).relu())


class NameTagger(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.head = encoder, TagHead()

    @staticmethod
    def load(folder: Path = WEIGHTS) -> "NameTagger":
        tagger = NameTagger(Encoder.load(folder))
        WeightsFile.load(folder / _FILE, _HEADINGS).fill(tagger.head)
        return tagger

    def save(self, folder: Path) -> None:
        WeightsFile(WeightsFile.arrays_of(self.head), _HEADINGS).save(folder / _FILE)

    def states(self, passages: Sequence[Passage]) -> Tensor:
        """For each piece but the start."""
        return self.encoder(padded(passages))[:, 1:]

    def find(self, tokens: Sequence[str]) -> list[TaggedName]:
        if not tokens:
            return []
        chances = self.chances(tokens, _candidates(tokens))
        inside = chances[:, FIRST] + chances[:, FURTHER]
        further = chances[:, FURTHER] > _NEW_NAME_ODDS * chances[:, FIRST]
        known = {token for i, j in _spans(tokens, inside, further) if j > i + 1 for token in tokens[i:j]}
        odds = np.where([token in known and token[0].isupper() for token in tokens], _KNOWN_PART_ODDS, 1)
        lifted = (odds * inside / (odds * inside + 1 - inside)).astype(np.float32)
        spans = _spans(tokens, lifted, further)
        return [TaggedName(i, j, float(inside[i:j].min() if j > i + 1 else lifted[i])) for i, j in spans]

    @torch.inference_mode()
    def chances(self, tokens: Sequence[str], asked: Iterable[int]) -> Floats:
        """For each token the probability of each tag. Only the words near those `asked` are read: the rest get 0."""
        cut = self.encoder.subwords.of(tokens)
        pieces, starts = list(chain.from_iterable(cut)), [0, *accumulate(map(len, cut))]
        token_at = {starts[i]: i for i in asked if UNKNOWN not in cut[i]}
        features, cores = torch.from_numpy(word_features(tokens, cut)), _cores(list(token_at))
        lefts = [max(0, core[0] - _MARGIN_PIECES) for core in cores]
        rights = [starts[token_at[core[-1]] + 1] + _MARGIN_PIECES for core in cores]
        passages = [passage_of(pieces[left:right]) for left, right in zip(lefts, rights, strict=True)]
        chances = np.zeros((len(tokens), 3), np.float32)
        for batch in batches(passages):
            for i, states in zip(batch, self.states([passages[i] for i in batch]), strict=True):
                scores = self.head(states[[piece - lefts[i] for piece in cores[i]]], features[cores[i]])
                chances[[token_at[piece] for piece in cores[i]]] = scores.softmax(-1).numpy()
        return chances


name_tagger = cache(NameTagger.load)
"""The shipped one."""


def find_mentions(words: Sequence[Word], tagger: NameTagger) -> tuple[Mention, ...]:
    """Every name as the recogniser spelt it, full or not, without titles."""
    tokens = TimedTokens(words)
    mentions = (
        tokens.mention(name.start, name.end, _confidence(tokens.texts[name.start : name.end], name.probability))
        for name in tagger.find(tokens.texts)
    )
    return tuple(mention for mention in mentions if mention)


def _confidence(tokens: Sequence[str], tagged: float) -> float:
    """The tagger goes by a name's place in the sentence, where an exclamation or a shop can stand too.

    The caption model knows far more words, so its probability that a full name is one multiplies the odds.
    """
    if len(tokens) < 2:
        return tagged
    weight = tagged * caption_model().sense(joined(tokens).title()).name
    return weight / (weight + 1 - tagged)

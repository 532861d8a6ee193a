"""Fine-tunes the encoder for the tagger and the reader at once, then fits the pair networks."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...fusion.names.attribution.pair_features import PairTable
from ...models.mentions.attribution import AttributionModel, PairNetwork
from ...models.mentions.encoder import batches, padded
from ...models.mentions.reader import MentionReader
from ...models.mentions.tagger import NameTagger, TagHead
from ...models.runtime.device import cpu_has_bfloat16
from ...records import Floats
from ...records.names.comparison import SAME_PERSON, name_likeness
from .attributing import LabelledReading, Programme
from .scripts import UNSURE
from .tagging import TaggedPassage

_FRESH_RATE = 5
"""How much faster the weights that are not pretrained learn."""
_WARM_UP = 0.06
_SMOOTHING = 0.01
"""The publishers' labels have slips, and so have ours."""
_REPORTS = 20
_HEAD_STEPS, _HEAD_BATCH, _HEAD_RATE, _HEAD_DROPOUT = 4000, 1024, 4e-3, 0.4
_PAIR_STEPS, _PAIR_RATE, _PAIR_DECAY = 400, 1e-2, 5e-4
_WRONG_NAME_COST = 2.5
"""Against a missing name's. It is more than 1 because a wrong name does more harm, and because whoever is named in the
transcripts tends to be heard, as is seldom so in local news, adverts and meetings."""


def fine_tune(
    tagger: NameTagger,
    reader: MentionReader,
    tagged: Sequence[TaggedPassage],
    readings: Sequence[LabelledReading],
    rate: float,
    random: Random,
) -> None:
    """One pass over both sets, for all the weights that are not frozen."""
    steps = [
        partial(_tagging_loss, tagger, [tagged[i] for i in batch]) for batch in batches([one.passage for one in tagged])
    ] + [
        partial(_reading_loss, reader, [readings[i] for i in batch])
        for batch in batches([one.reading.passage for one in readings])
    ]
    random.shuffle(steps)
    encoder = reader.encoder
    fresh = [*tagger.head.parameters(), *reader.head.parameters(), encoder.marks.weight, encoder.specials.weight]
    parts = torch.nn.ModuleList([encoder.layers, reader.layers, encoder.projection, encoder.norm])
    pretrained = list(parts.parameters())
    groups = [{"params": pretrained, "lr": rate}, {"params": fresh, "lr": rate * _FRESH_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), (1 - step / len(steps)) / (1 - _WARM_UP))
    )
    losses = []
    for number, step in enumerate(steps, 1):
        with torch.autocast("cpu", torch.bfloat16, cpu_has_bfloat16()):
            loss = step()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(pretrained, 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if number % (len(steps) // _REPORTS + 1) == 0:
            print(f"Step {number} of {len(steps)}: loss {fmean(losses[-50:]):.3f}", flush=True)


def _tagging_loss(tagger: NameTagger, batch: Sequence[TaggedPassage]) -> Tensor:
    states, features, tags = _tagged_states(tagger, batch)
    return functional.cross_entropy(tagger.head(states, features).float(), tags)


def _tagged_states(tagger: NameTagger, batch: Sequence[TaggedPassage]) -> tuple[Tensor, Tensor, Tensor]:
    """The state, features and tag of each piece that has a tag."""
    passages, tags, features = zip(*batch, strict=True)
    known = padded(tags, UNSURE) != UNSURE
    return tagger.states(passages)[known].float(), padded(features)[known].float(), padded(tags)[known]


def refit_tag_head(tagger: NameTagger, tagged: Sequence[TaggedPassage]) -> None:
    """A new head, on names that the encoder never saw. It learns when to trust the word lists over the encoder."""
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, cpu_has_bfloat16()):
        parts = [
            _tagged_states(tagger, [tagged[i] for i in batch]) for batch in batches([one.passage for one in tagged])
        ]
    states, features, tags = map(torch.cat, zip(*parts, strict=True))
    tagger.head = head = TagHead()

    def loss() -> Tensor:
        rows = torch.randint(len(tags), (_HEAD_BATCH,))
        return functional.cross_entropy(
            head(functional.dropout(states[rows], _HEAD_DROPOUT), features[rows]), tags[rows]
        )

    _descend(head, loss, _HEAD_STEPS, _HEAD_RATE, 0.0)


def _reading_loss(reader: MentionReader, batch: Sequence[LabelledReading]) -> Tensor:
    readings, right, weights = zip(*batch, strict=True)
    chances = reader(readings).softmax(-1)
    hit = (chances * torch.from_numpy(np.stack(right))).sum(-1)
    return -((hit + _SMOOTHING / chances.shape[1]).log() * torch.tensor(weights)).mean()


def fit_pairs(model: AttributionModel, programmes: Sequence[Programme], slots: Sequence[Floats]) -> None:
    """`slots` are the reader's probabilities for programmes that it never saw, so it is trusted no more than is due."""
    tables = [(PairTable(one.table, own), one) for one, own in zip(programmes, slots, strict=True)]
    tables = [(table, one) for table, one in tables if table.pairs]
    truths = [(name, one.voice_names[voice], one.weight) for table, one in tables for name, voice in table.pairs]
    right = torch.tensor([float(name_likeness(name, speaker or "") >= SAME_PERSON) for name, speaker, _ in truths])
    weights = torch.tensor([weight * (speaker is not None) for _, speaker, weight in truths])
    own = [table.own_features() for table, _ in tables]
    _fit_round(model.first_round, own, right, weights)
    with_rivals = [
        np.hstack([features, table.rival_features(model.first_round.probabilities(features))])
        for features, (table, _) in zip(own, tables, strict=True)
    ]
    _fit_round(model.second_round, with_rivals, right, weights * torch.where(right > 0, 1, _WRONG_NAME_COST))


def _fit_round(network: PairNetwork, rows: Sequence[Floats], right: Tensor, weights: Tensor) -> None:
    features = torch.from_numpy(np.concatenate(rows))
    loss = partial(functional.binary_cross_entropy_with_logits, target=right, weight=weights / weights.mean())
    _descend(network, lambda: loss(network(features)), _PAIR_STEPS, _PAIR_RATE, _PAIR_DECAY)


def _descend(network: torch.nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, decay: float) -> None:
    optimiser = torch.optim.Adam(network.parameters(), rate, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()

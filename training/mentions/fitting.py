"""Fine-tunes the encoder for the tagger and the reader at once, then fits the pair networks."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...fusion.names.attribution.pair_features import PairTable
from ...models.mentions.attribution import AttributionModel, PairNetwork
from ...models.mentions.encoder import batches, padded
from ...models.mentions.tagger import NameTagger, TagHead
from ...models.runtime.device import cpu_has_bfloat16
from ...records import Floats
from ...records.names.comparison import SAME_PERSON, name_likeness
from .attributing import LabelledReading, Programme
from .scripts import UNSURE
from .tagging import TaggedPassage

_BATCH_PIECES = 2048
_FRESH_RATE = 5
"""How much faster the weights that are not pretrained learn."""
_WARM_UP = 0.06
_SMOOTHING = 0.01
"""The publishers' labels have slips, and so have ours."""
_REPORTS = 20
_HEAD_STEPS, _HEAD_BATCH, _HEAD_RATE, _HEAD_DROPOUT = 4000, 1024, 4e-3, 0.4
_PAIR_STEPS, _PAIR_RATE, _PAIR_DECAY = 400, 1e-2, 2e-4


def fine_tune(
    tagger: NameTagger,
    model: AttributionModel,
    tagged: Sequence[TaggedPassage],
    readings: Sequence[LabelledReading],
    rate: float,
    random: Random,
    report: Callable[[str], None],
) -> None:
    """One pass over both sets."""
    steps = [
        partial(_tagging_loss, tagger, [tagged[i] for i in batch])
        for batch in batches([one.passage for one in tagged], _BATCH_PIECES)
    ] + [
        partial(_reading_loss, model, [readings[i] for i in batch])
        for batch in batches([one.reading.passage for one in readings], _BATCH_PIECES)
    ]
    random.shuffle(steps)
    encoder = model.encoder
    fresh = [*tagger.head.parameters(), *model.head.parameters(), encoder.marks.weight, encoder.specials.weight]
    pretrained = [*encoder.layers.parameters(), *encoder.projection.parameters(), *encoder.norm.parameters()]
    groups = [{"params": pretrained, "lr": rate}, {"params": fresh, "lr": rate * _FRESH_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), (1 - step / len(steps)) / (1 - _WARM_UP))
    )
    losses: dict[object, list[float]] = {_tagging_loss: [], _reading_loss: []}
    for number, step in enumerate(steps, 1):
        with torch.autocast("cpu", torch.bfloat16, cpu_has_bfloat16()):
            loss = step()
        model.zero_grad()
        tagger.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(pretrained, 1.0)
        optimiser.step()
        schedule.step()
        losses[step.func].append(loss.item())
        if number % (len(steps) // _REPORTS + 1) == 0:
            tagging, reading = (sum(own[-50:]) / max(1, len(own[-50:])) for own in losses.values())
            report(f"Step {number} of {len(steps)}: tagging loss {tagging:.3f}, reading loss {reading:.3f}")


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


def _reading_loss(model: AttributionModel, batch: Sequence[LabelledReading]) -> Tensor:
    readings, right, weights = zip(*batch, strict=True)
    chances = model(readings).softmax(-1)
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
    _fit_round(model.second_round, with_rivals, right, weights)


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

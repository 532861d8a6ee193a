"""Trains the attribution model. The speakers' true names label every mention for free."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import torch
from torch.nn import functional

from ...fusion.names.attribution.coreference import Resolved
from ...fusion.names.attribution.mention_features import Hearing, hear
from ...fusion.names.attribution.pair_features import Ledger
from ...fusion.names.phonetic import SAME_PERSON, name_likeness, word_likeness
from ...models.mentions import AttributionModel
from ...models.mentions.attribution import (
    MARKS,
    READERS,
    REGIONS,
    SLOTS,
    Readings,
    Round,
    pair_scores,
    read,
    slot_scores,
)
from ...models.mentions.lexicon import FREQUENT_WORDS, SPECIALS, UNKNOWN, Lexicon
from ...records import Floats
from ...records.names.name_list import NameList
from ...records.names.phonetics import sound_of
from .descent import Parameters, as_arrays, descend, initial_weights
from .staging import Staged

_EMBEDDING, _WIDTH, _HIDDEN, _SLOT_WIDTH, _PAIR_WIDTH = 32, 48, 96, 16, 16
_TALKED_ABOUT_KEPT = 5
"""Of one name's mentions that name nobody, about this many are kept in each programme, and weighted for the rest."""
_WORD_HIDDEN = 0.08
_DROPOUT = 0.2


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """One programme."""

    hearing: Hearing
    right: np.ndarray
    """For each mention, which slots it names, and last whether it names nobody. All false where that is unknown."""
    voice_names: dict[str, str | None]
    weight: float


def examples_of(programmes: Iterable[Staged], lexicon: Lexicon, weight: float = 1.0) -> list[Example]:
    examples = []
    for staged in programmes:
        if hearing := hear(staged.cues, NameList(), lexicon):
            speakers = [staged.name_of(spell.turns) for spell in hearing.floor.spells]
            right = []
            for one, spells in zip(hearing.mentions, hearing.around, strict=True):
                names = ["" if spell is None else speakers[spell] for spell in spells]
                hits = [names[0] is not None and _names(one, name or "") for name in names]
                right.append([*hits, not any(hits) and None not in names[:2]])
            examples.append(Example(hearing, np.array(right), staged.voice_names(), weight))
    return examples


def _names(one: Resolved, speaker: str) -> bool:
    """A lone name is judged by itself, whomever it was resolved to."""
    if one.form == "full":
        return name_likeness(one.name, speaker) >= SAME_PERSON
    return any(word_likeness(sound_of(one.mention.name), sound_of(word)) >= SAME_PERSON for word in speaker.split())


def train_attribution(folds: Sequence[Sequence[Example]], lexicon: Lexicon, random: Random) -> AttributionModel:
    """Each reader learns without one of the folds. The pair network learns from what the readers make of the folds
    that they never saw, so that it trusts them no more than it should."""
    weights: dict[str, Floats] = {}
    ledgers: list[tuple[Ledger, Example]] = []
    for number, unseen in enumerate(folds):
        seen = [example for fold in folds if fold is not unseen for example in fold]
        start = _initial_reader(seen[0].hearing.readings, lexicon)
        reader = as_arrays(_fit_reader(start, seen, lexicon, random, epochs=4, rate=6e-3))
        weights |= {f"{number}.{name}": array for name, array in reader.items()}
        ledgers += [(Ledger(one.hearing, read(reader, lexicon, one.hearing.readings)), one) for one in unseen]
    return AttributionModel(lexicon, {**weights, **as_arrays(_fit_pairs(ledgers, lexicon))})


def train_further(model: AttributionModel, examples: Sequence[Example], random: Random) -> AttributionModel:
    """Every reader goes on with these examples. The pair network stays as it is."""
    weights = dict(model.weights)
    for number in range(READERS):
        start = {name: torch.tensor(array, requires_grad=True) for name, array in model.reader(number).items()}
        reader = as_arrays(_fit_reader(start, examples, model.lexicon, random, epochs=2, rate=4e-3))
        weights |= {f"{number}.{name}": array for name, array in reader.items()}
    return AttributionModel(model.lexicon, weights)


def _initial_reader(sample: Readings, lexicon: Lexicon) -> Parameters:
    return initial_weights(
        {
            "input": (lexicon.table.shape[1], _EMBEDDING),
            "mix0": (3 * _EMBEDDING, _WIDTH),
            "mix1": (3 * _WIDTH, _WIDTH),
            "text": ((len(REGIONS) - 1) * _WIDTH, _HIDDEN),
            "facts": (sample.facts.shape[-1], _HIDDEN),
            "slots": (_HIDDEN, len(SLOTS) * _SLOT_WIDTH),
            "slot_facts": (sample.slot_facts.shape[-1], _SLOT_WIDTH),
            "output": (_SLOT_WIDTH, 1),
            "nobody": (_HIDDEN, 1),
        },
        {"words": (FREQUENT_WORDS, _EMBEDDING), "marks": (MARKS, _EMBEDDING)},
    )


def _fit_reader(
    weights: Parameters, examples: Sequence[Example], lexicon: Lexicon, random: Random, epochs: int, rate: float
) -> Parameters:
    columns = zip(*(example.hearing.readings for example in examples), strict=True)
    readings = Readings(*(torch.from_numpy(np.concatenate(column)) for column in columns))
    right = torch.from_numpy(np.concatenate([example.right for example in examples]))
    importance = torch.tensor([value for example in examples for value in _importance(example, random)])
    table = torch.from_numpy(lexicon.table)

    def loss(batch: torch.Tensor) -> torch.Tensor:
        chosen = Readings(*(column[batch] for column in readings))
        hidden = (chosen.rows >= len(SPECIALS)) & (torch.rand(chosen.rows.shape) < _WORD_HIDDEN)
        chosen = chosen._replace(rows=chosen.rows.masked_fill(hidden, UNKNOWN).long(), marks=chosen.marks.long())
        scores = slot_scores(torch, weights, table, chosen, partial(functional.dropout, p=_DROPOUT))
        surprise = scores.logsumexp(-1) - scores.masked_fill(~right[batch], -1e4).logsumexp(-1)
        return (surprise * importance[batch]).mean()

    descend(weights, loss, importance.nonzero()[:, 0], epochs=epochs, batch=128, rate=rate, decay=0.1)
    return weights


def _importance(example: Example, random: Random) -> list[float]:
    names = [one.name for one in example.hearing.mentions]
    idle = Counter(name for name, right in zip(names, example.right, strict=True) if right[-1])
    thinning = [
        max(1.0, idle[name] / _TALKED_ABOUT_KEPT) ** 0.5 if right[-1] else 1.0
        for name, right in zip(names, example.right, strict=True)
    ]
    return [
        example.weight * factor * bool(right.any() and random.random() * factor < 1)
        for factor, right in zip(thinning, example.right, strict=True)
    ]


def _fit_pairs(ledgers: Sequence[tuple[Ledger, Example]], lexicon: Lexicon) -> Parameters:
    ledgers = [(ledger, example) for ledger, example in ledgers if ledger.pairs]
    truths = [(name, one.voice_names[voice], one.weight) for ledger, one in ledgers for name, voice in ledger.pairs]
    right = torch.tensor([float(name_likeness(name, speaker or "") >= SAME_PERSON) for name, speaker, _ in truths])
    importance = torch.tensor([weight * (speaker is not None) for _, speaker, weight in truths])
    facts = [ledger.own_facts() for ledger, _ in ledgers]
    first = _fit_round("first", facts, right, importance)
    judge = AttributionModel(lexicon, as_arrays(first))
    facts = [
        np.hstack([own, ledger.rival_facts(judge.pair_probabilities("first", own))])
        for own, (ledger, _) in zip(facts, ledgers, strict=True)
    ]
    return first | _fit_round("second", facts, right, importance)


def _fit_round(round_: Round, rows: Sequence[Floats], right: torch.Tensor, importance: torch.Tensor) -> Parameters:
    facts = torch.from_numpy(np.concatenate(rows))
    layers = {"hidden": (facts.shape[1], _PAIR_WIDTH), "output": (_PAIR_WIDTH, 1), "direct": (facts.shape[1], 1)}
    weights = initial_weights({f"{round_}_{name}": shape for name, shape in layers.items()}, {})

    def loss(batch: torch.Tensor) -> torch.Tensor:
        scores = pair_scores(weights, round_, facts[batch])
        return functional.binary_cross_entropy_with_logits(scores, right[batch], importance[batch])

    descend(weights, loss, importance.nonzero()[:, 0], epochs=10, batch=256, rate=1e-2)
    return weights

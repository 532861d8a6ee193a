"""What the text, context and title branches read of a script."""

from functools import cache

import numpy as np
import torch

from ...models.roles.embedding_fusion import Examples
from ...models.weights_file import Headings
from ...records import ROLES, Floats
from .columns import Columns, labelled, table_of
from .introductions import introduction_features
from .passages import KIND, Passage, Shape, edges
from .phrases import KINDS
from .script import RoleScript
from .titles import title_features
from .turn_taking import turn_taking_features

EDGE_WORDS = 28
"""The text branch reads so many words at each end of a speech: that is where people greet, hand over and sign off."""
HANDOVER_WORDS, REPLY_WORDS = 30, 12
"""The end of a speech, where the floor is given, and its start, where the last speaker is thanked."""
FEW_WORDS = 30
"""Added to a person's word count, so that one phrase in a short speech does not pass for a habit."""


def _kind_counts(passages: list[Passage]) -> Floats:
    counts = [np.bincount(passage[:, KIND], minlength=len(KINDS) + 1)[1:] for passage in passages]
    return np.array(counts, np.float32)


def _phrase_features(script: RoleScript) -> Columns:
    """For each person: the kinds of phrase in all their speeches, and in the words just before and after them."""
    passages = list(script.passages)
    words = script.totals(np.array([len(passage) for passage in passages], np.float32))[:, None]
    rates = np.sqrt(script.totals(_kind_counts(passages)) / (words + FEW_WORDS))
    endings = np.minimum(_kind_counts([passage[-HANDOVER_WORDS:] for passage in passages]), 1)
    openings = np.minimum(_kind_counts([passage[:REPLY_WORDS] for passage in passages]), 1)
    handed, answered = np.pad(endings[:-1], ((1, 0), (0, 0))), np.pad(openings[1:], ((0, 1), (0, 0)))
    first, last = np.array([(own[0], own[-1]) for own in script.speeches_of]).T
    speeches = np.bincount(script.person)[:, None]
    return (
        labelled("says", KINDS, rates)
        | labelled("ends with", KINDS, script.totals(endings) / speeches)
        | labelled("follows", KINDS, script.totals(handed) / speeches)
        | labelled("is answered with", KINDS, script.totals(answered) / speeches)
        | labelled("first follows", KINDS, handed[first])
        | labelled("is last answered with", KINDS, answered[last])
        | {"has words": words[:, 0] > 0}
    )


def _context(script: RoleScript) -> Columns:
    people = _phrase_features(script) | introduction_features(script)
    return {heading: column[script.person] for heading, column in people.items()} | turn_taking_features(script)


@cache
def input_headings() -> Headings:
    """What the branches now read, and what they answer."""
    silence = RoleScript(["anyone"], np.ones(1, np.float32), [np.zeros((0, 4), np.int32)])
    shapes = [shape.name for shape in Shape]
    return {"context": tuple(_context(silence)), "word shapes": shapes, "phrase kinds": tuple(KINDS), "roles": ROLES}


def examples_of(script: RoleScript) -> Examples:
    """An example for each speech.

    A caption's title line has a branch of its own. It is so sure a cue that, beside it, the rest goes unlearnt.
    """
    titles = np.array([title_features(script.titles.get(person, "")) for person in script.people], np.float32)
    titles[~titles.any(axis=1)] = np.nan
    text = np.array([edges(passage, EDGE_WORDS) for passage in script.passages])
    inputs = {"text": text, "context": table_of(_context(script)), "title": titles[script.person]}
    return {name: torch.from_numpy(rows) for name, rows in inputs.items()}

"""From cues to role probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ...models.roles.embedding_fusion import EMBEDDING_FUSION, Examples
from ...models.roles.probes import title_scores
from ...models.roles.role_model import RoleModel
from ...models.weights_file import check_headings
from ...records import ROLES, Cues, Floats
from .identities import Identities
from .inputs import input_headings, video_inputs
from .media import media_examples
from .script import speech_of_turns


@dataclass(frozen=True, slots=True, eq=False)
class Roles:
    """Probabilities in the order of `ROLES`."""

    turns: Floats
    silent: dict[str, Floats]
    """By person id, for someone who never speaks and whose role is known otherwise."""


def checked(model: RoleModel) -> RoleModel:
    """The model, if it was trained on the features as they now are."""
    check_headings(f"The role model made from {model.trained_on}", model.headings, input_headings())
    return model


def examples_of(cues: Cues, who: Identities, model: RoleModel) -> Examples:
    """An example for each speech. There must be a turn."""
    examples = video_inputs(cues, who, model.encode, model.probes).examples(model.probes)
    return {**examples, **media_examples(cues, who.speakers, model.voice_model)}


def classify(cues: Cues, who: Identities, model: RoleModel) -> Roles:
    turns, network = np.zeros((0, len(ROLES)), np.float32), checked(model).network
    if cues.turns:
        turns = network.opinions(examples_of(cues, who, model))[EMBEDDING_FUSION][speech_of_turns(who.speakers)]
    titles = {person: who.titles[person].lower() for person in sorted(who.titles.keys() - set(who.speakers))}
    kinds = model.probes.title_kinds(lines := list(titles.values()), model.encode(lines))
    return Roles(turns, dict(zip(titles, softmax(title_scores(kinds), axis=1), strict=True)))

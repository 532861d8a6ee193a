"""From cues to role probabilities."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...models.roles.embedding_fusion import EMBEDDING_FUSION
from ...models.roles.role_model import RoleModel
from ...models.roles.words import WordTable
from ...models.weights_file import check_headings
from ...records import ROLES, Cues, Floats
from .inputs import examples_of, input_headings
from .media import media_examples
from .script import script_of, speech_of_turns


def checked(model: RoleModel) -> RoleModel:
    """The model, if it was trained on the features as they now are."""
    check_headings(f"The role model made from {model.trained_on}", model.headings, input_headings())
    return model


def classify(
    cues: Cues, speakers: Sequence[str], titles: Mapping[str, str], names: Mapping[str, str], model: RoleModel
) -> Floats:
    """A row of probabilities for each turn, in the order of `ROLES`.

    `speakers` gives a person id for each turn. `titles` and `names` give what is known of each person id.
    """
    if not cues.turns:
        return np.zeros((0, len(ROLES)), np.float32)
    examples = examples_of(script_of(cues, speakers, titles, names, WordTable.load()))
    if model.needs_media:
        examples = {**examples, **media_examples(cues, speakers, model.voice_model)}
    return checked(model).network.opinions(examples)[EMBEDDING_FUSION].numpy()[speech_of_turns(speakers)]

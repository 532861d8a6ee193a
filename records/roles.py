"""The part that a person plays in a programme, and what is observed only to decide it."""

from dataclasses import dataclass
from typing import Literal, get_args

from .similarity import Floats

Role = Literal["host", "commentator", "reporter", "other"]
ROLES: tuple[Role, ...] = get_args(Role)
"""The order of every vector of role probabilities."""
FoundRole = Literal[Role, ""]
"""Empty where it is not known: for a toss-up, and for someone who is only seen."""
MIN_FACE_HEIGHT = 0.08
"""A smaller face, as a share of the picture's height, is part of the background."""


@dataclass(frozen=True, slots=True, eq=False)
class TurnMedia:
    """How each turn sounds and looks, a row for each. A row of NaN stands for a turn with no sound, or no picture."""

    sounds: Floats
    """Prosody and acoustic surroundings."""
    pictures: Floats
    """An image network's embedding of the turn's middle frame."""

"""Whether a name fits a voice. This is evidence about who is meant, and is never concluded about anyone."""

import numpy as np

from ...records import name_key
from .word_lists import word_kinds

_PITCHES_HZ, _FEMININE = (110, 135, 170, 210, 260), (-0.9, -0.7, 0.0, 0.4, 0.7)
"""A low voice is seldom a woman's, but a high one says less: men who report live often reach 200 Hz."""


def gender_fit(name: str, pitch_hz: float | None) -> float:
    """From -1, where the name is at odds with the pitch, to 1. It is 0 where either says nothing."""
    return gender_of(name) * float(np.interp(pitch_hz, _PITCHES_HZ, _FEMININE)) if pitch_hz else 0.0


def gender_of(name: str) -> int:
    """1 for a woman's name, -1 for a man's, and 0 for one that is unknown or may be either."""
    return {"women": 1, "men": -1}.get(word_kinds().get(name_key(name).split("_")[0], ""), 0)

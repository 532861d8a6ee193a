"""How to score."""

import re
from dataclasses import dataclass

from ..records import InputError

DEFAULT_STEP_S = 1.0
"""Fine enough that the shortest turns count. REPERE's own key frames are up to 10 s apart."""
MIN_STEP_S = 0.01
"""Shorter than a frame of any video, so a finer grid adds nothing."""
MAX_RESAMPLES = 100_000


@dataclass(frozen=True, slots=True)
class Settings:
    step_s: float | None = None
    """Seconds between the instants that EGER scores. None takes the reference's key frames where it has any."""
    collar_s: float = 0.0
    """Time left out of EGER and diarization error on each side of every boundary in the reference."""
    confusion_cost: float = 1.0
    """What a wrong name costs in EGER, where a miss or a false alarm costs 1."""
    anonymous: bool = False
    """Whether unnamed people count in EGER."""
    resamples: int = 1000
    """Of the bootstrap. 0 gives no intervals."""
    unnamed: str | None = None
    """A regular expression that is found in the labels of unnamed people. None recognises the usual labels."""
    rough: bool | None = None
    """Whether the reference has rough times and spellings. None takes it so if it has a `~Name` or a `?`."""

    def __post_init__(self) -> None:
        if self.step_s is not None and not MIN_STEP_S <= self.step_s < float("inf"):
            raise InputError(f"the step is {self.step_s} s; give at least {MIN_STEP_S}")
        if not 0 <= self.collar_s < float("inf"):
            raise InputError(f"the collar is {self.collar_s} s; give 0 or more")
        if not 0 <= self.confusion_cost <= 2:
            raise InputError(f"the confusion cost is {self.confusion_cost}; give 0 to 2 (usually 1 or 0.5)")
        try:
            re.compile(self.unnamed or "")
        except re.error as error:
            raise InputError(f"{self.unnamed!r} is no regular expression ({error}); give one like ^Inconnu_") from error
        if not 0 <= self.resamples <= MAX_RESAMPLES:
            raise InputError(f"the number of resamples is {self.resamples}; give 0 to {MAX_RESAMPLES}")

"""How rarely a stranger comes as close as two faces, or two voices, of different recordings do."""

from dataclasses import dataclass

import numpy as np

from ...records import Floats

# The mean of this much is half noise. Noise sets it apart from everyone, so the means of more lie closer together.
NOISE_S = 1.2


@dataclass(frozen=True, slots=True)
class StrangerCurve:
    """Scores a distance. At 0, one stranger in a thousand comes as close; each further unit divides that by e."""

    distance: float
    """Where the score is 0, for two means of much."""
    noise_distance: float
    """What noise alone adds to that."""
    slope: float
    half_s: float
    """So much counts half as much as a long one: a few seconds of a stranger can be very close by chance."""

    def score(self, distances: Floats, seconds: float, other_seconds: Floats) -> Floats:
        def share(half_s: float) -> Floats:
            return np.sqrt(seconds / (seconds + half_s) * other_seconds / (other_seconds + half_s))

        margins = self.distance + self.noise_distance * (1 - share(NOISE_S)) - distances
        return np.asarray(self.slope * share(self.half_s) * margins, np.float32)


CURVES = {
    "CAM++": StrangerCurve(0.985, 0.22, slope=46, half_s=1.2),
    "GE2E": StrangerCurve(0.49, 0.56, slope=44, half_s=1.2),
    "SFace": StrangerCurve(1.05, 0.135, slope=48, half_s=0.2),
    "dlib ResNet": StrangerCurve(0.38, 0.31, slope=45, half_s=0.2),
}
"""By the model's name. `benchmarks/naming/strangers.py` shows what they let through.

The voices' distances are 0.02 and 0.045 under those that fit its clean voices: a run's clusters can hold several
people, or music, and so lie closer to everyone.
"""

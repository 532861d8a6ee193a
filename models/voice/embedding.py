"""Turns a short stretch of speech into a vector."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...records import Calibration, Floats
from ...records.similarity import unit
from ..runtime.network import Network
from .spectra import FRAME_S, kaldi_filter_bank, power_spectra

WINDOW_S = 1.5


@dataclass(frozen=True, slots=True)
class VoiceAcoustics:
    """What a network listens to, and what its distances mean; `benchmarks/calibration.py` measures them."""

    features: Callable[[Floats], Floats]
    min_cosine: float
    """The mean cosine between two groups of windows above which they are one voice."""
    switch_cost: float
    """The cosine that windows must gain, in all, for a change of speaker without a pause."""
    calibration: Calibration
    """For the mean vectors of two turns."""


def _centred_filter_bank(samples: Floats) -> Floats:
    features = kaldi_filter_bank(samples)
    return features - features.mean(axis=0)


def _levelled_spectra(samples: Floats) -> Floats:
    return power_spectra(samples) * (1e-3 / max(float(np.square(samples).mean()), 1e-10))  # to -30 dBFS


CAMPP = VoiceAcoustics(_centred_filter_bank, min_cosine=0.34, switch_cost=0.2, calibration=Calibration(1.12, 28))
GE2E = VoiceAcoustics(_levelled_spectra, min_cosine=0.645, switch_cost=0.1, calibration=Calibration(0.74, 28))


class VoiceEmbedder:
    def __init__(self, network: Network, acoustics: VoiceAcoustics) -> None:
        self._network = network
        self.acoustics, self.batch_size = acoustics, network.batch_size

    def embed(self, windows: list[Floats]) -> Floats:
        """A unit vector for each window of up to `WINDOW_S`. A shorter one is repeated to that length."""
        frames = np.arange(round(WINDOW_S / FRAME_S))
        batch = [self.acoustics.features(samples).take(frames, axis=0, mode="wrap") for samples in windows]
        return unit(self._network(np.stack(batch))[0])

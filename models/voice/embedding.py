"""Turns a short stretch of speech into a vector."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...records import Calibration, Floats
from ...records.similarity import VoiceCurve, unit
from ..runtime.network import Network
from .spectra import FRAME_S, kaldi_filter_bank, power_spectra

WINDOW_S = 1.5


@dataclass(frozen=True, slots=True)
class VoiceAcoustics:
    """What a network listens to, and what its distances mean."""

    features: Callable[[Floats], Floats]
    curve: VoiceCurve
    """For mean vectors of one recording; `benchmarks/extractors/diarization.py` measures how well it does."""
    calibration: Calibration
    """For mean vectors of two recordings; `benchmarks/extractors/calibration.py` measures it."""
    linked_cosine: float
    """Between neighbouring windows of one turn, in the ordinary broadcasts for which `curve` holds."""
    link_reach_s: float
    """With more speech than this on both sides, the vectors outweigh the segmentation's word for one speaker."""


def _centred_filter_bank(samples: Floats) -> Floats:
    features = kaldi_filter_bank(samples)
    return features - features.mean(axis=0)


def _levelled_spectra(samples: Floats) -> Floats:
    return power_spectra(samples) * (1e-3 / max(float(np.square(samples).mean()), 1e-10))  # to -30 dBFS


CAMPP = VoiceAcoustics(
    _centred_filter_bank,
    VoiceCurve(0.70, 36, noise_s=2.2, half_s=0.8),
    Calibration(1.12, 28),
    linked_cosine=0.52,
    link_reach_s=2.0,
)
# GE2E finds many strangers as alike as one person, so its bar is set where it would rather split one than merge two.
GE2E = VoiceAcoustics(
    _levelled_spectra,
    VoiceCurve(0.905, 90, noise_s=0.65, half_s=3.0),
    Calibration(0.74, 28),
    linked_cosine=0.72,
    link_reach_s=10.0,
)


class VoiceEmbedder:
    def __init__(self, network: Network, acoustics: VoiceAcoustics) -> None:
        self._network = network
        self.acoustics, self.batch_size = acoustics, network.batch_size

    def embed(self, windows: list[Floats]) -> Floats:
        """A unit vector for each window of up to `WINDOW_S`. A shorter one is repeated to that length."""
        frames = np.arange(round(WINDOW_S / FRAME_S))
        batch = [self.acoustics.features(samples).take(frames, axis=0, mode="wrap") for samples in windows]
        return unit(self._network(np.stack(batch))[0])

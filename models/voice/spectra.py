"""The spectral features that the voice models were trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...records import Floats

SAMPLE_RATE = 16_000
FRAME_S = 0.01
_WINDOW, _HOP = 400, 160


def kaldi_filter_bank(samples: Floats) -> Floats:
    """80 log-mel energies for every 10 ms, as Kaldi computes them without dither."""
    frames = sliding_window_view(np.pad(samples, (_WINDOW - _HOP) // 2), _WINDOW)[::_HOP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames = frames - 0.97 * np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
    povey = (np.hanning(_WINDOW) ** 0.85).astype(np.float32)
    return np.log(np.maximum(_power(frames * povey, 512) @ _kaldi_filters(), np.finfo(np.float32).eps))


def power_spectra(samples: Floats) -> Floats:
    """201 powers for every 10 ms, as librosa's short-time Fourier transform gives them."""
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[::_HOP][: len(samples) // _HOP]
    return _power(frames * np.hanning(_WINDOW + 1)[:-1].astype(np.float32), _WINDOW)


def _power(frames: Floats, size: int) -> Floats:
    spectrum = np.fft.rfft(frames, size)
    return (spectrum.real**2 + spectrum.imag**2).astype(np.float32)


@cache
def _kaldi_filters() -> Floats:
    mels = np.log1p(np.fft.rfftfreq(512, 1 / SAMPLE_RATE) / 700)[:, None]
    edges = np.linspace(np.log1p(20 / 700), mels[-1, 0], 82)
    step = edges[1] - edges[0]
    return np.maximum(0, 1 - np.abs(mels - edges[1:-1]) / step).astype(np.float32)

"""The fundamental frequency of speech, by YIN (de Cheveigné and Kawahara). librosa's takes seconds to import."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...records import Floats
from .spectra import SAMPLE_RATE

MIN_HZ, MAX_HZ = 65, 400
MAX_APERIODICITY = 0.2
_SIZE, _COMPARED, _HOP = 768, 512, 1024


def voiced_pitches(samples: Floats) -> Floats:
    """In hertz, for those of about 15 frames a second that are voiced."""
    if len(samples) < _SIZE:
        return np.zeros(0, np.float32)
    frames, lags = sliding_window_view(samples, _SIZE)[::_HOP], np.arange(1, SAMPLE_RATE // MIN_HZ)
    products = np.fft.irfft(np.fft.rfft(frames) * np.fft.rfft(frames[:, :_COMPARED], _SIZE).conj())
    energies = np.square(frames).cumsum(axis=1)
    shifted = energies[:, lags + _COMPARED - 1] - energies[:, lags - 1]
    differences = energies[:, [_COMPARED - 1]] + shifted - 2 * products[:, lags] + 1e-9
    aperiodicity = differences * lags / differences.cumsum(axis=1)
    is_dip = (aperiodicity[:, :-1] < np.minimum(aperiodicity[:, 1:], MAX_APERIODICITY)) & (
        lags[:-1] >= SAMPLE_RATE / MAX_HZ
    )
    return (SAMPLE_RATE / lags[is_dip.argmax(axis=1)[is_dip.any(axis=1)]]).astype(np.float32)

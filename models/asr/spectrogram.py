"""The log-mel spectrogram that Whisper hears."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...records import Floats
from ..voice.spectra import SAMPLE_RATE

_WINDOW, _HOP = 400, 160


def log_mel(samples: Floats, bands: int) -> Floats:
    """Shaped (bands, frames), with a frame for every 10 ms."""
    padded = np.pad(np.pad(samples, (_WINDOW // 2, 0), "reflect"), (0, _WINDOW // 2))
    frames = sliding_window_view(padded, _WINDOW)[::_HOP][:-1]
    powers = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1].astype(np.float32))) ** 2
    levels = np.log10(np.maximum(_filters(bands) @ powers.T, 1e-10))
    return ((np.maximum(levels, levels.max() - 8) + 4) / 4).astype(np.float32)


@cache
def _filters(bands: int) -> Floats:
    """Those of `librosa.filters.mel`, whose import would cost each worker seconds. Slaney's scale turns at 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE)
    triangles = [np.interp(hertz, edge, [0, 2 / (edge[2] - edge[0]), 0]) for edge in sliding_window_view(edges, 3)]
    return np.array(triangles, np.float32)

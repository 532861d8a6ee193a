"""Tells speech from silence, noise and music, with Silero."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...records import Floats
from ..runtime.network import Network
from .spectra import SAMPLE_RATE

_STEP, _CONTEXT = 512, 64
STEP_S = _STEP / SAMPLE_RATE


class SpeechDetector:
    def __init__(self, network: Network) -> None:
        self._network = network

    def probabilities(self, blocks: Iterable[Floats]) -> Floats:
        """The probability of speech for every `STEP_S` of consecutive blocks, each a whole number of steps long."""
        hidden = cell = np.zeros((1, 1, 128), np.float32)
        context, found = np.zeros(_CONTEXT, np.float32), [np.zeros(0, np.float32)]
        for block in blocks:
            frames = sliding_window_view(np.concatenate([context, block]), _CONTEXT + _STEP)[::_STEP]
            probabilities, hidden, cell = self._network(np.ascontiguousarray(frames), hidden, cell)
            context = block[-_CONTEXT:]
            found.append(probabilities)
        return np.concatenate(found)

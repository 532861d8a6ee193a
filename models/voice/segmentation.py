"""Says which of up to three speakers talk in each frame of a window, with pyannote's segmentation model."""

from dataclasses import dataclass

import numpy as np

from ...records import Floats
from ..runtime.network import Network
from .spectra import SAMPLE_RATE

WINDOW_S, WINDOW_FRAMES = 10.0, 589
FRAME_S = 270 / SAMPLE_RATE
LEAD_S = 360 / SAMPLE_RATE
"""From the start of a window to that of its first frame, which lies in the middle of the 991 samples that it hears."""
_SPEAKERS_OF_PAIRS = np.array([[1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class LocalSpeakers:
    """Probabilities by window, frame and speaker. Each window numbers its speakers afresh."""

    alone: Floats
    overlapped: Floats


class SpeakerSegmenter:
    def __init__(self, network: Network) -> None:
        self._network, self.batch_size = network, network.batch_size

    def speakers(self, windows: list[Floats]) -> LocalSpeakers:
        classes = np.exp(self._network(np.stack(windows)[:, None])[0])  # nobody, each speaker, each pair
        return LocalSpeakers(classes[..., 1:4], classes[..., 4:] @ _SPEAKERS_OF_PAIRS)

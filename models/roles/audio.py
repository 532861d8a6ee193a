"""Prosody and acoustic surroundings, for the role model's audio branch."""

import librosa
import numpy as np

from ...records import Floats
from ..voice.spectra import SAMPLE_RATE

_WINDOW, _HOP = 1024, 256
_PITCH_HZ = 60, 400
_BANDS, _CEPSTRA = 24, 13
_LEVELS = 10, 50, 90
SPEECH_RANGE_DB = 15
"""Frames this near the loud ones are taken for the voice; the others for what is behind it."""
SOUND_FEATURES = 14 + 2 * _CEPSTRA + _BANDS


def sound_features(samples: Floats) -> Floats:
    """All NaN for silence, or for too little sound to measure."""
    if len(samples) < 2 * _WINDOW or not samples.any():
        return np.full(SOUND_FEATURES, np.nan, np.float32)
    magnitudes = np.abs(librosa.stft(samples, n_fft=_WINDOW, hop_length=_HOP))
    bands = librosa.power_to_db(librosa.feature.melspectrogram(S=magnitudes**2, sr=SAMPLE_RATE, n_mels=_BANDS))
    loudness = librosa.amplitude_to_db(librosa.feature.rms(S=magnitudes, frame_length=_WINDOW)[0])
    levels = np.percentile(loudness, _LEVELS)
    voiced = loudness >= levels[-1] - SPEECH_RANGE_DB
    pitch = librosa.yin(
        samples, fmin=_PITCH_HZ[0], fmax=_PITCH_HZ[1], sr=SAMPLE_RATE, frame_length=_WINDOW, hop_length=_HOP
    )
    octaves = np.log2(pitch[voiced])
    low, middle, high = np.percentile(octaves, _LEVELS)
    prosody = (
        middle,
        high - low,
        np.median(np.abs(np.diff(octaves, prepend=middle))),
        voiced.mean(),
        np.diff(voiced).mean(),
        loudness[voiced].std(),
        librosa.onset.onset_strength(S=bands).mean(),
    )
    rolloff = librosa.feature.spectral_rolloff(S=magnitudes, sr=SAMPLE_RATE, roll_percent=0.95)[0]
    flatness = np.log(librosa.feature.spectral_flatness(S=magnitudes)[0])
    channel = *levels, levels[-1] - levels[0], np.median(rolloff[voiced]), flatness[voiced].mean(), flatness.mean()
    cepstra = librosa.feature.mfcc(S=bands, n_mfcc=_CEPSTRA)[:, voiced]
    background = np.percentile(bands, _LEVELS[0], axis=1)
    return np.concatenate([prosody, channel, cepstra.mean(axis=1), cepstra.std(axis=1), background], dtype=np.float32)

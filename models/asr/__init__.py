"""Speech recognition with Whisper."""

from .recogniser import WINDOW_S, Heard, Recogniser, load_recogniser, prepare_recogniser

__all__ = ["WINDOW_S", "Heard", "Recogniser", "load_recogniser", "prepare_recogniser"]

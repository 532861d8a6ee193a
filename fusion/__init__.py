"""From cues to a result: linking faces and voices, and naming them. Touches no file and no video."""

from .config import FusionConfig
from .fuse import fuse
from .names.claims import Claim

__all__ = ["Claim", "FusionConfig", "fuse"]

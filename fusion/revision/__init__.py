"""The one way in which a name from outside a video enters its result: a correction, a gallery or another video."""

from .biometrics import Biometrics
from .corrections import apply_corrections
from .draft import Draft, is_revised, key_of_name
from .matches import Match, apply_matches, gallery_matches_in, match_of

__all__ = [
    "Biometrics",
    "Draft",
    "Match",
    "apply_corrections",
    "apply_matches",
    "gallery_matches_in",
    "is_revised",
    "key_of_name",
    "match_of",
]

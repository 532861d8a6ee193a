"""The typed records that pass between stages, and person names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .captions import Caption
    from .cues import Cues, SpeakingFace, UntimedFace
    from .errors import CastlistError, InputError, ModelError
    from .geometry import Box, Span
    from .names.keys import name_key, tidy_name
    from .pictures import FaceTrack, Shot
    from .result import (
        FORMAT_VERSION,
        Appearance,
        Candidate,
        Evidence,
        Person,
        Recording,
        Result,
        SeenFace,
        SpeakerTurn,
    )
    from .roles import ROLES, Role
    from .similarity import Calibration, Embeddings, Floats, Likeness, Similarities
    from .speech import Attribution, Mention, Turn, Word

__all__ = [
    "FORMAT_VERSION",
    "ROLES",
    "Appearance",
    "Attribution",
    "Box",
    "Calibration",
    "Candidate",
    "Caption",
    "CastlistError",
    "Cues",
    "Embeddings",
    "Evidence",
    "FaceTrack",
    "Floats",
    "InputError",
    "Likeness",
    "Mention",
    "ModelError",
    "Person",
    "Recording",
    "Result",
    "Role",
    "SeenFace",
    "Shot",
    "Similarities",
    "Span",
    "SpeakerTurn",
    "SpeakingFace",
    "Turn",
    "UntimedFace",
    "Word",
    "name_key",
    "tidy_name",
]

_MODULES = "errors captions cues geometry names.keys pictures result roles similarity speech"


def __getattr__(name: str) -> Any:
    """Imports a record when it is first asked for. Some need NumPy, which `castlist --help` has no time for."""
    if name not in __all__:
        raise AttributeError(name)
    modules = (import_module(f".{module}", __name__) for module in _MODULES.split())
    return next(getattr(module, name) for module in modules if hasattr(module, name))

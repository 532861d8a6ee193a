"""The face and voice behind each track and turn of a result. These are biometric data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...records import Embeddings, Floats, Result


@dataclass(frozen=True, slots=True, eq=False)
class Biometrics:
    layout: str = ""
    """Stands for the turns and tracks that the rows belong to."""
    voices: Embeddings | None = None
    """A row for each of `Result.turns`."""
    faces: Embeddings | None = None
    """A row for each of `Result.faces`."""
    portraits: tuple[bytes, ...] = ()
    """A JPEG, or nothing, for each of `Result.faces`."""

    def portraits_by_person(self, result: Result) -> dict[str, bytes]:
        """Each person's picture, from the track that shows them largest and longest."""
        seen = [(face, portrait) for face, portrait in zip(result.faces, self.portraits, strict=False) if portrait]
        seen.sort(key=lambda pair: min(pair[0].span.duration, 5) * (pair[0].box.height if pair[0].box else 0))
        return {face.person: portrait for face, portrait in seen}

    def has_any(self, turns: Sequence[int], faces: Sequence[int]) -> bool:
        """Whether anything is kept of these turns and tracks."""
        sides = (self.voices, turns), (self.faces, faces)
        has_vector = any(not np.isnan(side.vectors[list(rows)]).all() for side, rows in sides if side)
        return has_vector or any(self.portraits[face] for face in faces if self.portraits)

    def without(self, turns: Sequence[int], faces: Sequence[int]) -> "Biometrics":
        gone = set(faces)
        return Biometrics(
            self.layout,
            self.voices and replace(self.voices, vectors=_blanked(self.voices.vectors, turns)),
            self.faces and replace(self.faces, vectors=_blanked(self.faces.vectors, faces)),
            tuple(b"" if position in gone else portrait for position, portrait in enumerate(self.portraits)),
        )


def _blanked(vectors: Floats, rows: Sequence[int]) -> Floats:
    copy = vectors.copy()
    copy[list(rows)] = np.nan
    return copy

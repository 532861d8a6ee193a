"""Groups face tracks into people."""

from collections.abc import Sequence

import numpy as np

from ...records import Calibration, Embeddings, FaceTrack
from ...records.geometry import SpanIndex
from ...records.similarity import distances
from ..clustering import average_linkage
from .tracking import FollowedFace

# In log odds. Most pairs of tracks are two people, and fusion can join clusters but is slow to split them.
MIN_LOG_ODDS = 1.5
# Two faces seen at once are seldom one person, but a guest can sit beside footage of himself.
SEEN_TOGETHER_LOG_ODDS = -6.0
MIN_TOGETHER_S = 0.5


def cluster_faces(
    faces: Sequence[FollowedFace], model: str, calibration: Calibration
) -> tuple[tuple[FaceTrack, ...], Embeddings | None]:
    known = [(index, face.vector) for index, face in enumerate(faces) if face.vector is not None]
    if not known:
        return tuple(FaceTrack(face.span, None, face.box) for face in faces), None
    rows, vectors = [index for index, _ in known], np.stack([vector for _, vector in known])
    apart = distances(vectors, vectors)
    spans = [faces[row].span for row in rows]
    index = SpanIndex(spans)
    for first, span in enumerate(spans):
        together = [other for other in index.overlapping(span) if span.overlap(spans[other]) >= MIN_TOGETHER_S]
        apart[first, together] -= SEEN_TOGETHER_LOG_ODDS / calibration.slope
    labels = average_linkage(apart, calibration.even_distance - MIN_LOG_ODDS / calibration.slope)
    clusters = {row: f"f{label + 1}" for row, label in zip(rows, labels, strict=True)}
    matrix = np.full((len(faces), vectors.shape[1]), np.nan, np.float32)
    matrix[rows] = vectors
    tracks = tuple(FaceTrack(face.span, clusters.get(row), face.box) for row, face in enumerate(faces))
    return tracks, Embeddings(model, matrix, calibration)

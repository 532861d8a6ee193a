"""Groups turns or faces when their number is not known."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ..records import Floats

Labels = NDArray[np.intp]


def average_linkage(distances: Floats, max_distance: float) -> Labels:
    """A cluster for each row, such that no two clusters are within `max_distance` on average."""
    if len(distances) < 2:
        return np.zeros(len(distances), np.intp)
    tree = linkage(squareform(np.maximum(distances, 0), checks=False), "average")
    return in_order_of_appearance(fcluster(tree, max_distance, "distance"))


def in_order_of_appearance(labels: Labels) -> Labels:
    _, firsts, positions = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[positions]

"""A picture in memory."""

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Rows, columns, and the channels blue, green, red."""

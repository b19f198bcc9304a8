"""The problem on which cascade-correlation made its name."""

import numpy as np
from numpy.typing import NDArray


def two_spirals() -> tuple[NDArray[np.float64], NDArray[np.int_]]:
    """194 points on two spirals that wind three times round each other, and the spiral of each."""
    step = np.arange(97)
    angle, radius = step * np.pi / 16, 6.5 * (104 - step) / 104
    spiral = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
    return np.vstack([spiral, -spiral]), np.repeat([1, 0], 97)

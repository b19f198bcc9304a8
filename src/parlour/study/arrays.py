"""Names for the types of array that the whole suite passes around."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Array = Any  # NumPy's or JAX's
Weights = Mapping[str, Array]

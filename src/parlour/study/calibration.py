"""Do things given a chance of 30% happen 30% of the time?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour.study.stats import Interval, share_interval

N_BINS = 10
_MIN_GROUPS = 10


class CalibrationBin(NamedTuple):
    """Events given similar chances: their mean chance, the share that happened, and how many."""

    predicted: float
    observed: Interval
    events: int


def calibration_bins(
    chances: NDArray[np.floating], happened: NDArray[np.bool_], groups: NDArray[np.integer]
) -> tuple[CalibrationBin, ...]:
    """The points of a calibration plot. A bin with too few groups for an interval is left out."""
    bins = bin_of(chances)
    members = (bins == index for index in range(N_BINS))
    return tuple(
        CalibrationBin(
            float(chances[rows].mean()),
            share_interval(happened[rows], groups[rows]),
            int(rows.sum()),
        )
        for rows in members
        if len(np.unique(groups[rows])) >= _MIN_GROUPS
    )


def calibration_error(predicted: ArrayLike, observed: ArrayLike, weights: ArrayLike) -> float:
    """The weighted mean gap, over bins, between the chance given and the share that happened."""
    return float(np.average(np.abs(np.subtract(predicted, observed)), weights=np.asarray(weights)))


def bin_of(chances: NDArray[np.floating]) -> NDArray[np.int64]:
    """Which of `N_BINS` bins of equal width each chance falls in."""
    # Rules give round chances such as 3/5. Rounding keeps them in one bin on every machine.
    scaled = (chances.astype(np.float64) * N_BINS).round(9)
    return np.minimum(scaled.astype(np.int64), N_BINS - 1)

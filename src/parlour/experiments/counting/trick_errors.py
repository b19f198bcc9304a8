"""How close predicted tricks come, with intervals that allow for both deals and seeds.

Predictions are tricks, in the shape (rows,) or (seeds, rows).
"""

import numpy as np

from parlour.bridge.encodings import TRICK_STEP
from parlour.experiments.counting.contracts import Contracts
from parlour.study import Interval
from parlour.study.arrays import Floats
from parlour.study.stats import crossed_interval


def rmse(predicted: Floats, test: Contracts) -> Interval:
    """The root mean squared error, in tricks."""
    square = crossed_interval((predicted - test.tricks) ** 2, test.deal)
    return Interval(*(max(value, 0.0) ** 0.5 for value in square))


def rmse_gain(predicted: Floats, rival: Floats, test: Contracts, level: float = 0.95) -> Interval:
    """How many tricks lower the RMSE of `predicted` is than its rival's, paired row by row."""
    ours, theirs = (predicted - test.tricks) ** 2, (rival - test.tricks) ** 2
    # a − b = (a² − b²) / (a + b) turns a difference of squared errors into one of RMSEs.
    both = float(np.sqrt(ours.mean()) + np.sqrt(theirs.mean())) or 1.0
    return Interval(*(value / both for value in crossed_interval(theirs - ours, test.deal, level)))


def worst_climb(stages: Floats, test: Contracts) -> Interval:
    """The most that the RMSE rises from one stage to any later one, as a mean over the seeds.

    `stages` has the shape (seeds, stages, rows).
    """
    curves = np.sqrt(np.mean((stages - test.tricks) ** 2, axis=2))
    peaks = (curves - np.minimum.accumulate(curves, axis=1)).argmax(axis=1)
    troughs = [curve[: peak + 1].argmin() for curve, peak in zip(curves, peaks, strict=True)]
    seeds = range(len(stages))
    return rmse_gain(stages[seeds, troughs], stages[seeds, peaks], test)


def scores(
    predicted: Floats, test: Contracts, rival: Floats | None = None, level: float = 0.95
) -> dict[str, float]:
    """The MSE on the paper's scale, the RMSE, the shares of near misses, and any `rival`'s gap."""
    error = rmse(predicted, test)
    misses = np.abs(np.clip(np.rint(predicted), 0, 13) - test.tricks)
    return {
        "MSE": (error.estimate * TRICK_STEP) ** 2,
        **error.columns("RMSE"),
        "exact": float(np.mean(misses == 0)),
        "within 1": float(np.mean(misses <= 1)),
        "within 2": float(np.mean(misses <= 2)),
    } | ({} if rival is None else rmse_gain(predicted, rival, test, level).columns("gain"))

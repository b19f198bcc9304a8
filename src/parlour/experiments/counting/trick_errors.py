"""How close predicted tricks come, with intervals that allow for both deals and seeds.

Predictions are tricks, in the shape (rows,) or (seeds, rows).
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parlour.bridge.encodings import TRICK_STEP
from parlour.experiments.counting.contracts import Outcomes
from parlour.study import Interval
from parlour.study.arrays import Floats
from parlour.study.stats import crossed_interval


def rmse(predicted: Floats, test: Outcomes) -> Interval:
    """The root mean squared error, in tricks."""
    square = crossed_interval((predicted - test.tricks) ** 2, test.deal)
    return Interval(*(max(value, 0.0) ** 0.5 for value in square))


def rmse_gain(predicted: Floats, rival: Floats, test: Outcomes, level: float = 0.95) -> Interval:
    """How many tricks lower the RMSE of `predicted` is than its rival's, paired row by row."""
    ours, theirs = (predicted - test.tricks) ** 2, (rival - test.tricks) ** 2
    # a − b = (a² − b²) / (a + b) turns a difference of squared errors into one of RMSEs.
    both = float(np.sqrt(ours.mean()) + np.sqrt(theirs.mean())) or 1.0
    return Interval(*(value / both for value in crossed_interval(theirs - ours, test.deal, level)))


def worst_climb(stages: Floats, test: Outcomes) -> Interval:
    """The most that the RMSE rises from one stage to any later one, as a mean over the seeds.

    `stages` has the shape (seeds, stages, rows).
    """
    curves = np.sqrt(np.mean((stages - test.tricks) ** 2, axis=2))
    seeds, peaks = (
        range(len(stages)),
        (curves - np.minimum.accumulate(curves, axis=1)).argmax(axis=1),
    )
    troughs = [curve[: peak + 1].argmin() for curve, peak in zip(curves, peaks, strict=True)]
    return rmse_gain(stages[seeds, troughs], stages[seeds, peaks], test)


def gain_table(gains: Mapping[Any, Interval], *names: str) -> pd.DataFrame:
    """A row a gain, labelled by its kind of contract and by what `names` names."""
    rows = {key: gain.columns("gain") for key, gain in gains.items()}
    return pd.DataFrame(rows).T.rename_axis(["contracts", *names])


def scores(predicted: Floats, test: Outcomes) -> dict[str, float]:
    """The MSE on the paper's 0.1..0.9 scale, the RMSE in tricks, and the shares of near misses."""
    error = rmse(predicted, test)
    misses = np.abs(np.clip(np.rint(predicted), 0, 13) - test.tricks)
    return {
        "MSE": (error.estimate * TRICK_STEP) ** 2,
        **error.columns("RMSE"),
        "exact": float(np.mean(misses == 0)),
        "within 1": float(np.mean(misses <= 1)),
        "within 2": float(np.mean(misses <= 2)),
    }

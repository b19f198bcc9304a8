"""How close predicted tricks come, with intervals that allow for both deals and seeds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from parlour.bridge.counting.contracts import Contracts
from parlour.bridge.encodings import TRICK_STEP
from parlour.study import Interval, mean_interval

Predictions = NDArray[np.float64]  # tricks, as (rows,) or (seeds, rows)


def crossed_interval(values: ArrayLike, deal: ArrayLike, level: float = 0.95) -> Interval:
    """The mean of (seeds, rows) `values`, allowing for the luck of both the deals and the seeds.

    The variance due to deals (clustered, since a deal has several rows) and that due to seeds are
    added, with Welch and Satterthwaite's degrees of freedom. Their interaction is counted in
    both, so the interval errs on the wide side.
    """
    table = np.atleast_2d(np.asarray(values, dtype=np.float64))
    by_deal = mean_interval(table.mean(axis=0), deal, level)
    if len(table) == 1 or not (seed_variance := table.mean(axis=1).var(ddof=1) / len(table)):
        return by_deal
    quantile, deal_freedom = (1 + level) / 2, len(np.unique(np.asarray(deal))) - 1
    deal_variance = ((by_deal.high - by_deal.estimate) / stdtrit(deal_freedom, quantile)) ** 2
    variance = deal_variance + seed_variance
    freedom = variance**2 / (deal_variance**2 / deal_freedom + seed_variance**2 / (len(table) - 1))
    margin = float(stdtrit(freedom, quantile) * np.sqrt(variance))
    return Interval(by_deal.estimate, by_deal.estimate - margin, by_deal.estimate + margin)


def corrected_level(comparisons: int) -> float:
    """Bonferroni's level, at which this many intervals all hold with a chance of at least 95%."""
    return 1 - 0.05 / comparisons


def rmse(predicted: Predictions, test: Contracts) -> Interval:
    """The root mean squared error, in tricks."""
    square = crossed_interval((predicted - test.tricks) ** 2, test.deal)
    return Interval(*(max(value, 0.0) ** 0.5 for value in square))


def rmse_gain(
    predicted: Predictions, rival: Predictions, test: Contracts, level: float = 0.95
) -> Interval:
    """How many tricks lower the RMSE of `predicted` is than its rival's, paired row by row."""
    ours, theirs = (predicted - test.tricks) ** 2, (rival - test.tricks) ** 2
    # a − b = (a² − b²) / (a + b) turns a difference of squared errors into one of RMSEs.
    both = float(np.sqrt(ours.mean()) + np.sqrt(theirs.mean())) or 1.0
    return Interval(*(value / both for value in crossed_interval(theirs - ours, test.deal, level)))


def scores(predicted: Predictions, test: Contracts) -> dict[str, float]:
    """The MSE on the paper's 0.1..0.9 scale, the RMSE in tricks, and the shares of near misses."""
    error = rmse(predicted, test)
    misses = np.abs(np.clip(np.rint(predicted), 0, 13) - test.tricks)
    return {
        "MSE": (error.estimate * TRICK_STEP) ** 2,
        **columns("RMSE", error),
        "exact": float(np.mean(misses == 0)),
        "within 1": float(np.mean(misses <= 1)),
        "within 2": float(np.mean(misses <= 2)),
    }


def columns(name: str, interval: Interval) -> dict[str, float]:
    """An interval as three columns of a table."""
    return dict(zip((name, f"{name} low", f"{name} high"), interval, strict=True))

"""What the bidding rules bid, and what they gain on each other."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parlour.bridge import Deals, Strain
from parlour.bridge.deals import holding_masks
from parlour.bridge.points import PointCount
from parlour.bridge.scoring import imps
from parlour.experiments.counting.bidding import chances_by_count, choices, results
from parlour.experiments.counting.fitting import fit_count
from parlour.study import Interval
from parlour.study.arrays import Floats
from parlour.study.stats import crossed_interval


def rule_table(count: PointCount, train: Deals, totals: Sequence[int]) -> pd.DataFrame:
    """The commonest bid of a count's rule, not vulnerable, by points and the best major fit."""
    levels, strains = choices(chances_by_count(count, train, train), vulnerable=False)
    names = np.array(["M", "M", "m", "m", "NT"])[strains]
    bids = pd.Series(np.where(levels, np.char.add(levels.astype(str), names), "Pass"))
    majors = np.bitwise_count(holding_masks(train.owners)[:, ::2, :2]).sum(axis=1).max(axis=1)
    fits = np.array(["7 or fewer", "8", "9 or more"])[majors.clip(7, 9) - 7]
    points = count(train)[:, ::2].sum(axis=1).round().astype(int)
    table = bids.groupby([fits, points]).agg(lambda each: each.mode()[0]).unstack()
    table = table.reindex(columns=list(totals)).fillna("")
    return table.rename_axis(index="best major fit", columns=f"{count.name} points")


def by_fitted_count(train: Deals, test: Deals) -> Floats:
    """`chances_by_count` for our two counts, for suits and no-trump, both fitted on `train`."""
    suits, no_trump = fit_count(train, "suits"), fit_count(train, "no-trump")
    return chances_by_count(
        lambda deals, trumps: (no_trump if trumps == Strain.NT else suits)(deals, trumps),
        train,
        test,
    )


def gain(
    ours: Sequence[Floats], theirs: Sequence[Floats], test: Deals, vulnerable: bool
) -> Interval:
    """IMPs a board gained by bidding on `ours`, which may cover only the first of the deals.

    Each side has trick chances from each training set, or one lot that stands for them all.
    """
    n = len(ours[0])
    first, second = (
        np.array([results(chances[:n], test[:n], vulnerable) for chances in side])
        for side in (ours, theirs)
    )
    return crossed_interval(imps(first - second), np.arange(n))

"""Rules of thumb such as "26 points give eight tricks", measured on solved deals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.cards import Strain
from parlour.bridge.deals import Deals
from parlour.bridge.points import PointCount, counted
from parlour.study import Criterion, Interval, Verdict, proportion_interval


@dataclass(frozen=True)
class Threshold:
    """A side with `points` or more takes `tricks` on at least the share `promise` of deals.

    The side picks its better declarer and, unless `no_trump`, its best strain. Without a
    `promise` the share is only measured.
    """

    count: PointCount
    points: float
    tricks: int
    promise: float | None = None
    no_trump: bool = False

    def outcomes(self, deals: Deals) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The points of both sides of every deal, and whether each takes the tricks."""
        points = counted(self.count, deals, Strain.NT).reshape(-1, 2, 2).sum(axis=1)
        table = deals.solved_tricks[:, Strain.NT :] if self.no_trump else deals.solved_tricks
        best = table.max(axis=1).reshape(-1, 2, 2).max(axis=1)
        return points.ravel(), best.ravel() >= self.tricks

    def tally(self, deals: Deals, exactly: bool = False) -> tuple[int, int]:
        """How many sides with the points take the tricks, and how many have the points."""
        points, made = self.outcomes(deals)
        cases = made[points == self.points if exactly else points >= self.points]
        return int(cases.sum()), len(cases)

    def share(self, deals: Deals) -> Interval | None:
        """The share on which the rule holds, or None if no side has the points.

        Only one side can hold over half of the points, so such cases are independent.
        """
        made, cases = self.tally(deals)
        return proportion_interval(made, cases) if cases else None

    def verdict(self, deals: Deals) -> Verdict:
        """Whether the share is clearly above or below the promise; else the deals can't tell."""
        if self.promise is None or not (share := self.share(deals)):
            return Verdict.INCONCLUSIVE
        return Criterion.above(self.promise).judge(share)

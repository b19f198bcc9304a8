"""Point counts ranked by how well each one's total predicts tricks on unseen deals."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from parlour.bridge.deals import Deals
from parlour.bridge.points import PointCount, named_counts
from parlour.experiments.counting.fitting import divisions, predict_by_count
from parlour.experiments.counting.trick_errors import rmse_gain, scores
from parlour.study import Interval


class League:
    """`compare_counts`'s league on one given split, as earlier copies of notebook 03 call it."""

    def __init__(self, train: Deals, test: Deals) -> None:
        self._train, self._test = divisions(train), divisions(test)

    def table(self, counts: Sequence[PointCount]) -> pd.DataFrame:
        """Each count's scores on the test deals, by division, in the order given."""
        rows = {
            (division, count.name): scores(
                predict_by_count(count, self._train[division], test), test
            )
            for division, test in self._test.items()
            for count in named_counts(counts).values()
        }
        return pd.DataFrame(rows).T.rename_axis(["contracts", "count"])

    def gain(self, count: PointCount, rival: PointCount, division: str, level: float) -> Interval:
        """How many tricks lower a count's RMSE is than its rival's, clustered by deal."""
        train, test = self._train[division], self._test[division]
        ours, theirs = (predict_by_count(each, train, test) for each in (count, rival))
        return rmse_gain(ours, theirs, test, level)


def weights_table(counts: Sequence[PointCount]) -> pd.DataFrame:
    """Every count's weights, one column a count."""
    longest = max(len(count.lengths) for count in counts)
    weights = {
        count.name: replace(
            count,
            # Spell out the defaults, so that a row means the same in every column.
            lengths=count.lengths + count.lengths[-1:] * (longest - len(count.lengths)),
            trump_honours=count.trump_honours or count.honours,
        ).weights()
        for count in named_counts(counts).values()
    }
    table = pd.DataFrame(weights, dtype=float).fillna(0.0).rename_axis("points for")
    return table.loc[sorted(table.index, key=_section)]


def _section(label: str) -> tuple[int, int]:
    """Honours first, then trumps, then lengths in order, then the pattern."""
    if label.startswith("length"):
        return 2, int(label.removeprefix("length").removesuffix("+"))
    return 0 if len(label) == 1 else 1 if "trump" in label else 3, 0

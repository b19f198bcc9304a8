"""Point counts ranked by how well each one's total predicts tricks on unseen deals."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from parlour.bridge.deals import Deals
from parlour.bridge.points import PointCount
from parlour.experiments.counting.contracts import Contracts, contracts
from parlour.experiments.counting.fitting import predict_by_count, with_a_fit
from parlour.experiments.counting.trick_errors import rmse_gain, scores
from parlour.study import Interval


class League:
    """Three divisions: "no-trump", all "suits", and "suit fits" of eight or more trumps."""

    def __init__(self, train: Deals, test: Deals) -> None:
        self._train, self._test = _divisions(train), _divisions(test)

    def table(self, counts: Sequence[PointCount]) -> pd.DataFrame:
        """Each count's scores on the test deals, by division, in the order given."""
        rows = {
            (division, count.name): scores(
                predict_by_count(count, self._train[division], test), test
            )
            for division, test in self._test.items()
            for count in _named_apart(counts)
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
        for count in _named_apart(counts)
    }
    table = pd.DataFrame(weights, dtype=float).fillna(0.0).rename_axis("points for")
    return table.loc[sorted(table.index, key=_section)]


def _section(label: str) -> tuple[int, int]:
    """Honours first, then trumps, then lengths in order, then the pattern."""
    if label.startswith("length"):
        return 2, int(label.removeprefix("length").removesuffix("+"))
    return 0 if len(label) == 1 else 1 if "trump" in label else 3, 0


def _divisions(deals: Deals) -> dict[str, Contracts]:
    suits = contracts(deals, "suits")
    return {
        "no-trump": contracts(deals, "no-trump"),
        "suits": suits,
        "suit fits": with_a_fit(suits),
    }


def _named_apart(counts: Sequence[PointCount]) -> Sequence[PointCount]:
    names = [count.name for count in counts]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"two counts share the name {min(repeated)!r}")
    return counts

"""What notebooks 02 and 03 share: their parameters, their deals and their dot plots."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge.deals import Deals
from parlour.ccnn import CascadeCorrelationRegressor
from parlour.experiments.counting.contracts import FEWEST_DEALS, load_split
from parlour.study import Experiment
from parlour.study.errors import require_int
from parlour.study.plots import dots_figure

_LEAST = {"n_train": FEWEST_DEALS, "n_test": FEWEST_DEALS, "max_hidden": 1, "n_seeds": 1, "seed": 0}


class CascadeStudy(Experiment):
    """An experiment that trains cascades on solved deals."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        for name, least in _LEAST.items():
            require_int(name, parameters[name], least)
        settings = {name: parameters[name] for name in ("n_candidates", "solver")}
        CascadeCorrelationRegressor(**settings)._checked_solver()

    def load_split(self, path: str | None, n_train: int, n_test: int, n_jobs: int) -> list[Deals]:
        """The training and test deals, with their checksums on record."""
        train, test = load_split(path, n_train, n_test, n_jobs)
        self.uses("training deals", train.checksum)
        self.uses("test deals", test.checksum)
        return [train, test]


def interval_figure(
    table: pd.DataFrame, column: str, title: str, label: str, zero: bool = False
) -> Figure:
    """A column and its limits, one panel for each value of the table's first index level.

    With `zero`, those above zero are in blue. Without it, the lowest is.
    """
    panels = {name.capitalize(): table.loc[name].loc[:, column:] for name in table.index.unique(0)}
    if zero:
        return dots_figure(panels, title, label, 0, lambda rows: rows[f"{column} low"] > 0)
    return dots_figure(panels, title, label, None, lambda rows: rows[column] == rows[column].min())

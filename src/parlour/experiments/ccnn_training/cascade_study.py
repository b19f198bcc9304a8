"""What notebooks 02 and 03 share: their parameters, their deals and their dot plots."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge.deals import Deals
from parlour.ccnn import CascadeCorrelationRegressor
from parlour.experiments.counting.contenders import Results
from parlour.experiments.counting.contracts import FEWEST_DEALS, draw_split
from parlour.study import Experiment, step
from parlour.study.errors import require_int
from parlour.study.files import array_checksum
from parlour.study.plots import dots_figure

GAIN = ["gain", "gain low", "gain high"]
SCOPES = {"all": "all contracts", "suits": "suits", "no-trump": "no-trump"}
_LEAST = {"n_train": FEWEST_DEALS, "n_test": FEWEST_DEALS, "max_hidden": 1, "n_seeds": 1, "seed": 0}


class CascadeStudy(Experiment):
    """An experiment that trains cascades on solved deals."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        for name, least in _LEAST.items():
            require_int(name, parameters[name], least)
        settings = {name: parameters[name] for name in ("n_candidates", "solver")}
        CascadeCorrelationRegressor(**settings)._checked_solver()
        if (path := parameters["deals_path"]) and not Path(path).expanduser().exists():
            raise ValueError(f"deals_path={path!r}: there is no such file or folder")

    @step
    def show_deals(self, protocol: Mapping[str, Any]) -> None:
        """Record the deals that a protocol draws, and say how far its training sets differ."""
        settings = dict(protocol)
        sets, test = draw_split(settings.pop("deals_path"), **settings)
        owners = np.vstack([deals.owners for deals in sets])
        self.uses(
            "training deals", array_checksum(owners, np.vstack([d.solved_tricks for d in sets]))
        )
        self.uses("test deals", test.checksum)
        self.say(
            f"Training sets: **{len(sets)}** of {len(sets[0]):,} deals, which hold "
            f"{len(Deals(owners).distinct()):,} different deals. "
            f"Test deals: **{len(test):,}** others."
        )


def runs_of(table: pd.DataFrame) -> Results:
    """The runs in a table of `compare_models`."""
    return dict(zip(table.index, table["run"], strict=True))


def errors_of(table: pd.DataFrame) -> pd.DataFrame:
    """The errors in a table of `compare_models`, for suits and for no-trump."""
    return table.drop("all", level="contracts").drop(columns=[*GAIN, "run"])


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

"""What notebooks 02 and 03 share: their parameters, their deals and their dot plots."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from parlour.ccnn import CascadeCorrelationRegressor
from parlour.experiments.counting.contracts import FEWEST_DEALS, draw_split, provenance
from parlour.study import Experiment, Interval, step
from parlour.study.errors import require_ints
from parlour.study.plots import dots_figure, interval_table

GAIN = ["gain", "gain low", "gain high"]
SCOPES = {"all": "all contracts", "suits": "suits", "no-trump": "no-trump"}


class CascadeStudy(Experiment):
    """An experiment that trains cascades on solved deals."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        require_ints(parameters, n_train=FEWEST_DEALS, n_test=FEWEST_DEALS)
        require_ints(parameters, max_hidden=1, n_seeds=1, seed=0)
        settings = {name: parameters[name] for name in ("n_candidates", "solver")}
        CascadeCorrelationRegressor(**settings)._checked_solver()

    @step
    def show_deals(self, protocol: Mapping[str, Any]) -> None:
        """Record the deals that a protocol draws, and say how far its training sets differ."""
        settings = dict(protocol)
        sets, test = draw_split(settings.pop("deals_path"), **settings)
        for name in ("training deals", "test deals"):
            self.uses(name, provenance(sets, test, settings["seed"])[name])
        self.say(
            f"Training sets: **{len(sets)}** of {len(sets[0]):,} deals, which hold "
            f"{len(sum(sets[1:], sets[0]).distinct()):,} different deals. "
            f"Test deals: **{len(test):,}** others."
        )

    def _weigh(
        self, id: str, values: Mapping[Any, Interval], fair: Mapping[str, Any], **claim: Any
    ) -> None:
        """Judge a claim by its value under each reading, or by its one value if there is no choice.

        `fair` names the choices that key the `values`, in order, and the options that decide.
        """
        if len(values) > 1:
            table = interval_table(values, *fair)
            self.readings(id, table, axis=claim["measured"], chosen=fair, **claim)
        else:
            self.claim(id, value=next(iter(values.values())), **claim)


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

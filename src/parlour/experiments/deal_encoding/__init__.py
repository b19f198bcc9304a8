"""Notebook 01: how a deal becomes numbers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parlour.bridge import Deal, Deals, Strain
from parlour.bridge.dataset import load_solved_deals
from parlour.experiments.counting.contracts import contracts
from parlour.experiments.deal_encoding import deal_figures as figures
from parlour.experiments.deal_encoding.odds import odds_table
from parlour.study import Experiment, Interval, mean_interval, step
from parlour.study.errors import require_int

__all__ = ["DealEncoding", "contracts", "load_solved_deals", "odds_table"]


class DealEncoding(Experiment):
    """Draws one deal's inputs, and records what a set of deals is like."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        n_deals = require_int("n_deals", parameters["n_deals"], 2)
        require_int("example", parameters["example"], 0, n_deals - 1)
        if (path := parameters["deals_path"]) is not None and not Path(path).exists():
            raise ValueError(f"deals_path: there is no file or folder {path!r}")

    @step
    def results(self, tricks: NDArray[np.int8]) -> pd.DataFrame:
        """One deal's double dummy table."""
        strains = pd.Index([strain.symbol for strain in Strain], name="strain")
        return self.table("example_tricks", pd.DataFrame(tricks, strains, figures.SEATS))

    @step
    def draw(self, encoding: str, deal: Deal) -> None:
        """The deal's inputs under `owner`, `rank_suit` or `one_hot`."""
        figure = getattr(figures, f"{encoding}_figure")(deal)
        self.figure(encoding, figure, f"A grid of the {encoding} inputs of the deal {deal}.")

    @step
    def points(self, counted: Mapping[str, Any]) -> pd.DataFrame:
        """Each hand's points under each count."""
        table = pd.DataFrame(counted, figures.SEATS).T.rename_axis("count")
        return self.table("example_points", table)

    @step
    def leader_matters(self, on_deal: NDArray[np.bool_]) -> None:
        """The share of deals on which it does."""
        measured = "Deals on which some result depends on which defender leads"
        self.finding(
            "leader-matters", measured=measured, value=mean_interval(on_deal), number_format=".1%"
        )

    @step
    def targets(self, deals: Deals) -> None:
        """How often each number of tricks is taken."""
        self.uses("deals", deals.checksum)
        alt = "The share of results with each number of tricks, in suits and in no-trump."
        self.figure("tricks", figures.tricks_figure(deals), alt)

    @step
    def fairness(self, odds: pd.DataFrame, p_value: float) -> None:
        """The shares seen against the exact chances, and the p-value of them all together."""
        alt = "Shares of hand patterns, fits and point totals, against their exact chances."
        self.figure("odds", figures.odds_figure(self.table("odds", odds)), alt)
        measured = f"Smallest p-value of {len(odds)} tests of fair dealing, Bonferroni-corrected"
        self.finding(
            "fair-deals", measured=measured, value=Interval.exact(p_value), number_format=".2g"
        )

"""Notebook 06: the trick predictor's accuracy."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython.display import display

from parlour.bridge.deals import Deals
from parlour.bridge.predictor.deal_split import TEST_END, TEST_START, Split, first, split_deals
from parlour.bridge.predictor.model import Predictor
from parlour.bridge.solver import cpu_time
from parlour.experiments.trick_prediction import accuracy
from parlour.experiments.trick_prediction import accuracy_figures as figures
from parlour.experiments.trick_prediction.accuracy import side_by_side, simpler_models
from parlour.experiments.trick_prediction.studies import load_studies
from parlour.study import Experiment, step
from parlour.study.arrays import Floats
from parlour.study.errors import require_int, require_ints

__all__ = [
    "TrickPrediction",
    "cpu_time",
    "first",
    "load_studies",
    "side_by_side",
    "simpler_models",
    "split_deals",
]


class TrickPrediction(Experiment):
    """Scores predicted tables, and draws and records the scores."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        n_test = require_int("n_test", parameters["n_test"], 20, TEST_END - TEST_START)
        require_ints(parameters, n_rival_deals=20, n_seeds=1, seed=0)
        for name, least in {"n_timed": 1, "n_misses": 0}.items():
            require_int(name, parameters[name], least, n_test)
        try:
            Predictor.load(parameters["weights_path"])
        except (OSError, ValueError) as error:
            raise ValueError(f"weights_path: {error}") from None

    @step
    def score(self, predicted: Floats, test: Deals) -> None:
        """The headline: the network's shares exactly right and within a trick."""
        self.uses("test deals", test.checksum)
        for kind in accuracy.STRAINS:
            for within, name in enumerate(("exactly right", "within one trick")):
                self.finding(
                    f"{kind} {name}".replace(" ", "-"),
                    measured=f"Double dummy results that our network gets {name}, in {kind}",
                    value=accuracy.over_deals(accuracy.hits(predicted, test, kind, within)),
                    number_format=".1%",
                )

    @step
    def compare(
        self, models: Mapping[str, Floats], test: Deals, published: figures.Published
    ) -> pd.DataFrame:
        """Every model's scores, drawn beside the published ones."""
        table = self.table("accuracy", accuracy.accuracy_table(models, test), exact=False)
        alt = "Each model's share of results exactly right, in suits and in no-trump."
        self.figure("ladder", figures.ladder_figure(table, published), alt)
        return table.round(3)

    @step
    def learning_curve(self, split: Split, weights_path: str | None) -> None:
        """The stored short runs, beside these weights on the same validation deals."""
        network, curve = Predictor.load(weights_path), load_studies()[0]
        self.uses("weights", network.checksum)
        full = accuracy.accuracy_table({"": network.predict(split.validation)}, split.validation)
        figure = figures.learning_curve_figure(
            self.table("learning_curve", curve), full.droplevel("model"), network.meta["n_train"]
        )
        self.figure("data", figure, "Accuracy against the number of solved training deals.")

    @step
    def ablations(self) -> None:
        """The stored short runs that each leave out one idea."""
        figure = figures.ideas_figure(self.table("ideas", load_studies()[1]))
        self.figure("ideas", figure, "The accuracy lost when each idea is left out.")

    @step
    def calibration(self, chances: Floats, test: Deals) -> pd.DataFrame:
        """How often each chance came true; returns the mean gap."""
        table = self.table("calibration", accuracy.calibration_table(chances, test), exact=False)
        alt = "The share of results that came true against the chance given to them."
        self.figure("calibration", figures.calibration_figure(table), alt)
        return (100 * accuracy.calibration_error(table)).round(1).to_frame("mean gap (points)")

    @step
    def worst_misses(self, predicted: Floats, test: Deals, n: int) -> None:
        """Draw the `n` deals with the largest errors."""
        misses = self.table("worst", accuracy.worst_misses(predicted, test, n), exact=False)
        for deal, strain, declarer, guess, exact in misses.to_numpy():
            self.say(
                f"{declarer} declares in {strain}: the network says **{guess:.1f}** tricks, "
                f"and the solver **{exact}**."
            )
            display(test[deal])  # type: ignore[no-untyped-call]

    @step(required=False)
    def race(self, test: Deals, n_solved: int, weights_path: str | None) -> pd.DataFrame:
        """Tables a second on one core, for the network and the solver."""
        rates = accuracy.tables_a_second(Predictor.load(weights_path), test, n_solved)
        return self.timings("speed", pd.Series(rates, name="tables a second").to_frame()).round(1)

"""What notebook 02 records."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parlour.bridge.encodings import encode, unscale_tricks
from parlour.ccnn import CascadeCorrelationClassifier, CascadeCorrelationRegressor
from parlour.experiments.ccnn_training import growth_figures as figures
from parlour.experiments.ccnn_training.cascade_study import CascadeStudy, interval_figure
from parlour.experiments.counting.contenders import Results, score_table
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.counting.trick_errors import gain_table, rmse_gain
from parlour.study import Criterion, Verdict, step
from parlour.study.arrays import Floats
from parlour.study.files import csv_text
from parlour.study.stats import corrected_level


class CascadeTraining(CascadeStudy):
    """The cascade's learning curves, and how it compares with simpler models."""

    def show_growth(
        self, toy: CascadeCorrelationClassifier, X: Floats, y: NDArray[np.int_]
    ) -> None:
        """Draw a classifier at four sizes, up to its best."""
        best = int(np.argmax([np.mean(labels == y) for labels in toy.staged_predict(X)]))
        figure = figures.growth_figure(toy, X, y, [0, min(2, best), (2 + best) // 2, best])
        self.figure("growth", figure, "A cascade's wiring and its map of the spirals as it grows")

    @step
    def show_learning(self, paper: Results) -> pd.DataFrame:
        """Draw the first seed's learning curves, and score the grown networks."""
        for count in dict.fromkeys(name for _, name in paper):
            alt = f"Training and test error by epoch and by unit, with {count} points"
            self.figure(f"learning_{count.lower()}", figures.learning_figure(paper, count), alt)
        runs = {key: pd.DataFrame(result.models[0].history_) for key, result in paper.items()}
        curves = pd.concat(runs, names=["contracts", "count"]).droplevel(2)
        self.export("curves.csv", csv_text(curves.rename(columns={"validation_loss": "test_loss"})))
        return self.table("paper_network", score_table(paper), tolerance=0.03).round(4)

    @step
    def judge_convergence(self, paper: Results, fall: Criterion) -> None:
        """Judge the fall in test error from no hidden unit to all of them."""
        gains, level = {}, corrected_level(len(paper))
        for (kind, count), (models, predicted, test, _) in paper.items():
            inputs = encode(test.hands, "owner", count)
            no_units = unscale_tricks([next(model.staged_predict(inputs)) for model in models])
            gains[kind, count] = rmse_gain(predicted, no_units, test, level)
        for kind in KINDS:
            self.claim(
                f"steady-convergence-{kind}",
                source="Dharmalingam, §7, figures 5 and 6",
                says=f"Training and test error converge steadily as the network grows ({kind})",
                measured=f"Fall in test RMSE, in tricks, as the network grows (Bamberger, {kind})",
                value=gains[kind, "Bamberger"],
                criterion=fall,
                note=f"With Work points: {gains[kind, 'Work']:+.3f}.",
                number_format="+.3f",
            )

    def show_weights(self, model: CascadeCorrelationRegressor) -> None:
        """Draw the frozen weights of a cascade that reads the 52 cards and four counts."""
        groups = {f"2{suit} to A{suit}": 13 for suit in "♠♥♦♣"} | {"points": 4}
        title = "The suit cascade's frozen weights (spades are trumps)"
        self.figure("weights", figures.weights_figure(model.network_, groups, title), title)

    @step
    def show_models(self, results: Results) -> pd.DataFrame:
        """Score and draw every model."""
        table = self.table("models", score_table(results), tolerance=0.1)
        title = "Test error by model (95% intervals; the lowest in blue)"
        learners = table.drop(index="Mean", level="model", errors="ignore")
        self.figure("models", interval_figure(learners, "RMSE", title, "RMSE (tricks)"), title)
        return table.round(4)

    @step
    def show_gains(self, results: Results, name: str) -> pd.DataFrame:
        """Compare one cascade with each model that is neither a cascade nor the mean."""
        rivals = [key for key in results if key[1] != "Mean" and not key[1].startswith("CCNN")]
        gains, level = {}, corrected_level(len(rivals))
        for kind, rival in rivals:
            ours, theirs = results[kind, name], results[kind, rival]
            gain = gains[kind, rival] = rmse_gain(
                ours.predicted, theirs.predicted, ours.test, level
            )
            if rival == "Linear":
                what = (
                    f"Tricks of RMSE that an early-stopped cascade gains on a linear model ({kind})"
                )
                self.finding(
                    f"cascade-over-linear-{kind}", measured=what, value=gain, number_format="+.3f"
                )
        return self.table("cascade_gain", gain_table(gains, "over"), tolerance=0.15).round(3)

    def show_predictions(self, results: Results, name: str) -> None:
        """Draw one model's predictions against the truth."""
        alt = "Predicted against true tricks, in suits and in no-trump"
        self.figure("predictions", figures.prediction_figure(results, name), alt)

    @step
    def show_times(self, results: Results, paper: Results) -> pd.DataFrame:
        """Record how long each model took to train."""
        self.claim(
            "training-time",
            source="Dharmalingam, §7",
            says="The time taken for training and testing was relatively minimal",
            measured="Training times of the cascade and its rivals, in the notebook",
            value=None,
            verdict=Verdict.NOT_TESTABLE,
            note="The paper gives no time and nothing to compare it with.",
        )
        seconds = {key: result.seconds for key, result in results.items()}
        seconds |= {(kind, f"Paper's CCNN, {n}"): run.seconds for (kind, n), run in paper.items()}
        table = pd.Series(seconds).unstack(0, sort=False).rename_axis("model")
        return self.timings("training_seconds", table).round(2)

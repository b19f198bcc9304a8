"""What notebook 02 records. Its `paper` and `results` are tables of `compare_models`, with runs."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parlour.bridge.encodings import encode, unscale_tricks
from parlour.experiments.ccnn_training import growth_figures as figures
from parlour.experiments.ccnn_training.cascade_study import (
    SCOPES,
    CascadeStudy,
    errors_of,
    interval_figure,
    runs_of,
)
from parlour.experiments.ccnn_training.layered_rival import Trials
from parlour.experiments.counting.contenders import Result
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.counting.trick_errors import gain_table, rmse, rmse_gain, worst_climb
from parlour.study import Criterion, Interval, Verdict, mean_interval, step
from parlour.study.arrays import Floats
from parlour.study.files import csv_text
from parlour.study.stats import corrected_level

_SECTION = "Dharmalingam, §4.1"


class CascadeTraining(CascadeStudy):
    """The cascade's learning curves, and how it compares with simpler models."""

    def show_growth(self, toy: Any, X: Floats, y: NDArray[np.int_]) -> None:
        """Draw a classifier at four sizes, up to its best."""
        best = int(np.argmax([np.mean(labels == y) for labels in toy.staged_predict(X)]))
        figure = figures.growth_figure(toy, X, y, [0, min(2, best), (2 + best) // 2, best])
        self.figure("growth", figure, "A cascade's wiring and its map of the spirals as it grows")

    @step
    def show_learning(self, paper: pd.DataFrame) -> pd.DataFrame:
        """Draw the first seed's learning curves, and score the grown networks."""
        runs = runs_of(paper.drop("all", level="contracts"))
        for count in paper.index.unique("model"):
            alt = f"Training and test error by epoch and by unit, with {count} points"
            self.figure(f"learning_{count.lower()}", figures.learning_figure(runs, count), alt)
        histories = {key: pd.DataFrame(run.models[0].history_) for key, run in runs.items()}
        curves = pd.concat(histories, names=["contracts", "count"]).droplevel(2)
        self.export("curves.csv", csv_text(curves.rename(columns={"validation_loss": "test_loss"})))
        return self.table("paper_network", errors_of(paper), exact=False).round(4)

    @step
    def judge_convergence(self, paper: pd.DataFrame, steady: Criterion) -> None:
        """Judge each test curve's worst climb, under whichever count makes it the worse."""
        climbs: dict[str, list[Interval]] = {scope: [] for scope in SCOPES}
        runs = runs_of(paper)
        for count in paper.index.unique("model"):
            stages = {str(kind): _stages(runs[kind, count]) for kind in KINDS}
            stages["all"] = np.concatenate(list(stages.values()), axis=2)
            for scope in SCOPES:
                climbs[scope].append(worst_climb(stages[scope], runs[scope, count].test))
        for scope, words in SCOPES.items():
            self.claim(
                "steady-convergence" if scope == "all" else f"steady-convergence-{scope}",
                source="Dharmalingam, §7, figures 5 and 6",
                says="The error on training and test deals converges steadily",
                measured=f"Worst climb of the test RMSE as units are added, in tricks ({words})",
                value=max(climbs[scope]),
                criterion=steady,
                evidence_for="" if scope == "all" else "steady-convergence",
                number_format=".3f",
            )

    def show_weights(self, run: Result) -> None:
        """Draw the frozen weights of a cascade that reads the 52 cards and four counts."""
        groups = {f"2{suit} to A{suit}": 13 for suit in "♠♥♦♣"} | {"points": 4}
        title = "The suit cascade's frozen weights (spades are trumps)"
        self.figure("weights", figures.weights_figure(run.models[0].network_, groups, title), title)

    @step
    def show_models(self, results: pd.DataFrame) -> pd.DataFrame:
        """Score and draw every model."""
        table = self.table("models", errors_of(results), exact=False)
        title = "Test error by model (95% intervals; the lowest in blue)"
        learners = table[table.index.get_level_values("model") != "Mean"]
        self.figure("models", interval_figure(learners, "RMSE", title, "RMSE (tricks)"), title)
        return table.round(4)

    @step
    def show_gains(self, results: pd.DataFrame, name: str) -> pd.DataFrame:
        """Compare one cascade with each model that is neither a cascade nor the mean."""
        runs = results["run"].drop("all", level="contracts")
        rivals = [key for key in runs.index if key[1] != "Mean" and not key[1].startswith("CCNN")]
        gains, level = {}, corrected_level(len(rivals))
        for kind, rival in rivals:
            ours, theirs = runs[kind, name], runs[kind, rival]
            gains[kind, rival] = rmse_gain(ours.predicted, theirs.predicted, ours.test, level)
            if rival == "Linear":
                self.finding(
                    f"cascade-over-linear-{kind}",
                    measured=f"The cascade's gain on a linear model, in tricks of RMSE ({kind})",
                    value=gains[kind, rival],
                    number_format="+.3f",
                )
        table = gain_table(gains, "over").assign(**{"its RMSE": results["RMSE"][rivals].to_numpy()})
        return self.table("cascade_gain", table, exact=False).round(3)

    def show_predictions(self, results: pd.DataFrame, name: str) -> None:
        """Draw one model's predictions against the truth."""
        figure = figures.prediction_figure(runs_of(results), name)
        self.figure("predictions", figure, "Predicted against true tricks, in suits and no-trump")

    @step
    def judge_speed(self, trials: Trials, faster: Criterion) -> None:
        """Judge how much more the net spends than the cascade to reach one training error."""
        alt = "Training error against arithmetic, for the cascade and the 52-25-1 net"
        self.figure("race", figures.race_figure(trials), alt)
        for unit, words in ("work", "arithmetic"), ("epoch", "epochs"):
            costs = np.sum([[trial.costs(unit) for trial in trials[k]] for k in KINDS], axis=0)
            logs = np.log(costs[:, 0] / costs[:, 1])
            known = len(logs) > 1 and np.isfinite(logs).all()
            self.claim(
                "learns-faster" if unit == "work" else "learns-faster-epochs",
                source=_SECTION,
                says="A cascade learns faster than a net of fixed shape",
                measured=f"How many times the cascade's {words} the 52-25-1 net needs to reach "
                "the same training error",
                value=Interval(*np.exp(mean_interval(logs))) if known else None,
                criterion=faster,
                verdict=Verdict.INCONCLUSIVE,
                evidence_for="" if unit == "work" else "learns-faster",
                note=""
                if known
                else "It takes two seeds, and cascades that reach the net's error.",
                number_format=".2f",
            )

    @step
    def judge_size(self, results: pd.DataFrame, name: str, rival: str, as_good: Criterion) -> None:
        """Judge a cascade that chose its size against a net whose size was given."""
        runs = results["run"]
        sizes = {kind: sorted(m.n_hidden_ for m in runs[kind, name].models) for kind in KINDS}
        ours, theirs = runs["all", name], runs["all", rival]
        self.claim(
            "finds-its-size",
            source=_SECTION,
            says="A cascade finds its own size",
            measured="What a cascade that stops itself gains on the 52-25-1 net, in tricks of RMSE",
            value=rmse_gain(ours.predicted, theirs.predicted, ours.test),
            criterion=as_good,
            note="Units kept: {} in suits, {} in no-trump.".format(*sizes.values()),
            number_format="+.3f",
        )

    @step
    def judge_structure(
        self, trials: Trials, runs: "pd.Series[Any]", as_good: Criterion
    ) -> pd.DataFrame:
        """Judge cascades that kept their units for new deals against those grown on these deals."""
        kept = {str(kind): np.array([t.predicted for t in trials[kind]]) for kind in KINDS}
        kept["all"] = np.hstack(list(kept.values()))
        afresh, test = np.roll(runs["all"].predicted, -1, axis=0), runs["all"].test
        changed = len({deals.checksum for deals in runs["suits"].training}) > 1
        self.claim(
            "keeps-its-structure",
            source=_SECTION,
            says="A cascade keeps what it has built when the training deals change",
            measured="What the old units gain on units grown afresh, in tricks of RMSE",
            value=rmse_gain(kept["all"], afresh, test) if changed else None,
            criterion=as_good,
            verdict=Verdict.INCONCLUSIVE,
            note="" if changed else "It takes two different sets of training deals.",
            number_format="+.3f",
        )
        rows = {}
        for kind in KINDS:
            shares = pd.DataFrame([trial.changed for trial in trials[kind]]).mean()
            rows[kind] = shares.add_prefix("hidden weights changed: ").to_dict() | {
                "RMSE, old units": rmse(kept[kind], runs[kind].test).estimate,
                "RMSE, grown afresh": rmse(runs[kind].predicted, runs[kind].test).estimate,
            }
        table = pd.DataFrame(rows).T.rename_axis("contracts")
        return self.table("new_deals", table, exact=False).round(3)

    @step
    def show_times(self, results: pd.DataFrame, paper: pd.DataFrame) -> pd.DataFrame:
        """Record how long each model took to train."""
        self.claim(
            "training-time",
            source="Dharmalingam, §7",
            says="Training and testing take relatively little time",
            measured="The paper gives no time, and nothing to compare it with",
            value=None,
            verdict=Verdict.NOT_TESTABLE,
        )
        named = paper["run"].rename(lambda count: f"Paper's CCNN, {count}", level="model")
        seconds = pd.concat([results["run"], named]).map(lambda run: run.seconds)
        table = pd.DataFrame({kind: seconds[kind] for kind in KINDS})
        return self.timings("training_seconds", table).round(2)


def _stages(run: Result) -> Floats:
    """The predicted tricks, in the shape (seeds, sizes, test rows)."""
    inputs = encode(run.test.hands, *run.parts)
    return unscale_tricks([list(model.staged_predict(inputs)) for model in run.models])

"""What notebook 02 records. Its `paper` and `results` are tables of `compare_models`, with runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parlour.bridge.encodings import unscale_tricks
from parlour.experiments.ccnn_training import growth_figures as figures
from parlour.experiments.ccnn_training.cascade_study import (
    GAIN,
    CascadeStudy,
    errors_of,
    interval_figure,
)
from parlour.experiments.ccnn_training.layered_rival import Trials
from parlour.experiments.counting.contenders import Result
from parlour.experiments.counting.contracts import KINDS, by_scope
from parlour.experiments.counting.trick_errors import rmse, rmse_gain, worst_climb
from parlour.study import Criterion, Interval, Verdict, mean_interval, step
from parlour.study.arrays import Floats
from parlour.study.files import csv_text
from parlour.study.plots import interval_table
from parlour.study.stats import corrected_level

_BACKGROUND: dict[str, Any] = {"source": "Dharmalingam, §4.1, after Fahlman", "background": True}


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
        runs: Any = {key: run for key, run in paper["run"].items() if run.models}
        for count in paper.index.unique("model"):
            alt = f"Training and test error by epoch and by unit, with {count} points"
            self.figure(f"learning_{count.lower()}", figures.learning_figure(runs, count), alt)
        histories = {key: pd.DataFrame(run.models[0].history_) for key, run in runs.items()}
        curves = pd.concat(histories, names=["contracts", "count"]).droplevel(2)
        self.export("curves.csv", csv_text(curves.rename(columns={"validation_loss": "test_loss"})))
        return self.table("paper_network", errors_of(paper), exact=False).round(4)

    @step
    def judge_convergence(
        self,
        paper: pd.DataFrame,
        steady: Criterion,
        readings: Mapping[Any, pd.DataFrame] = {},
        fair: Mapping[str, Any] = {},
    ) -> None:
        """Judge the test curves' worst climb in the `paper`'s table, or in each of `readings`."""
        id, measured = "steady-convergence", "Worst climb of the test RMSE, in tricks"
        claim: dict[str, Any] = {"source": "Dharmalingam, §7", "criterion": steady}
        claim["says"] = "The error on training and test deals converged steadily throughout"
        claim["number_format"] = ".3f"
        climbs = {key: _climbs(each)["all"] for key, each in (readings or {"": paper}).items()}
        self._weigh(id, climbs, fair, measured=measured, **claim)
        for kind, climb in _climbs(paper, KINDS).items():
            where = f"{measured} (the paper's network, {kind})"
            self.claim(f"{id}-{kind}", measured=where, value=climb, evidence_for=id, **claim)

    def show_weights(self, run: Result) -> None:
        """Draw the frozen weights of a cascade that reads the cards, the points and any flag."""
        groups = {f"2{suit} to A{suit}": 13 for suit in "♠♥♦♣"} | {"points": 4}
        groups |= {"\nno-trump": 1} if run.models[0].n_features_in_ > 56 else {}
        title = "The cascade's frozen weights (any trumps are spades)"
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
        table = interval_table(gains, "contracts", "over").set_axis(GAIN, axis=1)
        table["its RMSE"] = results["RMSE"][rivals].to_numpy()
        return self.table("cascade_gain", table, exact=False).round(3)

    def show_predictions(self, results: pd.DataFrame, name: str) -> None:
        """Draw one model's predictions against the truth."""
        figure = figures.prediction_figure(dict(results["run"]), name)
        self.figure("predictions", figure, "Predicted against true tricks, in suits and no-trump")

    @step
    def judge_speed(self, trials: Trials, faster: Criterion) -> None:
        """Judge how much more the net spends than the cascade to reach one training error."""
        alt = "Training error against arithmetic, for the cascade and the 52-25-1 net"
        self.figure("race", figures.race_figure(trials), alt)
        claim: dict[str, Any] = {"says": "A cascade learns at a faster rate", **_BACKGROUND}
        claim["number_format"] = ".2f"
        claim["measured"] = "The 52-25-1 net's cost over the cascade's, for one training error"
        work, epochs = _speed(trials, "work"), _speed(trials, "epoch")
        if work and epochs:
            costs = interval_table({"arithmetic": work, "epochs": epochs}, "how cost is counted")
            claim |= {"axis": claim["measured"], "ids": {"epochs": "learns-faster-epochs"}}
            self.readings("learns-faster", costs, criterion=faster, **claim)
            return
        note = "It takes two seeds, and cascades that reach the net's error."
        claim |= {"value": None, "verdict": Verdict.INCONCLUSIVE, "note": note}
        self.claim("learns-faster", **claim)
        by_epochs = self.claim("learns-faster-epochs", evidence_for="learns-faster", **claim)
        self._keep(replace(by_epochs, reading="epochs"))

    @step
    def judge_size(
        self, results: pd.DataFrame, name: str, rival: str, as_good: Criterion, control: str = ""
    ) -> None:
        """Judge a cascade that chose its size, and any `control`, against a net of a given size."""
        runs = results["run"]["all"]
        gains = runs.map(lambda run: rmse_gain(run.predicted, runs[rival].predicted, run.test))
        self.claim(
            "finds-its-size",
            says="A cascade determines its own dimension",
            measured="What a cascade that stops itself gains on the 52-25-1 net, in tricks of RMSE",
            value=gains[name],
            criterion=as_good,
            control=(control, gains[control]) if control else None,
            number_format="+.3f",
            **_BACKGROUND,
        )

    @step
    def judge_structure(
        self, trials: Trials, runs: "pd.Series[Any]", as_good: Criterion, control: Any = None
    ) -> pd.DataFrame:
        """Judge units kept for new deals, and a `control` run's, against units grown on those."""
        test, scope = runs["all"].test, next(iter(trials))
        kept = by_scope([np.array([t.predicted for t in seeds]) for seeds in trials.values()])
        old, units = kept["all"], {"grown afresh": runs["all"], "shuffled labels": control}
        # Each trial moved on to the next seed's deals, so the next seed's runs are its rivals.
        rivals = {name: np.roll(run.predicted, -1, axis=0) for name, run in units.items() if run}
        afresh, shuffled = rivals["grown afresh"], rivals.get("shuffled labels", old)
        changed = len({deals.checksum for deals in runs[scope].training}) > 1
        self.claim(
            "keeps-its-structure",
            says="A cascade retains what it has built when the training set changes",
            measured="What the old units gain on units grown afresh, in tricks of RMSE",
            value=rmse_gain(old, afresh, test) if changed else None,
            criterion=as_good,
            verdict=Verdict.INCONCLUSIVE,
            control=control and ("shuffled labels", rmse_gain(shuffled, afresh, test)),
            note="" if changed else "It takes two different sets of training deals.",
            number_format="+.3f",
            **_BACKGROUND,
        )
        if control and changed:
            words = "What old units gain on units grown on shuffled labels, in tricks of RMSE"
            gain = rmse_gain(old, shuffled, test)
            self.finding("old-over-shuffled", measured=words, value=gain, number_format="+.3f")
        rows = {}
        for kind in KINDS:
            shares = pd.DataFrame([t.changed for t in trials.get(kind, trials[scope])]).mean()
            rows[kind] = shares.add_prefix("hidden weights changed: ").to_dict() | {
                f"RMSE, {name}": rmse(by_scope([tricks])[kind], runs[kind].test).estimate
                for name, tricks in ({"old units": old} | rivals).items()
            }
        table = pd.DataFrame(rows).T.rename_axis("contracts")
        return self.table("new_deals", table, exact=False).round(3)

    @step
    def show_times(self, results: pd.DataFrame, paper: pd.DataFrame) -> pd.DataFrame:
        """Record how long each model took to train."""
        self.claim(
            "training-time",
            source="Dharmalingam, §7",
            says="The time for training and testing was “relatively minimum”",
            measured="The paper gives no time, and nothing to compare it with",
            value=None,
            verdict=Verdict.NOT_TESTABLE,
        )
        named = paper["run"].rename(lambda count: f"Paper's CCNN, {count}", level="model")
        seconds = pd.concat([results["run"], named]).map(lambda run: run.seconds)
        table = pd.DataFrame({scope: seconds[scope] for scope in (*KINDS, "all")})
        return self.timings("training_seconds", table).round(2)


def _climbs(table: pd.DataFrame, scopes: Sequence[str] = ("all",)) -> dict[str, Interval]:
    """By scope, the worst climb of the test error as units are added, for the worst model."""
    climbs: dict[str, list[Interval]] = {scope: [] for scope in scopes}
    for name, runs in table["run"].groupby("model"):
        stages = by_scope([_stages(run) for run in runs if run.models])
        for scope in scopes:
            climbs[scope].append(worst_climb(stages[scope], runs[scope, name].test))
    return {scope: max(found) for scope, found in climbs.items()}


def _stages(run: Result) -> Floats:
    """The predicted tricks, in the shape (seeds, sizes, test rows)."""
    inputs = run.test.inputs(run.parts)
    return unscale_tricks([list(model.staged_predict(inputs)) for model in run.models])


def _speed(trials: Trials, unit: str) -> Interval | None:
    """The net's cost over the cascade's, as a geometric mean over the seeds."""
    costs = np.sum([[trial.costs(unit) for trial in seeds] for seeds in trials.values()], axis=0)
    logs = np.log(costs[:, 0] / costs[:, 1])
    known = len(logs) > 1 and np.isfinite(logs).all()
    return Interval(*np.exp(mean_interval(logs))) if known else None

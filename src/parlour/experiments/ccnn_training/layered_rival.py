"""The cascade beside a net of one hidden layer, when both learn by batch descent."""

import warnings
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from parlour.bridge.deals import Deals
from parlour.bridge.encodings import TRICK_STEP, Inputs, scale_tricks, unscale_tricks
from parlour.experiments.counting.contenders import Result
from parlour.experiments.counting.contracts import contracts
from parlour.study import parallel_map
from parlour.study.arrays import Floats

_MORE_EPOCHS = 5  # of the net on new deals: enough to see whether its hidden weights stay


class Trial(NamedTuple):
    """One cascade beside one net.

    A curve has the `epoch`, the `work` so far and the training `RMSE`. Work is the weights trained
    times their epochs times the rows, which is in step with the arithmetic on any processor.
    """

    cascade: pd.DataFrame
    net: pd.DataFrame
    changed: dict[str, float]  # the share of each one's hidden weights that new deals changed
    predicted: Floats  # for the test rows, by the cascade after those new deals

    def costs(self, unit: str) -> tuple[float, float]:
        """What the net spent on its lowest error, and the cascade on as low a one (or NaN)."""
        best = self.net.nsmallest(1, "RMSE").iloc[0]
        return best[unit], self.cascade.loc[self.cascade["RMSE"] <= best["RMSE"], unit].min()


Trials = dict[str, list[Trial]]


def beside_layered_net(runs: "pd.Series[Any]", net: Any, seed: int, n_jobs: int) -> Trials:
    """Train `net` on the deals of each cascade in `runs`, then give both the next seed's deals."""
    places = {str(scope): range(len(run.models)) for scope, run in runs.items() if run.models}
    tasks = [(scope, runs[scope], place) for scope in places for place in places[scope]]
    trials = iter(parallel_map(partial(_trial, net, seed), tasks, n_jobs, "Training"))
    return {scope: [next(trials) for _ in places[scope]] for scope in places}


def _trial(net: Any, seed: int, task: tuple[str, Result, int]) -> Trial:
    kind, run, place = task

    def rows(deals: Deals) -> tuple[Inputs, Floats]:
        found = contracts(deals, kind)
        return found.inputs(run.parts), scale_tricks(found.tricks)

    cascade, (X, y) = run.models[place], rows(run.training[place])
    new_X, new_y = rows(run.training[(place + 1) % len(run.training)])
    kept = deepcopy(cascade).set_params(warm_start=True).fit(new_X, new_y)

    # The net gets the standardised rows that the cascade gives itself.
    inputs, spread = StandardScaler().fit(X), y.std()
    net = clone(net).set_params(batch_size=len(X), shuffle=False, random_state=seed + place)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        net.set_params(n_iter_no_change=net.max_iter)
        net.fit(inputs.transform(X), np.float32((y - y.mean()) / spread))
        errors, hidden = spread * np.sqrt(2 * np.array(net.loss_curve_)), net.coefs_[0].copy()
        net.set_params(warm_start=True, max_iter=_MORE_EPOCHS)
        net.fit(inputs.transform(new_X), np.float32((new_y - y.mean()) / spread))

    epochs = np.arange(1, len(errors) + 1)
    weights = sum(layer.size for layer in net.coefs_ + net.intercepts_)
    history = cascade.history_
    width = 1 + X.shape[1] + history["n_hidden"]
    pool_epochs = np.diff(history["epoch"], prepend=0) - 1
    work = np.cumsum(pool_epochs * cascade.n_candidates * (width - 1) + width)
    wired = cascade.network_.hidden != 0
    return Trial(
        _curve(history["epoch"], work * len(X), np.sqrt(history["loss"])),
        _curve(epochs, epochs * weights * len(X), errors),
        {
            "cascade": np.mean(kept.network_.hidden[wired] != cascade.network_.hidden[wired]),
            "net": np.mean(net.coefs_[0] != hidden),
        },
        unscale_tricks(kept.predict(run.test.inputs(run.parts))),
    )


def _curve(epochs: Any, work: Any, errors: Floats) -> pd.DataFrame:
    return pd.DataFrame({"epoch": epochs, "work": work, "RMSE": errors / TRICK_STEP})

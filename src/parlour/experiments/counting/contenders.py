"""Training the cascade and its rivals on contracts. Validation always splits by deal."""

import time
from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor

from parlour.bridge.deals import Deals
from parlour.bridge.encodings import Inputs, encode, scale_tricks, unscale_tricks
from parlour.bridge.points import PointCount
from parlour.ccnn import CascadeCorrelationRegressor
from parlour.ccnn.design import hold_out
from parlour.experiments.counting.contracts import KINDS, Contracts, Kind, contracts
from parlour.experiments.counting.trick_errors import scores
from parlour.study import parallel_map
from parlour.study.arrays import Floats


class Entry(NamedTuple):
    """An unfitted regressor, and the encodings and counts that it reads."""

    model: Any
    parts: tuple[str | PointCount, ...] = ("owner",)


class Result(NamedTuple):
    """An entry's fitted models, one a seed, and how they did on the test rows."""

    models: list[Any]
    predicted: Floats
    test: Contracts
    seconds: float  # of one processor, to train one model


Results = Mapping[tuple[Kind, str], Result]


def baselines() -> dict[str, Entry]:
    """The models to set beside the cascade, all on the paper's 52 inputs."""
    # These settings were the best of a few tried within the training deals.
    perceptron = MLPRegressor(
        hidden_layer_sizes=(25,),
        activation="tanh",
        alpha=0.2,
        batch_size=256,
        learning_rate_init=0.003,
        n_iter_no_change=6,
    )
    boosting = HistGradientBoostingRegressor(
        learning_rate=0.25, max_iter=300, max_leaf_nodes=8, early_stopping=True
    )
    return {
        "Mean": Entry(DummyRegressor()),
        "Linear": Entry(LinearRegression()),
        "MLP 52-25-1": Entry(perceptron),
        "Gradient boosting": Entry(boosting),
    }


def train_all(
    entries: Mapping[str, Entry], train: Deals, test: Deals, seeds: range, n_jobs: int = -1
) -> dict[tuple[Kind, str], Result]:
    """Train every entry for suits and for no-trump, once a seed, and predict the test deals.

    A cascade without early stopping scores the test rows as it grows, for its learning curves.
    They have no effect on its weights.
    """
    tasks = [(kind, entries[name], seed) for kind in KINDS for name in entries for seed in seeds]
    runs = iter(parallel_map(partial(_run, train, test), tasks, n_jobs, "Training"))
    results = {}
    for kind in KINDS:
        rows = contracts(test, kind)
        for name in entries:
            models, predicted, seconds = zip(*(next(runs) for _ in seeds), strict=True)
            results[kind, name] = Result([*models], np.array(predicted), rows, fmean(seconds))
    return results


def score_table(results: Results) -> pd.DataFrame:
    """The test scores of each result, over all its seeds."""
    rows = {key: scores(result.predicted, result.test) for key, result in results.items()}
    return pd.DataFrame(rows).T.rename_axis(["contracts", "model"])


def _run(train: Deals, test: Deals, task: tuple[Kind, Entry, int]) -> tuple[Any, Floats, float]:
    kind, (model, parts), seed = task
    model = clone(model)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    rows, test_rows = contracts(train, kind), contracts(test, kind)
    X, y = encode(rows.hands, *parts), scale_tricks(rows.tricks)
    X_test = encode(test_rows.hands, *parts)
    held = hold_out(len(rows), 0.15, np.random.default_rng(seed), rows.deal)

    start = time.process_time()
    if isinstance(model, CascadeCorrelationRegressor) and not model.early_stopping:
        model.fit(X, y, X_val=X_test, y_val=scale_tricks(test_rows.tricks))
    elif isinstance(model, CascadeCorrelationRegressor | HistGradientBoostingRegressor):
        model.fit(X[~held], y[~held], X_val=X[held], y_val=y[held])
    elif isinstance(model, MLPRegressor):
        model = _best_epoch(model, X, y, held)
    else:
        model.fit(X, y)
    seconds = time.process_time() - start
    return model, unscale_tricks(model.predict(X_test)), seconds


def _best_epoch(model: Any, X: Inputs, y: Floats, held: NDArray[np.bool_]) -> Any:
    """Early stopping for scikit-learn's MLP, whose own would put a deal on both sides."""
    # It learns far better from standardised targets, which the cascade also gives itself.
    centre, spread = y[~held].mean(), y[~held].std() or 1.0
    y = (y - centre) / spread
    X_train, y_train = X[~held], y[~held].astype(np.float32)
    # A whole number would restart the stream, and so repeat one order of rows, at every epoch.
    model.set_params(random_state=np.random.RandomState(model.random_state))
    model.set_params(batch_size=min(model.batch_size, len(X_train)))
    best, best_score, best_epoch = model, -np.inf, 0
    for epoch in range(model.max_iter):
        score = model.partial_fit(X_train, y_train).score(X[held], y[held])
        if score > best_score:
            best, best_score, best_epoch = deepcopy(model), score, epoch
        elif epoch - best_epoch >= model.n_iter_no_change:
            break
    best.coefs_[-1] *= spread
    best.intercepts_[-1] = spread * best.intercepts_[-1] + centre
    return best

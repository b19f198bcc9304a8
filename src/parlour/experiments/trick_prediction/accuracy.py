"""How good predicted tables are, beside simpler models and published figures.

Predictions are (deals, 5, 4) tricks, or (seeds, deals, 5, 4).
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from parlour.bridge.cards import Seat, Strain
from parlour.bridge.deals import Deals, Int8Array
from parlour.bridge.points import WORK
from parlour.bridge.predictor.model import Predictor
from parlour.bridge.solver import cpu_time, solve_batch
from parlour.ccnn import CascadeCorrelationRegressor
from parlour.experiments.counting.contenders import Entry, baselines, train_all
from parlour.experiments.counting.contracts import KINDS, Kind, contracts
from parlour.experiments.counting.fitting import predict_by_count
from parlour.study import Interval, calibration
from parlour.study.arrays import Floats
from parlour.study.errors import require_int
from parlour.study.stats import crossed_interval

STRAINS: Mapping[Kind, slice] = {"suits": slice(0, 4), "no-trump": slice(4, 5)}


def hits(predicted: Floats, deals: Deals, kind: Kind, within: int = 0) -> Floats:
    """For each (seed and) deal, the share of its rounded results that miss by at most `within`."""
    close = np.abs(np.rint(predicted).clip(0, 13) - deals.solved_tricks) <= within
    return np.asarray(close[..., STRAINS[kind], :].mean(axis=(-2, -1)))


def over_deals(values: Floats) -> Interval:
    """The mean of values by (seed and) deal, allowing for the luck of both."""
    return crossed_interval(values, np.arange(values.shape[-1]))


def accuracy_table(predictions: Mapping[str, Floats], deals: Deals) -> pd.DataFrame:
    """Each model's RMSE and its shares exact and within one trick, with 95% intervals."""
    rows = {}
    for kind in KINDS:
        for name, predicted in predictions.items():
            error = (predicted - deals.solved_tricks)[..., STRAINS[kind], :]
            rows[kind, name] = {
                **over_deals(hits(predicted, deals, kind)).columns("exact"),
                **over_deals(hits(predicted, deals, kind, 1)).columns("within 1"),
                "RMSE": float(np.sqrt(np.square(error, dtype=np.float64).mean())),
            }
    return pd.DataFrame(rows).T.rename_axis(["contracts", "model"])


def simpler_models(train: Deals, test: Deals, seeds: range, n_jobs: int = -1) -> dict[str, Floats]:
    """The test tables as predicted by a point count, the cascade, an MLP and boosted trees.

    The learners read the paper's 52 inputs, and each hand's Work points and suit lengths.
    """
    rivals, parts = baselines(), ("owner", "lengths", WORK)
    entries = {
        "Cascade-correlation": Entry(CascadeCorrelationRegressor(), parts),
        "MLP": Entry(rivals["MLP 52-25-1"].model, parts),
        "Gradient boosting": Entry(rivals["Gradient boosting"].model, parts),
    }
    results = train_all(entries, train, test, seeds, n_jobs)
    rows = {
        "Work points": [
            predict_by_count(WORK, contracts(train, kind), contracts(test, kind))[None]
            for kind in KINDS
        ]
    } | {name: [results[kind, name].predicted for kind in KINDS] for name in entries}
    return {
        name: np.concatenate([part.reshape(len(part), len(test), -1, 4) for part in kinds], axis=2)
        for name, kinds in rows.items()
    }


def calibration_table(chances: Floats, deals: Deals) -> pd.DataFrame:
    """How often a number of tricks came true, by the chance that was given to it."""
    came_true = deals.solved_tricks[..., None] == np.arange(14)
    deal = np.broadcast_to(np.arange(len(deals))[:, None, None, None], chances.shape)
    rows = []
    for kind, strains in STRAINS.items():
        given, outcome = chances[:, strains].ravel(), came_true[:, strains].ravel()
        rows += [
            {
                "contracts": kind,
                "chance given": band.predicted,
                **band.observed.columns("came true"),
                "weight": band.predicted * band.events / float(given.sum()),
            }
            for band in calibration.calibration_bins(given, outcome, deal[:, strains].ravel())
        ]
    return pd.DataFrame(rows)


def calibration_error(table: pd.DataFrame) -> "pd.Series[float]":
    """The mean gap between chance given and frequency, weighted by the chance in each band.

    Weighting by count would flatter: most of the 14 numbers of tricks are plainly impossible.
    """
    kinds = table.groupby("contracts", sort=False)[["chance given", "came true", "weight"]]
    return kinds.apply(lambda rows: calibration.calibration_error(*rows.to_numpy().T))


def worst_misses(predicted: Floats, deals: Deals, n: int) -> pd.DataFrame:
    """The `n` deals with the largest single error, and the contract in which it falls."""
    errors = np.abs(predicted - deals.solved_tricks).reshape(len(deals), 20)
    worst = np.argsort(-errors.max(axis=1), kind="stable")[:n]
    strain, declarer = np.divmod(errors[worst].argmax(axis=1), 4)
    return pd.DataFrame(
        {
            "deal": worst,
            "strain": [Strain(number).symbol for number in strain],
            "declarer": [Seat(number).name for number in declarer],
            "predicted": predicted[worst, strain, declarer],
            "exact": deals.solved_tricks[worst, strain, declarer],
        }
    )


def side_by_side(predicted: Floats, exact: Int8Array) -> pd.DataFrame:
    """One deal's predicted and exact tables, for display."""
    strains, seats = [strain.symbol for strain in Strain], [seat.name for seat in Seat]
    network = pd.DataFrame(predicted.astype(np.float64).round(1), strains, seats)
    return pd.concat({"network": network, "solver": pd.DataFrame(exact, strains, seats)}, axis=1)


def tables_a_second(predictor: Predictor, deals: Deals, n_solved: int) -> dict[str, float]:
    """The speed on one core of the network, over all the deals, and of the solver over a few."""
    few = deals[: require_int("n_timed", n_solved, 1, len(deals))]
    solve_batch(deals[:0])  # loads the library
    start = cpu_time()
    predictor.predict(deals)
    middle = cpu_time()
    solve_batch(few)
    end = cpu_time()
    return {"network": len(deals) / (middle - start), "solver": len(few) / (end - middle)}

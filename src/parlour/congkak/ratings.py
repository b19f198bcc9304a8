"""Elo ratings from match results."""

import numpy as np
import pandas as pd

from parlour.study.arrays import Floats

_RESAMPLES = 500
_ELO_PER_LOGIT = 400 / np.log(10)


def runs_of(matches: pd.DataFrame) -> "pd.Series[int]":
    """A label for each match. Those with different labels are independent.

    Matches of one number may share an opening, and those of one run a net. So where seatings have
    runs of different lengths, the longest serve for all.
    """
    if "run" not in matches:
        return matches["match"]
    _, coarsest = min(
        matches.groupby(["first", "second"]), key=lambda item: item[1]["run"].nunique()
    )
    runs = coarsest.drop_duplicates("match").set_index("match")["run"]
    return matches["match"].map(runs).fillna(matches["run"]).astype(int)


def elo_ratings(matches: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Bradley-Terry ratings on the Elo scale, from who holds more seeds after each match.

    Each pair that met is given one more match, tied, which keeps a perfect score finite. A rating
    that only those ties hold back is marked as a bound. The bootstrap resamples runs.
    """
    from scipy.sparse.csgraph import connected_components, shortest_path

    codes, names = pd.factorize(matches[["first", "second"]].to_numpy().ravel())
    first, second = codes.reshape(-1, 2).T
    unit, units = pd.factorize(runs_of(matches))
    score = (np.sign(matches["lead"].to_numpy()) + 1) / 2
    points = np.zeros((len(units), len(names), len(names)))
    np.add.at(points, (unit, first, second), score)
    np.add.at(points, (unit, second, first), 1 - score)
    met = (points + points.swapaxes(1, 2)).any(axis=0)
    if connected_components(met, return_labels=False) > 1:
        raise ValueError("ratings need every agent to be linked to the others by matches played")
    rng = np.random.default_rng(seed)
    resamples = rng.multinomial(len(units), np.full(len(units), 1 / len(units)), _RESAMPLES)
    counts = np.vstack([np.ones(len(units)), resamples])
    elo = np.array([_bradley_terry(table) for table in np.tensordot(counts, points, 1) + met / 2])
    low, high = np.percentile(elo[1:], [2.5, 97.5], axis=0)
    # An agent is held down only by a chain of defeats or ties that starts at the first agent.
    unlinked = np.isinf(shortest_path(points.any(axis=0)))
    bound = unlinked[0].astype(int) - unlinked[:, 0]
    columns = {"elo": elo[0], "low": low, "high": high, "bound": bound}
    table = pd.DataFrame(columns, pd.Index(names, name="agent"))
    return table.sort_values("elo", ascending=False)


def _bradley_terry(points: Floats) -> Floats:
    """The ratings, the first 0, at which each agent would expect the points that it won."""
    from scipy.optimize import fsolve

    def surplus(logits: Floats) -> Floats:
        expected = (1 + np.tanh((np.r_[0, logits][:, None] - np.r_[0, logits]) / 2)) / 2
        return np.asarray((points - (points + points.T) * expected).sum(axis=1)[1:])

    return np.asarray(np.r_[0, fsolve(surplus, np.zeros(len(points) - 1))] * _ELO_PER_LOGIT)

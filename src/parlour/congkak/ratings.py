"""Elo ratings from match results."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

_RESAMPLES = 500
_ELO_PER_LOGIT = 400 / np.log(10)


def elo_ratings(matches: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Bradley-Terry ratings on the Elo scale, from who holds more seeds after each match.

    Each pair that met is given one more match, tied, which keeps a perfect score finite. The
    bootstrap resamples match numbers, so that matches from one opening stay together.
    """
    import pandas as pd
    from scipy.sparse.csgraph import connected_components

    codes, names = pd.factorize(matches[["first", "second"]].to_numpy().ravel())
    first, second = codes.reshape(-1, 2).T
    unit, units = pd.factorize(matches["match"])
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
    elo = _bradley_terry(np.tensordot(counts, points, 1) + met / 2) * _ELO_PER_LOGIT
    low, high = np.percentile(elo[1:], [2.5, 97.5], axis=0)
    table = pd.DataFrame({"elo": elo[0], "low": low, "high": high}, pd.Index(names, name="agent"))
    return table.sort_values("elo", ascending=False)


def _bradley_terry(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Strengths in logits, the first agent's 0, for a stack of tables of points won."""
    games = points + points.swapaxes(1, 2)
    strength = np.zeros(points.shape[:2])
    for _ in range(100):
        expected = 1 / (1 + np.exp(strength[:, None, :] - strength[:, :, None]))
        gradient = (points - games * expected).sum(axis=2)
        curvature = games * expected * (1 - expected)
        hessian = curvature.sum(axis=2)[:, :, None] * np.eye(points.shape[1]) - curvature
        step = np.linalg.solve(hessian[:, 1:, 1:], gradient[:, 1:, None])[..., 0]
        strength[:, 1:] += step / np.abs(step).max(
            axis=1, keepdims=True, initial=1
        )  # damped Newton
        if np.abs(step).max(initial=0) < 1e-9:
            break
    return strength

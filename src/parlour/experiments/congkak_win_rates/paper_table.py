"""The win-lose table of ChePa et al., and whether our matches could have produced it."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parlour.congkak.ratings import runs_of
from parlour.congkak.tournaments import Tournament
from parlour.study.paths import DATA

PROTOCOL_MATCHES = 10
OUTCOMES = ["first_wins", "second_wins", "ties"]
_RESAMPLES = 10_000


def printed_table() -> pd.DataFrame:
    """The table as printed, slips included, indexed by the agents in the two seats."""
    return pd.read_csv(DATA / "congkak_paper_table.csv", index_col=["first", "second"])


def plausibility(results: Tournament, printed: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Two-sided p-values for each printed row, from sets of ten matches resampled from `results`.

    As in the paper, the ten matches of a set are played by one net.

    `p_score` is for the first player's share of the rounds, and `p_rounds` for their number. A
    row's rounds are the sum of its outcomes, where the printed total differs.
    """
    rng, rows = np.random.default_rng(seed), []
    for (first, second), counts in zip(printed.index, printed[OUTCOMES].to_numpy(), strict=True):
        played = results.between(first, second)
        labels = runs_of(played).to_numpy()  # in rising order
        if len(set(labels)) == played.get("seed", played["match"]).nunique():
            labels = np.zeros_like(labels)  # no net: any ten matches are as good as any other
        _, starts, sizes = np.unique(labels, return_index=True, return_counts=True)
        nets = rng.integers(len(starts), size=(_RESAMPLES, 1))
        drawn = starts[nets] + rng.integers(sizes[nets], size=(_RESAMPLES, PROTOCOL_MATCHES))
        runs = played[OUTCOMES].to_numpy()[drawn].sum(axis=1)
        rows.append(
            (_two_sided(_score(runs), _score(counts)), _two_sided(runs.sum(axis=1), counts.sum()))
        )
    return pd.DataFrame(rows, printed.index, ["p_score", "p_rounds"])


def _score(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.asarray(counts @ [1, 0, 0.5] / counts.sum(axis=-1))


def _two_sided(simulated: NDArray[np.float64], observed: NDArray[np.float64]) -> float:
    tail = min((simulated <= observed).sum(), (simulated >= observed).sum())
    return min(1.0, 2 * float(tail + 1) / (len(simulated) + 1))

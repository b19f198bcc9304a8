"""The win-lose table of ChePa et al., and whether our matches could have produced it."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parlour.congkak.tournaments import Tournament
from parlour.study.paths import DATA

PROTOCOL_MATCHES = 10
OUTCOMES = ["first_wins", "second_wins", "ties"]
_RESAMPLES = 10_000


def printed_table() -> pd.DataFrame:
    """The table as printed, slips included, indexed by the agents in the two seats."""
    return pd.read_csv(DATA / "congkak_paper_table.csv", index_col=["first", "second"])


def plausibility(results: Tournament, printed: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Two-sided p-values for each printed row, from runs of ten matches resampled from `results`.

    `p_score` is for the first player's share of the rounds, and `p_rounds` for their number. A
    row's rounds are the sum of its outcomes, where the printed total differs.
    """
    rng, rows = np.random.default_rng(seed), []
    for (first, second), counts in zip(printed.index, printed[OUTCOMES].to_numpy(), strict=True):
        matches = results.between(first, second)[OUTCOMES].to_numpy()
        runs = matches[rng.integers(len(matches), size=(_RESAMPLES, PROTOCOL_MATCHES))].sum(axis=1)
        rows.append(
            (_two_sided(_score(runs), _score(counts)), _two_sided(runs.sum(axis=1), counts.sum()))
        )
    return pd.DataFrame(rows, printed.index, ["p_score", "p_rounds"])


def _score(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.asarray(counts @ [1, 0, 0.5] / counts.sum(axis=-1))


def _two_sided(simulated: NDArray[np.float64], observed: NDArray[np.float64]) -> float:
    tail = min((simulated <= observed).sum(), (simulated >= observed).sum())
    return min(1.0, 2 * float(tail + 1) / (len(simulated) + 1))

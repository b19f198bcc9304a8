"""First hole against first hole, estimated by letting an agent play on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from parlour.congkak.analysis.matrix_game import equilibrium
from parlour.congkak.match import Agent
from parlour.congkak.rules import Rules
from parlour.congkak.tournaments import tournament
from parlour.study.errors import require_int


@dataclass(frozen=True, eq=False)
class FirstHoles:
    """Estimated payoffs of each first hole (row) against each (column), with standard errors.

    A payoff is the row player's mean lead, in seeds, at the end of the round. Neither seat is
    special in the opening, so the matrix is its own negative transposed, and its diagonal is 0.
    """

    payoffs: NDArray[np.float64]
    errors: NDArray[np.float64]

    @classmethod
    def estimate(
        cls, agent: Agent, rounds: int, rules: Rules | None = None, seed: int = 0, n_jobs: int = 1
    ) -> FirstHoles:
        """Let `agent` play on for both sides, `rounds` times from each pair of different holes."""
        rules = replace(rules or Rules(), opening="simultaneous", max_rounds=1)
        pairs = list(combinations(range(rules.holes), 2))
        matches = require_int("rounds", rounds, 2) * len(pairs)
        played = tournament({"": agent}, matches, rules, seed, n_jobs, [("", "")], pairs)
        leads = played.matches["lead"].to_numpy().reshape(rounds, len(pairs))
        payoffs, errors = np.zeros((2, rules.holes, rules.holes))
        above = np.triu_indices(rules.holes, 1)
        payoffs[above], errors[above] = leads.mean(axis=0), leads.std(axis=0, ddof=1) / rounds**0.5
        return cls(payoffs - payoffs.T, errors + errors.T)

    def resampled_equilibria(self, count: int = 300, seed: int = 0) -> NDArray[np.float64]:
        """The equilibria of `count` matrices redrawn within the errors, one a row."""
        noise = np.triu(np.random.default_rng(seed).normal(size=(count, *self.errors.shape)))
        noise *= self.errors
        return np.array([equilibrium(self.payoffs + draw - draw.T) for draw in noise])

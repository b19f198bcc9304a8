"""Rounds against one opponent from level starts, each start played from both seats."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from parlour.congkak import Position, tournament
from parlour.congkak.match import Agent
from parlour.congkak.tournaments import Tournament
from parlour.experiments.level_starts import ONE_ROUND
from parlour.study import Interval, mean_interval, proportion_interval

ROLES = "Champion", "MinMax"  # whoever fills them: the names seed the matches


@dataclass(frozen=True)
class Duels:
    """An `opponent`, and the `openings` from which others are tried against it."""

    opponent: Agent
    openings: Sequence[Sequence[int]]
    seed: int
    n_jobs: int

    def rounds(self, agent: Agent, count: int) -> Tournament:
        """Two rounds from each of the first `count` openings."""
        return self._play(agent, self.opponent, count, self.n_jobs)

    def timed_rounds(self, agent: Agent, count: int) -> tuple[Tournament, dict[str, float]]:
        """`rounds` in this process, and each side's processor seconds a move."""
        first, second = _Timed(agent, []), _Timed(self.opponent, [])
        played = self._play(first, second, count, 1)
        means = float(np.mean(first.seconds)), float(np.mean(second.seconds))
        return played, dict(zip(ROLES, means, strict=True))

    def matches_won(self, agent: Agent, count: int) -> Interval:
        """The share of whole matches that `agent` wins, of `count` in each seat."""
        pair = dict(zip(ROLES, (agent, self.opponent), strict=True))
        leads = _leads(tournament(pair, count, seed=self.seed, n_jobs=self.n_jobs))
        return proportion_interval((leads > 0).sum(), len(leads))

    def _play(self, agent: Agent, opponent: Agent, count: int, n_jobs: int) -> Tournament:
        pair = dict(zip(ROLES, (agent, opponent), strict=True))
        count = min(count, len(self.openings))
        return tournament(pair, count, ONE_ROUND, self.seed, n_jobs, openings=self.openings)


@dataclass(repr=False)
class _Timed:
    agent: Agent
    seconds: list[float]

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        began = time.thread_time()
        hole = self.agent(position, rng)
        self.seconds.append(time.thread_time() - began)
        return hole


def after(line: Sequence[int]) -> Position:
    """The position to which `line` leads when player 0 moves first."""
    return reduce(Position.play, line, Position.start(ONE_ROUND))


def mean_lead(played: Tournament) -> Interval:
    """The final lead, in seeds, of the agent on trial."""
    return mean_interval(_leads(played), groups=played.matches["match"])


def _leads(played: Tournament) -> "pd.Series[int]":
    rows = played.matches
    return rows["lead"].where(rows["first"] == ROLES[0], -rows["lead"])

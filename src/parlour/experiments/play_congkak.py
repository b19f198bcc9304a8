"""Notebook 09: a board to play on."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from parlour.congkak import Match, Rules
from parlour.congkak.match import Agent
from parlour.congkak.tournaments import Tournament
from parlour.congkak.widget.board import SPEEDS
from parlour.congkak.widget.players import AGENTS, LEVELS, PERSON, champion_at
from parlour.study import Experiment, step
from parlour.study.errors import one_of, require_ints
from parlour.study.plots import dots_figure, interval_table

__all__ = ["Play", "champion_on"]


def champion_on(difficulty: str) -> Agent:
    """The board's Champion at one difficulty."""
    return partial(champion_at, difficulty)


class Play(Experiment):
    """The record of the demonstration match, and of how hard the levels are."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        require_ints(parameters, n_matches=1, seed=0)
        Rules(max_rounds=parameters["max_rounds"])
        options = {"opponent": [PERSON, *AGENTS], "difficulty": list(LEVELS), "speed": SPEEDS}
        for name, allowed in options.items():
            one_of(name, parameters[name], allowed)

    @step
    def stores_by_round(self, match: Match) -> pd.DataFrame:
        """Each player's seeds at the end of each round."""
        rounds = pd.RangeIndex(1, len(match.rounds) + 1, name="round")
        names = [name.partition("(")[0] for name in match.names]
        return self.table("demonstration", pd.DataFrame(match.rounds, rounds, names))

    @step
    def levels(self, played: Tournament, novice: str) -> None:
        """Draw the share of rounds that `novice` takes from each of the other agents."""
        names = [name for name in played.matches["second"].unique() if name != novice]
        scores = interval_table({name: played.score(novice, name) for name in names}, "difficulty")
        panel = {"": 100 * self.table("levels", scores)}
        label = "The novice's score (% of rounds, 95% interval)"
        figure = dots_figure(panel, "How a novice fares at each difficulty", label, line=50)
        self.figure("levels", figure, "A novice's share of rounds falls as the difficulty rises.")

"""Notebook 09: a board to play on."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from parlour.congkak import Match, Rules
from parlour.congkak.widget import CongkakBoard
from parlour.study import Experiment, step

__all__ = ["Play"]


class Play(Experiment):
    """The record of the demonstration match."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        settings = {name: parameters[name] for name in ("opponent", "difficulty", "speed", "seed")}
        CongkakBoard(**settings, rules=Rules(max_rounds=parameters["max_rounds"])).close()

    @step
    def stores_by_round(self, match: Match) -> pd.DataFrame:
        """Each player's seeds at the end of each round."""
        rounds = pd.RangeIndex(1, len(match.rounds) + 1, name="round")
        names = [name.partition("(")[0] for name in match.names]
        return self.table("demonstration", pd.DataFrame(match.rounds, rounds, names))

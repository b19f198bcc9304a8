"""The agent that plays a round perfectly."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from parlour.congkak.agents.basic import choices
from parlour.congkak.agents.champion import Champion
from parlour.congkak.analysis.exact_value import MAX_NODES, checked_budget
from parlour.congkak.analysis.round_outcome import Choice, solve_choice
from parlour.congkak.position import Position, Rival


@dataclass(frozen=True)
class Perfect:
    """Never gives up a won or drawn round, and plays the equilibrium where both choose at once.

    It takes `Champion`'s hole whenever it can prove that to be as good as any. So it plays for a
    wide margin, and in a lost round it plays on just as Champion does.

    Parameters
    ----------
    max_nodes
        The budget for a move. It never guesses: past that it raises `SearchLimitError`.
    """

    max_nodes: int = MAX_NODES

    def __post_init__(self) -> None:
        object.__setattr__(self, "max_nodes", checked_budget(self.max_nodes))

    def __repr__(self) -> str:
        return "Perfect()" if self.max_nodes == MAX_NODES else f"Perfect({self.max_nodes})"

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        favourite = Champion()(position, rng)
        if len(choices(position)) == 1:
            return favourite
        choice = _solved(position, position.rival, favourite, self.max_nodes)
        if safe := choice.safe_holes():
            return favourite if favourite in safe else safe[-1]
        mix = choice.mix()
        return int(rng.choice(list(mix), p=list(mix.values())))


@lru_cache(maxsize=4096)
def _solved(position: Position, rival: Rival | None, favourite: int, max_nodes: int) -> Choice:
    """Rounds begin alike, and their first moves cost most. `rival` completes the cache's key."""
    return solve_choice(position, max_nodes, favourite)

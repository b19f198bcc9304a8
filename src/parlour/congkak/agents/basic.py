"""The paper's two agents that learn nothing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from parlour.congkak.analysis.depth_search import search_to_depth
from parlour.congkak.engine.alphabeta import MAX_DEPTH
from parlour.congkak.engine.integer_net import NO_NETWORK
from parlour.congkak.position import IllegalMoveError, Position
from parlour.study.errors import one_of, require_int


@dataclass(frozen=True)
class Random:
    """Chooses uniformly among the legal holes."""

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        holes = choices(position)
        return holes[int(rng.random() * len(holes))]


@dataclass(frozen=True)
class MinMax:
    """Alpha-beta on the difference between the stores.

    Parameters
    ----------
    depth
        How many choices of hole it looks ahead; an extra turn counts as one.
    tie_break
        Which of equally good holes it takes: one at random, the lowest or the highest.
    """

    depth: int = 6
    tie_break: Literal["random", "lowest", "highest"] = "random"

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", require_int("depth", self.depth, 1, MAX_DEPTH))
        one_of("tie_break", self.tie_break, ("random", "lowest", "highest"))

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        holes = choices(position)
        if len(holes) == 1:
            return holes[0]
        if self.tie_break == "random":
            rng.shuffle(holes)
        elif self.tie_break == "highest":
            holes.reverse()
        return search_to_depth(position, self.depth, holes, NO_NETWORK).line[0]


def choices(position: Position) -> list[int]:
    """The legal holes, of which an agent needs at least one."""
    if holes := position.legal_moves():
        return holes
    raise IllegalMoveError("there is no hole to choose: the round is over")

"""The suite's strongest agent."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field
from numbers import Real
from typing import NamedTuple

import numpy as np

from parlour.congkak.agents.basic import choices
from parlour.congkak.engine.alphabeta import INFINITY
from parlour.congkak.engine.jit import Record
from parlour.congkak.engine.network import UNIT
from parlour.congkak.engine.selective import ENTRY, MAX_PLIES, PLY, THOUGHT, deepen
from parlour.congkak.evaluation import Evaluation, require_same_board, shipped_network
from parlour.congkak.position import Position, board_of, game_of
from parlour.congkak.solving import SearchLimitError, Solver
from parlour.study.errors import require_int

_DEFAULT_NODES = 20_000
_NOMINAL_SPEED = 8e6  # nodes a second: sizes a timed search until it has measured itself
_PRIOR_NODES = 1_000  # the weight of that guess: the first, tiny searches are all overhead
_MAX_TABLE_BITS = 22  # 64 MB


class Analysis(NamedTuple):
    """The best `hole` found, and the final lead in seeds that the mover can expect from it."""

    hole: int
    value: float
    exact: bool
    nodes: int


@dataclass(frozen=True)
class Champion:
    """Selective iterative deepening on an evaluation learned by self-play, with exact endgames.

    Parameters
    ----------
    nodes
        The positions that it may generate for a move; 20,000 if no budget is given. With this
        budget, a position always gets the same answer.
    seconds
        A budget of time for a move instead.
    evaluation
        Replaces the shipped evaluation.
    """

    nodes: int | None = None
    seconds: float | None = None
    evaluation: Evaluation | None = field(default=None, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        seconds = self.seconds
        if seconds is None:
            nodes = _DEFAULT_NODES if self.nodes is None else self.nodes
            object.__setattr__(self, "nodes", require_int("nodes", nodes, 1, 1 << 62))
        elif self.nodes is not None:
            raise ValueError("give a budget of nodes or of seconds, not both")
        elif isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 < seconds <= 1e6:
            raise ValueError(f"seconds must be above 0 and at most a million, not {seconds!r}")

    def __repr__(self) -> str:
        budget = f"nodes={self.nodes}" if self.seconds is None else f"seconds={self.seconds}"
        return f"Champion({budget})"

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        holes = choices(position)
        return holes[0] if len(holes) == 1 else self.analyse(position).hole

    def analyse(self, position: Position) -> Analysis:
        """Search `position` within the budget."""
        choices(position)
        if self.evaluation is None:
            network = shipped_network(position.rules)
        else:
            require_same_board(self, self.evaluation.holes, position)
            network = self.evaluation.network
        deadline = None if self.seconds is None else time.perf_counter() + self.seconds
        nodes = self.nodes or math.ceil(_NOMINAL_SPEED * (self.seconds or 0))
        spent = 0
        # Solving costs about twice as much for every two more seeds. It gets half the budget.
        if position.seeds_left <= 2 * nodes.bit_length() - 4:
            solver = Solver(position, network, nodes // 2)
            try:
                return Analysis(solver.best_hole(), solver.value(), True, solver.nodes)
            except SearchLimitError:
                spent = solver.nodes
        return _deepen_iteratively(position, network, spent, nodes, deadline)


def _deepen_iteratively(
    position: Position, network: Record, spent: int, nodes: int, deadline: float | None
) -> Analysis:
    thought = np.empty(1, THOUGHT)[0]
    thought["nodes"], thought["max_nodes"], thought["stopped"] = spent, nodes, 0
    thought["hole"], thought["value"] = position.legal_moves()[-1], 0
    table = np.zeros(1 << min(max(nodes.bit_length() - 2, 6), _MAX_TABLE_BITS), ENTRY)
    game, board, start = game_of(position), board_of(position), time.perf_counter()
    depth = PLY
    while depth < PLY * MAX_PLIES and not thought["stopped"]:
        deepen(game, network, thought, table, board, position.player, 0, depth, -INFINITY, INFINITY)
        depth += 0 if thought["stopped"] else PLY
        if deadline is not None:
            # Compiled code can't read the clock, so the time left is turned into nodes.
            now, searched = time.perf_counter(), int(thought["nodes"]) - spent
            speed = (searched + _PRIOR_NODES) / (now - start + _PRIOR_NODES / _NOMINAL_SPEED)
            thought["max_nodes"] = thought["nodes"] + int(speed * (deadline - now))
            thought["stopped"] = now >= deadline
    value = position.lead + int(thought["value"]) / UNIT
    return Analysis(int(thought["hole"]), value, False, int(thought["nodes"]))

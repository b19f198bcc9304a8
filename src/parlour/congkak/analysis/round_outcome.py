"""Who wins a round under best play, and with which holes."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from parlour.congkak.analysis.depth_search import search_to_depth
from parlour.congkak.analysis.exact_value import MAX_NODES, checked_budget
from parlour.congkak.analysis.learned_value import shipped_network
from parlour.congkak.analysis.matrix_game import exact_equilibrium, game_value
from parlour.congkak.analysis.round_tree import BOTH, Node, RoundTree, result_of
from parlour.congkak.engine.jit import Record
from parlour.congkak.engine.search_memory import INFINITY
from parlour.congkak.engine.sowing import UNTOSSED
from parlour.congkak.opening import sowing_with_rival
from parlour.congkak.position import Position, Rival, board_of
from parlour.congkak.rules import Rules
from parlour.study.arrays import Floats

_ADVICE_NODES = 20_000_000  # about two seconds, for the holes that the result doesn't rest on
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class OpeningSolution:
    """The exact solution of a round in which both players start at once.

    Attributes
    ----------
    payoffs
        Player 0's score under best play, by their first hole (row) and player 1's (column). A win
        is 1 and a tie a half; where coins decide, it is an expectation.
    mix
        The chance with which to play each first hole, for either player: an equilibrium.
    value
        The score that `mix` guarantees.
    """

    payoffs: Floats
    mix: Floats
    value: float


_SOLVED: dict[Rules, OpeningSolution] = {}


def outcome(position: Position, max_nodes: int = MAX_NODES) -> float:
    """The round's result for the player to move, when both play their best.

    Parameters
    ----------
    position
        Any position. With a `rival` it is within the simultaneous opening. With none, as in
        `Position.start()`, the mover plays alone.
    max_nodes
        The budget; the default is used up in about a minute.

    Returns
    -------
    1 for a win, 0.5 for a tie and 0 for a loss. Within the simultaneous opening, the expectation
    of that over coins and over choices made at once.

    Raises
    ------
    SearchLimitError
        If the budget runs out.
    """
    max_nodes = checked_budget(max_nodes)
    if position.is_over:
        return result_of(position.lead)
    if position.rival is not None:
        return solve_choice(position, max_nodes).value
    tree = RoundTree(position, max_nodes)
    return _for_mover(position, tree.solve(_leaf(tree, position)))


def solve_opening(rules: Rules | None = None, max_nodes: int = MAX_NODES) -> OpeningSolution:
    """Solve one round from the full board, with the simultaneous opening.

    `rules.opening` and `rules.max_rounds` play no part. The default rules take a few seconds, and
    a process solves each variant only once.

    Raises
    ------
    SearchLimitError
        If the budget of `max_nodes` runs out.
    """
    rules = replace(Position.start(rules).rules, opening="simultaneous", max_rounds=1)
    max_nodes = checked_budget(max_nodes)
    if rules not in _SOLVED:
        start = replace(Position.start(rules), rival=Rival())
        tree, sowing = RoundTree(start, max_nodes), _untossed(start, Rival())
        # Neither seat is special: equal holes are even, and swapping holes swaps the result.
        payoffs = np.full((rules.holes, rules.holes), 0.5)
        for row, column in combinations(range(rules.holes), 2):
            result = tree.solve(tree.moment(sowing, (0, row), (1, column)))
            payoffs[row, column], payoffs[column, row] = result, 1 - result
        mix = exact_equilibrium(payoffs)
        payoffs.flags.writeable = mix.flags.writeable = False
        _SOLVED[rules] = OpeningSolution(payoffs, mix, game_value(payoffs))
    return _SOLVED[rules]


class Choice(NamedTuple):
    """A solved choice: the mover's result, and proven bounds on it after each of their `holes`.

    The bounds have a row a hole. If the rival chooses `at_once`, they have a column for each reply.
    """

    value: float
    holes: list[int]
    lows: Floats
    highs: Floats
    at_once: bool

    def safe_holes(self) -> list[int]:
        """The holes proven to keep `value` against any reply. Only a mix may do so `at_once`."""
        floors = zip(self.holes, self.lows.min(axis=1), strict=True)
        return [hole for hole, floor in floors if floor > self.value - _ROUNDING]

    def mix(self) -> dict[int, float]:
        """Holes with the chances of playing them that keep `value`."""
        chances = zip(self.holes, exact_equilibrium(self.lows).tolist(), strict=True)
        return {hole: chance for hole, chance in chances if chance}


def solve_choice(
    position: Position, max_nodes: int, favourite: int | None = None, spare_nodes: int = 0
) -> Choice:
    """Solve an unfinished position, trying the `favourite` hole first.

    `spare_nodes` then go to the holes whose results are still open.
    """
    holes, rules, player = position.legal_moves(), position.rules, position.player
    if position.rival == Rival() and position.holes == Position.start(rules).holes:
        solution = solve_opening(rules, max_nodes)
        return Choice(solution.value, holes, solution.payoffs, solution.payoffs, True)
    tree = RoundTree(position, max_nodes)
    if position.rival is None:
        network, sign = shipped_network(rules), -1 if player else 1
        guesses = {h: sign * search_to_depth(position, 1, [h], network).value for h in holes}
        children = [_leaf(tree, position.play(hole), guesses[hole]) for hole in holes]
        root = Node(decider=player, rows=1 if player else len(holes), children=children)
    else:
        root = tree.moment(_untossed(position, position.rival))
        tree.expand(root)
    if favourite is not None and root.decider != BOTH:
        root.children[holes.index(favourite)].guess = -INFINITY if player else INFINITY
    root.learn()
    value = _for_mover(position, tree.solve(root))
    tree.work_on(Node(children=root.children), spare_nodes)
    lows, highs = root.bounds()
    lows, highs = (1 - highs.T, 1 - lows.T) if player else (lows, highs)
    return Choice(value, holes, lows, highs, root.decider == BOTH)


class Advice(NamedTuple):
    """The mover's result, and their `results` after each hole that could be settled quickly.

    Where both choose at once, `mix` has the chance with which to play each hole, and `results`
    are against the rival's own best mix.
    """

    value: float
    results: dict[int, float]
    mix: dict[int, float] | None


def advise(position: Position, max_nodes: int = MAX_NODES // 5) -> Advice:
    """What to tell the player to move in an unfinished position. Raises as `outcome` does."""
    choice = solve_choice(position, checked_budget(max_nodes), spare_nodes=_ADVICE_NODES)
    replies = exact_equilibrium(1 - choice.highs.T) if choice.at_once else np.ones(1)
    bounds = zip(choice.holes, choice.lows @ replies, choice.highs @ replies, strict=True)
    results = {
        hole: choice.value if abs(low - choice.value) < _ROUNDING else float(low)
        for hole, low, high in bounds
        if high - low < _ROUNDING
    }
    return Advice(choice.value, results, choice.mix() if choice.at_once else None)


def _leaf(tree: RoundTree, position: Position, guess: float = 0.0) -> Node:
    first, second = position.stores
    return tree.leaf(board_of(position), position.player, first - second, guess)


def _untossed(position: Position, rival: Rival) -> Record:
    sowing = sowing_with_rival(position, rival)
    sowing["coins"] = UNTOSSED
    return sowing


def _for_mover(position: Position, result: float) -> float:
    return 1 - result if position.player else result

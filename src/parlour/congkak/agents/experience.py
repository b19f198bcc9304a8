"""The games that the paper's two nets learn from, and which of their moves are significant."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parlour.congkak.agents.basic import MinMax, Random
from parlour.congkak.match import Agent, play_match
from parlour.congkak.position import Position
from parlour.congkak.rules import Rules
from parlour.study.errors import require_int

TEACHERS = (Random(), MinMax(depth=2), MinMax(depth=4))
SIGNIFICANT_WEIGHT = 3.0


class Example(NamedTuple):
    """A choice of hole, its weight in training, and the chooser's lead when the round ended."""

    position: Position
    hole: int
    weight: float
    final_lead: int


def gather_examples(
    rules: Rules | None = None,
    matches: int = 300,
    teachers: Sequence[Agent] = TEACHERS,
    seed: int = 0,
) -> list[Example]:
    """Every choice in `matches` matches, each between two agents drawn from `teachers`."""
    if not teachers:
        raise ValueError("teachers must hold at least one agent")
    rng, examples = np.random.default_rng(require_int("seed", seed)), []
    for _ in range(require_int("matches", matches, 1)):
        first, second = rng.integers(len(teachers), size=2)
        match = play_match(teachers[first], teachers[second], rules, int(rng.integers(1 << 62)))
        for before, after in pairwise(match.replay()):
            position, hole = before.position, after.moves[-1]
            stores = match.rounds[len(before.rounds)]
            weight = SIGNIFICANT_WEIGHT if is_significant(position, hole) else 1.0
            lead = stores[position.player] - stores[1 - position.player]
            examples.append(Example(position, hole, weight, lead))
    return examples


def is_significant(position: Position, hole: int) -> bool:
    """Whether a move banks seeds and keeps the turn, wins back a burnt hole or burns another."""
    rules, player, after = position.rules, position.player, position.play(hole)
    old, new = position.stores[player], after.stores[player]
    if new > old and after.player == player and not after.is_over:
        return True
    own_holes, other_holes = (rules.holes - position.burnt[side] for side in (player, 1 - player))
    sure_to_fill = [min(store // rules.seeds, rules.holes) for store in (old, new)]
    other_can_fill = [(rules.total_seeds - store) // rules.seeds for store in (old, new)]
    wins_back = sure_to_fill[1] > max(sure_to_fill[0], own_holes)
    burns = other_can_fill[1] < min(other_can_fill[0], other_holes)
    return wins_back or burns

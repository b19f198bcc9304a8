"""The games that the paper's two nets learn from, and which of their moves are significant."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parlour.congkak.agents.basic import MinMax, Random
from parlour.congkak.match import Agent, Match, playing, sown_alone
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
        agents = teachers[first], teachers[second]
        stages = list(playing(Match.start(rules, int(rng.integers(1 << 62))), agents))
        for before, after in pairwise(stages):
            position, hole = before.position, after.moves[-1]
            stores = stages[-1].rounds[len(before.rounds)]
            significant = is_significant(position, sown_alone(before, after))
            weight = SIGNIFICANT_WEIGHT if significant else 1.0
            lead = stores[position.player] - stores[1 - position.player]
            examples.append(Example(position, hole, weight, lead))
    return examples


def is_significant(position: Position, after: Position) -> bool:
    """Whether a move banks seeds and keeps the turn, wins back a burnt hole or burns another."""
    rules, player = position.rules, position.player
    old, new, total = position.stores[player], after.stores[player], rules.total_seeds
    if new > old and after.player == player and not after.is_over:
        return True
    own, other = rules.holes - position.burnt[player], rules.holes - position.burnt[1 - player]
    wins_back = min(new // rules.seeds, rules.holes) > max(old // rules.seeds, own)
    burns = (total - new) // rules.seeds < min((total - old) // rules.seeds, other)
    return wins_back or burns

"""Counting moves and playing at random, in bulk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.congkak.engine.alphabeta import MAX_DEPTH
from parlour.congkak.engine.playout import count_leaves, play_randomly
from parlour.congkak.opening import sowing_of
from parlour.congkak.position import Position, board_of, game_of
from parlour.congkak.rules import Rules
from parlour.study.errors import require_int

_BATCH = 1 << 14  # bounds the memory of openings, and lets an interrupt through


class RandomRounds(NamedTuple):
    """Player 0's final lead, and the number of hole choices, in each of many rounds."""

    leads: NDArray[np.int32]
    plies: NDArray[np.int32]


def perft(position: Position, depth: int) -> int:
    """The number of ways to play `depth` plies from `position`; a finished round is one leaf."""
    depth = require_int("depth", depth, 0, MAX_DEPTH)
    if depth == 0 or position.is_over:
        return 1
    return count_leaves(game_of(position), board_of(position), position.player, depth)


def random_rounds(rules: Rules, rounds: int, seed: int = 0) -> RandomRounds:
    """Play first rounds between two players who choose uniformly among their legal holes."""
    start = Position.start(rules)
    results = np.empty((require_int("rounds", rounds), 2), np.int32)
    key = int(np.random.default_rng(require_int("seed", seed)).integers(1 << 60))
    for first in range(0, rounds, _BATCH):
        batch = results[first : first + _BATCH]
        openings = np.repeat(sowing_of(start), len(batch) * (rules.opening == "simultaneous"))
        play_randomly(game_of(start), board_of(start), openings, key + first, batch)
    return RandomRounds(results[:, 0], results[:, 1])

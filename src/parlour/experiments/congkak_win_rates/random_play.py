"""Rounds played at random, in bulk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.congkak.engine.board import Board, first_of, is_over, legal_moves, play
from parlour.congkak.engine.jit import Record, inlined, kernel
from parlour.congkak.engine.sowing import (
    NOBODY,
    board_seen_by,
    choose,
    hand_over,
    must_choose,
    scrambled,
)
from parlour.congkak.opening import sowing_of
from parlour.congkak.position import Position, board_of, game_of
from parlour.congkak.rules import Rules
from parlour.study.errors import require_int

_BATCH = 1 << 14  # bounds the memory of openings, and lets an interrupt through


class RandomRounds(NamedTuple):
    """Player 0's final lead, and the number of hole choices, in each of many rounds."""

    leads: NDArray[np.int32]
    plies: NDArray[np.int32]


@inlined
def _random_move(game: Record, board: Board, draw: int) -> int:
    moves, count = legal_moves(game, board)
    return first_of(moves >> 4 * ((scrambled(draw) >> 30) * count >> 32))


@kernel
def play_randomly(game: Record, start: Board, openings: Record, key: int, results: Record) -> None:
    """Fill each row of `results` with player 0's final lead and the plies of a random round.

    `openings` holds a fresh sowing for each round, or nothing for the sequential opening.
    """
    for index in range(len(results)):
        draws = scrambled(key + index)
        board, player, lead, plies = start, 0, 0, 0
        if len(openings):
            sowing = openings[index]
            sowing.coins = scrambled(draws)
            player = NOBODY
            while player == NOBODY:
                plies += 1
                chooser = int(not must_choose(game, sowing, 0))
                hole = _random_move(game, board_seen_by(sowing, chooser), draws + plies)
                player = choose(game, sowing, chooser, hole)
            board, player, lead = hand_over(game, sowing, player)
        while not is_over(board):
            plies += 1
            board, gain, again = play(game, board, player, _random_move(game, board, draws + plies))
            lead += -gain if player else gain
            player ^= not again
        results[index, 0], results[index, 1] = lead, plies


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

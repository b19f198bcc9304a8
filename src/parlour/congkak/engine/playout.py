"""Random play and move counting, in bulk."""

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


@kernel
def count_leaves(game: Record, board: Board, player: int, depth: int) -> int:
    """Perft, for a `depth` of at least 1."""
    moves, count = legal_moves(game, board)
    if depth == 1:
        return count
    leaves = 0
    while moves:
        child, _, again = play(game, board, player, first_of(moves))
        mover = player if again else 1 - player
        leaves += 1 if is_over(child) else count_leaves(game, child, mover, depth - 1)
        moves >>= 4
    return leaves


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

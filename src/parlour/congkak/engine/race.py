"""The Champion's search of the simultaneous opening, which is a race to finish last.

It plays the opening out tick by tick, and hands over to `deepen` where the opening ends.
"""

import numpy as np

from parlour.congkak.engine.alphabeta import INFINITY
from parlour.congkak.engine.board import (
    MAX_HOLES,
    OTHER_SIDE,
    STORE,
    is_over,
    seeds_left,
    settle,
)
from parlour.congkak.engine.integer_net import UNIT, evaluate
from parlour.congkak.engine.jit import Record, inlined, kernel
from parlour.congkak.engine.selective import MAX_PLIES, PLY, deepen
from parlour.congkak.engine.sowing import SOWING, board_seen_by, lift, must_choose, sow_until_choice

CHOICE = PLY // 2  # the depth that a choice in the opening costs
STEP = np.dtype([("sowing", SOWING), ("guess", np.int64), ("rank", np.int64)])
MAX_STEPS = (MAX_PLIES + 1) * MAX_HOLES

_SPARE_TURN = UNIT // 4  # taken to be worth this much for each seed on the board
SHORTFALL = 4 * UNIT  # a choice loses a quarter of a ply for each of these that it trails by


@inlined
def _lead(sowing: Record) -> int:
    return int(sowing.cells[STORE] - sowing.cells[OTHER_SIDE + STORE]) * UNIT


@inlined
def _forecast(game: Record, network: Record, sowing: Record, mover: int) -> int:
    """What player 0 would add to their lead, if `mover` moved next and alone."""
    board, gain, again = settle(game, board_seen_by(sowing, mover), True)
    gain *= UNIT
    if not is_over(board):
        reach = seeds_left(board) * UNIT
        rest = max(
            -reach, min(evaluate(network, game, board, mover if again else 1 - mover), reach)
        )
        gain += rest if again else -rest
    return -gain if mover else gain


@kernel
def guess_lead(game: Record, network: Record, sowing: Record) -> int:
    """Player 0's final lead, in `UNIT`s, at a glance."""
    first, second = sowing.finished_at[0], sowing.finished_at[1]
    if first == second:  # both still sow, or a coin decides who moves next
        both = _forecast(game, network, sowing, 0) + _forecast(game, network, sowing, 1)
        return _lead(sowing) + both // 2
    mover = int(second == 0 or 0 < first < second)
    gain = _forecast(game, network, sowing, mover)
    if not (first and second):  # the one who still sows has this turn and the next
        left = seeds_left(board_seen_by(sowing, mover))
        gain += -left * _SPARE_TURN if mover else left * _SPARE_TURN
        gain = max(-left * UNIT, min(gain, left * UNIT))
    return _lead(sowing) + gain


@kernel
def race(
    game: Record,
    network: Record,
    thought: Record,
    table: Record,
    steps: Record,
    at: int,
    exposed: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """Player 0's final lead from `steps[at]`, in `UNIT`s, searching about `depth` deep.

    Where both choose in one tick, the other player is taken to see the choice of `exposed`. The
    later rows of `steps` are free for the search. The result is void if `thought` has stopped.
    """
    sowing, ply = steps[at].sowing, at // MAX_HOLES + 1
    finished = sowing.finished_at
    if depth <= 0 or ply >= MAX_PLIES or finished[0] == finished[1] != 0:
        return int(steps[at].guess)
    if finished[0] and finished[1]:
        mover = int(finished[1] > finished[0])
        board, _, again = settle(game, board_seen_by(sowing, mover), True)
        if is_over(board):
            return int(steps[at].guess)
        mover, lead = mover if again else 1 - mover, _lead(sowing)
        low, high = (lead - beta, lead - alpha) if mover else (alpha - lead, beta - lead)
        rest = deepen(game, network, thought, table, board, mover, ply, depth, low, high)
        return lead - rest if mover else lead + rest

    player = exposed if must_choose(game, sowing, exposed) else 1 - exposed
    sign = -1 if player else 1
    first = end = ply * MAX_HOLES
    for hole in range(game.holes):
        if sowing.cells[OTHER_SIDE * player + hole]:
            if thought.nodes >= thought.max_nodes:
                thought.stopped = 1
                return 0
            thought.nodes += 1
            steps[end] = steps[at]
            step = steps[end]
            end += 1
            lift(step.sowing, player, hole)
            if not must_choose(game, step.sowing, 1 - player):
                sow_until_choice(game, step.sowing)
            step.guess = guess_lead(game, network, step.sowing)
            step.rank = sign * step.guess

    best = -INFINITY
    floor, ceiling = (-beta, -alpha) if player else (alpha, beta)
    for tried in range(end - first):
        pick = first
        for index in range(first + 1, end):
            pick = index if steps[index].rank > steps[pick].rank else pick
        steps[pick].rank = -INFINITY
        full = trial = depth - CHOICE
        if tried:
            trial -= max(floor - sign * steps[pick].guess, 0) // SHORTFALL
        while True:
            low, high = (-ceiling, -floor) if player else (floor, ceiling)
            value = sign * race(
                game, network, thought, table, steps, pick, exposed, trial, low, high
            )
            if thought.stopped:
                return 0
            if value <= floor or trial == full:
                break
            trial = full
        best, floor = max(best, value), max(floor, value)
        if best >= ceiling:
            break
    return sign * best

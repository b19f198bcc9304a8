"""Exact values of one suit played alone: cheap labels that teach the network about card play.

One side leads the suit at every trick, and everyone plays double dummy. The value is the number
of tricks that the side wins before it has lost more than a given number. That captures top
tricks, finesses, stoppers and hold-ups. Training uses these values; prediction never does.

A state lists the remaining cards' holders, two bits each, with the lowest card in the lowest
bits and a 1 above the highest. Seats 0 and 2 are the side that leads.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit
from numpy.typing import NDArray

from parlour.bridge.deals import Int8Array
from parlour.bridge.predictor.trick_net import GONE

LOSSES = 4  # values are for 0, 1, 2 and 3 tricks lost
N_VALUES = 2 * LOSSES
_LENGTH = np.bitwise_count(np.arange(2**13)).astype(np.int64)  # of each holding


def suit_values(suits: Int8Array) -> Int8Array:
    """For (n, 13) holders of a suit from the two up, (n, 4, 8) values by the seat first to lead.

    The first four values let either partner lead after that; in the last four, the same seat
    leads for as long as it has cards. A void leader leaves the lead to partner.
    """
    # Each trick takes two cards or more, so no later state has more than 11.
    known = np.full((2 * 4**11, 2, LOSSES), -1, np.int8)
    from_leader = (suits[:, None, :] - np.arange(4)[:, None]) % 4
    n_gone = (suits == GONE).sum(axis=1, keepdims=True)  # in an ending, from the bottom
    states = (from_leader @ 4 ** np.arange(13) + 4**13) >> 2 * n_gone
    values = _values(states.ravel(), known)
    return values.reshape(len(suits), 4, N_VALUES)


@njit()
def _values(states: NDArray[np.int64], known: Int8Array) -> Int8Array:
    values = np.empty((len(states), 2, LOSSES), np.int8)
    for row, state in enumerate(states):
        for stuck in range(2):
            for losses in range(LOSSES):
                values[row, stuck, losses] = _value(state, 1, stuck, losses, known)
    return values


@njit()
def _value(state: int, stuck_now: int, stuck: int, losses: int, known: Int8Array) -> int:
    north = east = south = west = state & 0  # on Python 3.14, Numba gives a bare 0 its own type
    rest, card = state, 1
    while rest > 1:
        seat = rest & 3
        north |= card * (seat == 0)
        east |= card * (seat == 1)
        south |= card * (seat == 2)
        west |= card * (seat == 3)
        rest, card = rest >> 2, card << 1
    if not (north | south and east | west):
        return int(max(_LENGTH[north], _LENGTH[south]))
    best = 0
    for leader, second, third, fourth in ((north, east, south, west), (south, west, north, east)):
        if not leader or (leader == south and stuck_now and north):
            continue
        for a in _choices(leader):
            after_a = 13
            for b in _choices(second):
                after_b = 0
                for c in _choices(third):
                    after_c = 13
                    for d in _choices(fourth):
                        won = max(a, c) > max(b, d)
                        left, value = losses - (not won), 0
                        if left >= 0:
                            rest = _without(state, a | b | c | d)
                            if known[rest, stuck, left] < 0:
                                known[rest, stuck, left] = _value(rest, stuck, stuck, left, known)
                            value = won + known[rest, stuck, left]
                        after_c = min(after_c, value)
                        if after_c <= after_b:
                            break
                    after_b = max(after_b, after_c)
                    if after_b >= after_a:
                        break
                after_a = min(after_a, after_b)
                if after_a <= best:
                    break
            best = max(best, after_a)
    return best


@njit()
def _choices(hand: int) -> Iterator[int]:
    """The lowest of each run of touching cards, as a bit; a void plays 0."""
    distinct = hand & ~(hand << 1)
    while True:
        yield distinct & -distinct
        distinct &= distinct - 1
        if not distinct:
            break


@njit()
def _without(state: int, played: int) -> int:
    while played:
        card = played & -played
        below = card * card - 1
        state = (state & below) | (state >> 2 & ~below)
        played = (played ^ card) >> 1
    return state

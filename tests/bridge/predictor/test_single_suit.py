from functools import cache
from itertools import product

import numpy as np
import pytest

from parlour.bridge import random_deals
from parlour.bridge.cards import RANKS
from parlour.bridge.predictor.single_suit import suit_values
from parlour.bridge.predictor.trick_net import GONE


@cache
def plain_value(hands, losses, stuck_now, stuck):
    """Minimax over every card, with no pruning. Hands go clockwise from the leader."""
    if losses < 0 or not (hands[0] or hands[2]):
        return 0

    def play(order, played):
        if len(played) == 4:
            won = max(played[0], played[2]) > max(played[1], played[3])
            rest = tuple(hand - set(played) for hand in hands)
            return won + plain_value(rest, losses - (not won), stuck, stuck)
        choose = min if len(played) % 2 else max
        return choose(play(order, [*played, card]) for card in hands[order[len(played)]] or [-1])

    orders = [(0, 1, 2, 3)] * bool(hands[0])
    if hands[2] and not (stuck_now and hands[0]):
        orders.append((2, 3, 0, 1))
    return max(play(order, []) for order in orders)


def test_values_equal_plain_minimax():
    suits = random_deals(3, seed=5).owners.reshape(-1, 13).copy()
    for row, n_gone in enumerate((1, 2, 4, 4, 8, 12, 13)):
        suits[row, :n_gone] = GONE
    for suit, values in zip(suits, suit_values(suits), strict=True):
        for seat, stuck, losses in product(range(4), (False, True), range(4)):
            hands = tuple(
                frozenset(np.flatnonzero(suit == (seat + k) % 4).tolist()) for k in range(4)
            )
            assert values[seat, 4 * stuck + losses] == plain_value(hands, losses, True, stuck)


@pytest.mark.parametrize(
    ("hands", "quick_tricks"),
    [
        ("32 KJ987 AQ T654", 2),  # the king is under the ace-queen
        ("32 T654 AQ KJ987", 1),  # and over it
        ("AKQ32 T98 54 J76", 5),  # a 3-3 break
        ("AKQ32 T9 54 J876", 3),  # a stopper
    ],
)
def test_textbook_combinations(hands, quick_tricks):
    holders = [next(k for k, hand in enumerate(hands.split()) if rank in hand) for rank in RANKS]
    assert suit_values(np.int8([holders]))[0, 0, 0] == quick_tricks

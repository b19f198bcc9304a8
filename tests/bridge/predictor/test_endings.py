# ruff: noqa: E402
from functools import cache

import numpy as np
import pytest

jax = pytest.importorskip("jax", reason="needs the train extra")

from parlour.bridge import Deals
from parlour.bridge.predictor import endings as solving
from parlour.bridge.predictor.endings import random_endings, solved_endings
from parlour.bridge.predictor.trick_net import GONE


@cache
def north_souths_tricks(hands, trumps, leader, trick=()):
    """Plain minimax over every legal card. A card is (suit, rank)."""
    if len(trick) == 4:
        best = max(trick, key=lambda card: (card[0] == trumps, card[0] == trick[0][0], card[1]))
        winner = (leader + trick.index(best)) % 4
        return (winner % 2 == 0) + north_souths_tricks(hands, trumps, winner)
    seat = (leader + len(trick)) % 4
    legal = [card for card in hands[seat] if trick and card[0] == trick[0][0]] or hands[seat]
    results = [
        north_souths_tricks(tuple(hand - {card} for hand in hands), trumps, leader, (*trick, card))
        for card in legal
    ]
    return (min if seat % 2 else max)(results, default=0)


def solved(endings):
    tables = np.empty((len(endings), 5, 4), np.float32)
    for row, strain, declarer in np.ndindex(tables.shape):
        cards = list(enumerate(np.asarray(endings)[row].tolist()))
        hands = tuple(frozenset(divmod(c, 13) for c, at in cards if at == s) for s in range(4))
        tricks = north_souths_tricks(hands, strain, (declarer + 1) % 4)
        tables[row, strain, declarer] = len(hands[0]) - tricks if declarer % 2 else tricks
    return tables


@pytest.mark.parametrize("n_cards", [2, 3])
def test_solved_endings_equal_plain_minimax_and_are_solved_once(n_cards, monkeypatch):
    endings, tricks = solved_endings(8, n_cards)
    np.testing.assert_array_equal(tricks, solved(endings))
    monkeypatch.delattr(solving, "solve_endings")
    np.testing.assert_array_equal(solved_endings(8, n_cards)[1], tricks)


def test_endings_have_equal_hands_with_their_cards_at_the_top():
    assert len(Deals(np.asarray(random_endings(jax.random.key(0), 8, 13))).distinct()) == 8
    for n_cards in range(1, 13):
        endings = np.asarray(random_endings(jax.random.key(0), 8, n_cards))
        assert ((endings[..., None] == np.arange(4)).sum(axis=1) == n_cards).all()
        assert (np.diff((endings != GONE).reshape(-1, 13).astype(int)) >= 0).all()

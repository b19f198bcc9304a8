# ruff: noqa: E402
from functools import cache

import numpy as np
import pytest

jax = pytest.importorskip("jax", reason="needs the train extra")

from parlour.bridge import Deals
from parlour.bridge.predictor.lookahead import look_ahead, random_endings
from parlour.bridge.predictor.recipe import Recipe
from parlour.bridge.predictor.training import learn_endings
from parlour.bridge.predictor.trick_net import GONE, new_table_network, read_table, table_inputs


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


@jax.jit
def with_a_perfect_judge(endings, n_cards):
    def judge(rest):
        return jax.pure_callback(solved, jax.ShapeDtypeStruct((len(rest), 5, 4), "float32"), rest)

    return look_ahead(judge, endings, n_cards)


@pytest.mark.parametrize("n_cards", [1, 2, 3])
def test_one_trick_and_a_perfect_judge_equal_plain_minimax(n_cards):
    endings = random_endings(jax.random.key(n_cards), 8, n_cards)
    np.testing.assert_array_equal(with_a_perfect_judge(endings, n_cards), solved(endings))


def test_endings_have_equal_hands_with_their_cards_at_the_top():
    assert len(Deals(np.asarray(random_endings(jax.random.key(0), 8, 13))).distinct()) == 8
    for n_cards in range(1, 13):
        endings = np.asarray(random_endings(jax.random.key(0), 8, n_cards))
        assert ((endings[..., None] == np.arange(4)).sum(axis=1) == n_cards).all()
        assert (np.diff((endings != GONE).reshape(-1, 13).astype(int)) >= 0).all()


def test_a_network_teaches_itself_short_endings_with_no_solver():
    recipe = Recipe(width=32, depth=1, muon=False, n_endings=40_000, ending_batch_size=32)
    weights = new_table_network(np.random.default_rng(0), 56, recipe.width, recipe.depth)
    for n_cards in (1, 2):
        weights = learn_endings({}, weights, n_cards, recipe)
    endings = np.asarray(random_endings(jax.random.key(99), 100, 2))
    centre, _ = read_table(weights, table_inputs({}, endings, recipe.top_cards))
    assert (np.rint(centre).clip(0, 2) == solved(endings)).mean() > 0.7  # guessing gets 0.44

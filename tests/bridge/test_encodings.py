import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from parlour.bridge import Deal, random_deals
from parlour.bridge.encodings import (
    ENCODINGS,
    DealEncoder,
    encode,
    lengths,
    one_hot,
    owner,
    rank_suit,
    scale_tricks,
    unscale_tricks,
)
from parlour.bridge.points import BAMBERGER, WORK

DEAL = Deal.from_pbn("N:AKQJT98.K.Q2.432 765.AQJT9..AKQJT 432.8765.AKJT9.9 .432.876543.8765")
DEALS = random_deals(80, seed=2)


def test_owner_uses_the_papers_values_and_card_order():
    south, east, north, west = 0.8, -0.8, 1.0, -1.0
    spades_then_two_of_hearts = [south] * 3 + [east] * 3 + [north] * 7 + [west]
    assert owner(DEAL)[0, :14] == pytest.approx(spades_then_two_of_hearts)


def test_rank_suit_lists_each_hand():
    hands = rank_suit(DEAL).reshape(4, 13, 2)
    assert hands[0, 6] == pytest.approx([0.9, 0.3])  # North's ace of spades
    assert hands[3, 0] == pytest.approx([0.1, 0.5])  # West's two of hearts
    assert hands[2, :, 1] == pytest.approx([0.3] * 3 + [0.5] * 4 + [0.7] * 5 + [0.9])


def test_one_hot_marks_exactly_the_holder():
    marks = one_hot(DEALS).reshape(-1, 52, 4)
    assert (marks.sum(axis=2) == 1).all()
    assert (marks.argmax(axis=2) == DEALS.owners).all()


def test_lengths():
    assert lengths(DEAL).tolist() == [[7, 1, 2, 3, 3, 5, 0, 5, 3, 4, 5, 1, 0, 3, 6, 4]]


def test_parts_go_side_by_side():
    expected = np.hstack([owner(DEALS), WORK(DEALS), BAMBERGER(DEALS)])
    assert (encode(DEALS.owners, "owner", WORK, "Bamberger") == expected).all()


@pytest.mark.parametrize("name", [*ENCODINGS, "Zar"])
def test_no_deals_give_no_rows(name):
    assert encode(DEALS[:0], name).shape == (0, encode(DEAL, name).shape[1])


def test_target_scaling():
    assert scale_tricks([0, 6.5, 13]) == pytest.approx([0.1, 0.5, 0.9])
    assert unscale_tricks(scale_tricks(range(14))) == pytest.approx(range(14))


def test_a_grid_search_finds_the_count_behind_the_target():
    linear = TransformedTargetRegressor(
        LinearRegression(), func=scale_tricks, inverse_func=unscale_tricks
    )
    grid = {"dealencoder__parts": [WORK, BAMBERGER, ["lengths", "Work"]]}
    search = GridSearchCV(make_pipeline(DealEncoder(), linear), grid, cv=2)
    search.fit(DEALS.owners, BAMBERGER(DEALS)[:, 0] / 5)
    assert search.best_params_ == {"dealencoder__parts": BAMBERGER}
    assert search.best_score_ == pytest.approx(1)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match=r"unknown encoding 'onehot'.*one_hot"):
        DealEncoder("onehot").fit(DEALS.owners)
    with pytest.raises(ValueError, match="at least one"):
        encode(DEALS)
    with pytest.raises(ValueError, match="not nan"):
        owner(np.full((1, 52), np.nan))

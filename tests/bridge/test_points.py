import numpy as np
import pytest
from endplay import evaluate
from endplay.types import Deal as EndplayDeal
from endplay.types import Player

from parlour.bridge import Deal, Strain, random_deals
from parlour.bridge.points import BAMBERGER, POINT_COUNTS, WORK, ZAR, PointCount

DEAL = Deal.from_pbn("N:AKQJT98.K.Q2.432 765.AQJT9..AKQJT 432.8765.AKJT9.9 .432.876543.8765")
DEALS = random_deals(60, seed=1)


def by_endplay(measure):
    return [[measure(EndplayDeal(str(deal))[seat]) for seat in Player] for deal in DEALS]


@pytest.mark.parametrize("name", ["Work", "Bamberger", "Four Aces", "Reith", "Robertson"])
def test_honour_counts_agree_with_endplay(name):
    count = POINT_COUNTS[name]
    assert count(DEALS).tolist() == by_endplay(lambda hand: evaluate.hcp(hand, [*count.honours]))


def test_shortness_agrees_with_endplay():
    expected = by_endplay(lambda hand: evaluate.hcp(hand) + evaluate.dist_points(hand))
    assert POINT_COUNTS["Work with shortness"](DEALS).tolist() == expected


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (WORK, [15, 17, 8, 0]),
        (BAMBERGER, [24, 27, 13, 0]),
        (ZAR, [19 + 10 + 6, 22 + 10 + 5, 11 + 9 + 4, 0 + 10 + 6]),
        # North: none in spades, the bare king, both of Q2, and three clubs.
        (POINT_COUNTS["Losing tricks"], [6, 4, 8, 9]),
    ],
)
def test_a_deal_counted_card_by_card(count, expected):
    assert count(DEAL).tolist() == [expected]


def test_trump_values_apply_to_the_trump_suit_only():
    count = PointCount("Mine", [4], lengths=[5, 0], trump_honours=[7, 1], per_trump=0.5)
    assert count(DEAL, Strain.S).tolist() == [[8 + 3.5, 8 + 5 + 1.5, 4 + 1.5, 0]]
    assert count(DEAL, Strain.NT).tolist() == count(DEAL).tolist() == [[4, 13, 4, 5]]


def test_weights_are_labelled():
    assert ZAR.weights() == {
        **{"A": 6, "K": 4, "Q": 2, "J": 1},
        **{"longest": 2, "2nd longest": 1, "shortest": -1},
    }
    assert POINT_COUNTS["Losing tricks"].weights()["length 3+"] == 3


@pytest.mark.parametrize("honours", [[4, np.nan], [1] * 14, "4321", 4, [[4, 3]], ["4"]])
def test_bad_weights_are_refused_by_name(honours):
    with pytest.raises(ValueError, match="'Mine': honours must be at most 13 finite numbers"):
        PointCount("Mine", honours)


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="trumps must be"):
        WORK(DEAL, "S")
    with pytest.raises(ValueError, match="holds 52 cards"):
        WORK(np.zeros((1, 52)))

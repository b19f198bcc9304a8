from itertools import product

import numpy as np
import pytest

from parlour.bridge import Deal, Deals, Seat, load_deals, score
from parlour.bridge.points import BAMBERGER, WORK, PointCount
from parlour.experiments import compare_counts
from parlour.experiments.counting.bidding import (
    chances_by_count,
    choices,
    gain,
    plausible_contract,
    results,
    rule_table,
)
from parlour.experiments.counting.contracts import draw_split


@pytest.fixture(scope="module")
def split():
    deals = load_deals(n=4000)
    return deals[:3000], deals[3000:]


def test_seeing_every_card_scores_the_best_contract_there_is(split):
    test = split[1][:40]
    certain = test.tricks[:, :, Seat.S, None] == np.arange(14)
    bids = [(f"{n}{name}", s) for n in range(1, 8) for s, name in enumerate([*"SHDC", "NT"])]
    best = [
        max(0, *(score(bid, table[s, Seat.S], True) for bid, s in bids)) for table in test.tricks
    ]
    assert results(certain, test, vulnerable=True).tolist() == best


def test_a_thin_game_is_bid_only_when_vulnerable():
    chances = np.zeros((1, 5, 14))
    chances[0, 1:, 0], chances[0, 0, 9:11] = 1, (0.6, 0.4)
    assert [choices(chances, vulnerable)[0].item() for vulnerable in (False, True)] == [1, 4]


def test_a_rule_sees_neither_the_results_nor_the_defenders_cards(split):
    train, test = split
    swapped = type(test)(np.where(test.owners % 2, 4 - test.owners, test.owners))
    assert (chances_by_count(WORK, train, swapped) == chances_by_count(WORK, train, test)).all()


def test_a_count_that_looks_for_the_results_finds_none(split):
    def peeking(deals, trumps):
        return WORK(deals) if deals.tricks is None else deals.tricks[:, trumps]

    assert (chances_by_count(peeking, *split) == chances_by_count(WORK, *split)).all()


def test_a_count_that_looks_at_the_defenders_cards_learns_nothing(split):
    def finessing(deals, trumps):
        return WORK(deals) + (deals.owners[:, 11::13] == Seat.W).sum(axis=1, keepdims=True)

    train, test = split
    swapped = Deals(np.where(test.owners % 2, 4 - test.owners, test.owners))
    either_way = (chances_by_count(finessing, train, deals) for deals in (test, swapped))
    assert np.array_equal(*either_way)


def test_a_gain_is_in_imps_for_the_first_bidder():
    deals = Deals(load_deals(n=4).owners, np.full((4, 5, 4), 10))
    game, part_score = np.zeros((2, 1, 4, 5, 14))
    game[..., 0, 10] = part_score[..., 0, 9] = 1  # 4S, against 1S with three overtricks
    for (vulnerable, imps), sign in product([(False, 6), (True, 10)], [1, -1]):
        assert gain(*[game, part_score][::sign], deals, vulnerable) == (sign * imps,) * 3
    assert gain(game[:, :2], part_score, deals, False, by=np.sign).estimate == 1


def test_the_test_bench_finds_the_same_gain():
    protocol = {"n_train": 300, "n_test": 200, "n_seeds": 2, "seed": 1, "n_jobs": 1}
    sets, test = draw_split(None, **protocol)
    sides = [[chances_by_count(count, each, test) for each in sets] for count in (BAMBERGER, WORK)]
    table = compare_counts([], **protocol)[["gain", "gain low", "gain high"]]
    for name, vulnerable in {"bidding": False, "bidding, vulnerable": True}.items():
        assert list(table.loc[(name, "Bamberger")]) == pytest.approx(gain(*sides, test, vulnerable))


def test_works_rule_finds_the_textbook_games():
    table = rule_table(WORK, load_deals(n=5000), [19, 27])
    assert table[27].tolist() == ["3NT", "4M", "4M"]
    assert all(bid[0] in "P1" for bid in table[19])


def test_a_rules_chances_are_calibrated(split):
    train, test = split
    game = chances_by_count(WORK, train, test)[:, 4, 9:].sum(axis=1)
    for rows in (game < 0.2, game > 0.6):
        assert game[rows].mean() == pytest.approx((test.tricks[rows, 4, 2] >= 9).mean(), abs=0.06)


def test_a_counts_scale_is_no_advantage_and_a_bad_count_loses(split):
    counts = (WORK, PointCount("Thrice", (12, 9, 6, 3)), PointCount("Jacks", (0, 0, 0, 1)))
    work, thrice, jacks = (results(chances_by_count(c, *split), split[1], False) for c in counts)
    assert (thrice == work).all()
    assert jacks.mean() < work.mean() - 50


def test_the_toy_bidder_finds_a_major_game():
    deal = Deal.from_pbn("N:KQ73.A5.K842.A63 JT5.QJT9.QJT.KQJ A964.K73.A5.9752 82.8642.9763.T84")
    assert [str(plausible_contract(deal, seat)) for seat in Seat] == ["4S", "2H"] * 2

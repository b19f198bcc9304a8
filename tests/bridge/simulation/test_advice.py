import re

import numpy as np
import pytest
from endplay import types as endplay
from endplay.dds import solve_board

from parlour.bridge import (
    Seat,
    Shown,
    best_contracts,
    best_leads,
    load_deals,
    predict_tricks,
    simulate_deals,
)
from parlour.study.paths import ROOT

# Twelve top tricks, and a thirteenth if West has the ♠K.
FINESSE = {"north": "AQ.5432.5432.432", "south": "32.AKQJ.AKQJ.AKQ"}
STRAINS = {"S": 0, "H": 1, "D": 2, "C": 3, "NT": 4}


@pytest.mark.parametrize("vulnerable", [False, True])
def test_exact_scores_agree_with_endplay(vulnerable):
    deals = load_deals(n=12)
    table = best_contracts(deals, vulnerable, exact=True)
    assert len(table) == 71
    assert table.score.is_monotonic_decreasing
    for row in table[table.contract != "Pass"].itertuples():
        level = int(row.contract[0])
        tricks = deals.tricks[:, STRAINS[row.contract[1:]], Seat[row.declarer]].tolist()
        played = (
            endplay.Contract(f"{row.contract}N{n - 6 - level:+d}".replace("+0", "="))
            for n in tricks
        )
        scores = [
            each.score(endplay.Vul.both if vulnerable else endplay.Vul.none) for each in played
        ]
        assert row.score == pytest.approx(np.mean(scores))
        assert row.score_error == pytest.approx(np.std(scores, ddof=1) / 12**0.5)
        assert row.makes == pytest.approx(np.mean(np.array(tricks) >= level + 6))


def test_a_grand_slam_on_a_finesse_is_not_worth_bidding():
    deals = simulate_deals(6, **FINESSE)
    exact = best_contracts(deals, exact=True, n_jobs=1).set_index(["contract", "declarer"])
    assert exact.makes["6NT", "S"] == 1
    assert exact.makes["7NT", "S"] == (deals.owners[:, 11] == Seat.W).mean()
    assert best_contracts(simulate_deals(300, **FINESSE)).contract[0][0] == "6"


def test_predicted_tricks_are_the_predictors():
    deals = simulate_deals(50, north="AK52.K3.QJ94.A72", south=Shown(points=(8, 9), balanced=True))
    table = best_contracts(deals).set_index(["contract", "declarer"])
    assert table.tricks["3NT", "N"] == pytest.approx(
        predict_tricks(deals)[:, 4, 0].mean(), abs=0.05
    )


def test_weak_hands_pass():
    deals = simulate_deals(20, north=Shown(points=(0, 3)), south=Shown(points=(0, 3)))
    assert best_contracts(deals).loc[0, ["contract", "score"]].tolist() == ["Pass", 0]


@pytest.mark.parametrize(("contract", "declarer"), [("3NT", "S"), ("4♥x", "east")])
def test_leads_agree_with_endplay(contract, declarer):
    seat = Seat[declarer[0].upper()]
    hands = {
        seat.left.full_name.lower(): "QJT3.K8642.95.72",
        seat.full_name.lower(): Shown(points=18),
    }
    deals, taken = simulate_deals(4, **hands), {}
    table = best_leads(deals, contract, declarer, n_jobs=1)
    for deal in deals:
        theirs = endplay.Deal(str(deal), first=endplay.Player.find(seat.left.name))
        theirs.trump = endplay.Denom.nt if contract == "3NT" else endplay.Denom.hearts
        for card, tricks in solve_board(theirs):
            taken.setdefault(card.suit.name[0].upper() + card.rank.abbr, []).append(13 - tricks)
    assert table.tricks.to_dict() == {card: np.mean(each) for card, each in taken.items()}
    needed = int(contract[0]) + 6
    assert table.beats.to_dict() == {c: np.mean(np.array(t) < needed) for c, t in taken.items()}
    errors = {card: np.std(each, ddof=1) / 2 for card, each in taken.items()}
    assert table.tricks_error.to_dict() == pytest.approx(errors)
    assert table.beats.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda deals: best_contracts(deals[:0]), "deals is empty"),
        (lambda deals: best_contracts(deals, "NS"), "vulnerable must be"),
        (lambda deals: best_leads(deals), "West leads against South, and must hold the same"),
        (lambda deals: best_leads(deals, "8S"), "contract must be"),
        (lambda deals: best_leads(deals, declarer="me"), "declarer must be"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(simulate_deals(3, **FINESSE))


def test_the_examples_in_the_docs_run():
    page, names = (ROOT / "docs" / "contracts.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["contracts"].contract[0] == "3NT"
    assert len(names["leads"]) == 13

import matplotlib.pyplot as plt
import numpy as np
import pytest

from parlour.bridge import Seat, Shown, best_contracts, load_deals, simulate_deals
from parlour.bridge.points import WORK
from parlour.bridge.predictor.deal_split import split_deals
from parlour.experiments.final_contract import ContractExperiment, rule_table
from parlour.experiments.final_contract.advice_figures import contracts_figure, plan_gains

SOUTH = "K84.Q73.K962.853"


def test_a_plan_scores_the_mean_of_its_contracts():
    deals = simulate_deals(60, north=Shown(points=(15, 17), balanced=True), south=SOUTH)
    plans = {"Pass": lambda points: "1NT", "Invite": lambda points: "3NT" if points > 15 else "2NT"}
    table, strong = plan_gains(deals, plans, vulnerable=True), WORK(deals)[:, Seat.N] > 15

    def total(some, contract):
        scores = best_contracts(some, vulnerable=True).set_index(["contract", "declarer"]).score
        return len(some) * scores[contract, "N"]

    invited = (total(deals[strong], "3NT") + total(deals[~strong], "2NT")) / 60
    passed = total(deals, "1NT") / 60
    assert table.score.tolist() == pytest.approx([passed, invited], abs=0.01)
    assert table.gain.tolist() == pytest.approx([0, invited - passed], abs=0.01)


def test_works_rule_finds_the_textbook_games():
    table = rule_table(WORK, load_deals(n=5000), [19, 27])
    assert table[27].tolist() == ["3NT", "4M", "4M"]
    assert all(bid[0] in "P1" for bid in table[19])


def test_the_network_is_judged_on_its_test_deals_and_no_rule_trains_on_them():
    class Unchecked(ContractExperiment):
        check = classmethod(lambda cls, parameters: None)

    experiment = Unchecked("10", {})
    sets, test = experiment.unseen_split(None, 5000, 10_000, 3, 0, 1)
    assert test.checksum == split_deals(load_deals()).test.checksum
    assert len({deal for each in (*sets, test) for deal in each}) == 20_000


def test_a_picture_shows_the_known_hands_alone():
    deals = simulate_deals(20, south=SOUTH, north=Shown(points=15))
    figure = contracts_figure(deals, best_contracts(deals).head(3))
    words = np.array([text.get_text() for text in figure.axes[0].texts])
    plt.close(figure)
    assert words[::2].tolist() == ["South", "K 8 4", "Q 7 3", "K 9 6 2", "8 5 3"]

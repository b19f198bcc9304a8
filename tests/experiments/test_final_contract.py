import numpy as np
import pandas as pd
import pytest

from parlour.bridge import Deals, Shown, best_contracts, compare_plans, load_deals, simulate_deals
from parlour.bridge.predictor.deal_split import split_deals
from parlour.experiments.final_contract import ContractExperiment, answers
from parlour.study import Criterion, Interval
from parlour.study.record.claims import load_claims

OPENER, FLAT = Shown(points=(15, 17), balanced=True), "K84.Q73.K962.853"
BY_POINTS = {"Pass": lambda points: "1NT", "Invite": lambda points: f"{2 + (points > 15)}NT"}
SMALL, LARGE = Interval(0.05, 0.02, 0.08), Interval(2, 1, 3)
LOSS, OPEN = Interval(-2, -3, -1), Interval(0, -1, 1)


class Unchecked(ContractExperiment):
    check = classmethod(lambda cls, parameters: None)


@pytest.fixture
def experiment(tmp_path):
    return Unchecked("10", {"out_dir": str(tmp_path)})


@pytest.fixture
def undrawn(experiment, monkeypatch):
    """Saving figures is most of the time that a test takes."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    return experiment


def claims(experiment):
    experiment.finish(partial=True)
    return {claim.id: claim for claim in load_claims(experiment.folder)}


def saved(experiment, name):
    experiment.finish(partial=True)
    return pd.read_csv(experiment.folder / f"tables/{name}.csv")


def comparison(bamberger, vulnerable, zar=LOSS):
    """A table like that of `compare_counts`, whose test of tricks must play no part."""
    tests = {"suits": Interval(9, 8, 10), "bidding": bamberger, "bidding, vulnerable": vulnerable}
    rows = {
        (test, name): value
        for test, own in tests.items()
        for name, value in {"Work": (0, 0, 0), "Zar": zar, "Bamberger": own}.items()
    }
    return pd.DataFrame(rows, ["gain", "gain low", "gain high"]).T.sort_index()


@pytest.mark.parametrize(
    ("plain", "vulnerable", "zar", "verdict", "words"),
    [
        (SMALL, LARGE, LOSS, "reproduced", "The gain is real but small: 5 IMPs in 100 boards."),
        (LARGE, SMALL, LOSS, "reproduced", "The gain is real: 200 IMPs in 100 boards."),
        (LOSS, LOSS, LARGE, "not reproduced", "Of 2 fair readings: 2 not reproduced."),
        (LARGE, LOSS, OPEN, "partly", "It depends on the vulnerability."),
        (OPEN, OPEN, LARGE, "inconclusive", "2 inconclusive."),
    ],
)
def test_a_planted_gain_gets_its_verdict(undrawn, plain, vulnerable, zar, verdict, words):
    undrawn.judge_counts(comparison(plain, vulnerable, zar), Criterion.above(0))
    found = claims(undrawn)
    assert (found["bamberger-bids"].value, found["bamberger-bids"].verdict) == (plain, verdict)
    assert words in found["bamberger-bids"].scope
    assert found["bamberger-bids-vulnerable"].value == vulnerable


def test_the_released_criterion_also_calls_a_small_gain_real(undrawn):
    undrawn.judge_counts(comparison(SMALL, SMALL), better=Criterion.above(0, smallest_effect=0.1))
    claim = claims(undrawn)["bamberger-bids"]
    assert claim.verdict == "reproduced" and claim.scope.startswith("The effect is real, but small")


@pytest.mark.parametrize(("control", "verdict"), [(LOSS, "reproduced"), (LARGE, "inconclusive")])
def test_rules_that_may_bid_any_strain_decide_unless_the_control_passes(undrawn, control, verdict):
    readings = {("not vulnerable", "suits only"): LOSS, ("not vulnerable", "any strain"): SMALL}
    undrawn.judge_counts(comparison(OPEN, OPEN), Criterion.above(0), readings, ("noise", control))
    claim = claims(undrawn)["bamberger-bids"]
    assert (claim.value, claim.verdict) == (SMALL, verdict)
    assert saved(undrawn, "readings").to_numpy().tolist() == [
        ["bamberger-bids", "not vulnerable, suits only", *LOSS, "not reproduced"],
        ["bamberger-bids", "not vulnerable, any strain", *SMALL, "reproduced"],
    ]


def test_each_bidder_is_measured_against_its_own_rival(undrawn):
    def expecting(tricks):  # in spades, where twelve are there
        chances = np.zeros((1, 4, 5, 14))
        chances[..., 0, tricks] = 1
        return chances

    deals = Deals(load_deals(n=4).owners, np.full((4, 5, 4), 12))
    names = {"Work with shortness": 10, "Fitted count": 12, "Network": 13}
    undrawn.show_bidders({name: expecting(n) for name, n in names.items()}, expecting(9), deals)
    found = claims(undrawn)  # Work scores 230; they score 480, 980 and -50
    gains = {"fitted-count-bids": 13, "fitted-count-bids-fair": 11, "network-bids": -7}
    assert {id: claim.value.estimate for id, claim in found.items()} == gains
    assert found["fitted-count-bids"].note.startswith("Vulnerable: +15.00")


def test_the_network_is_judged_on_its_test_deals_and_no_rule_trains_on_them(experiment):
    sets, test = experiment.unseen_split(None, 5000, 10_000, 3, 0, 1)
    assert test.checksum == split_deals(load_deals()).test.checksum
    assert len({deal for each in (*sets, test) for deal in each}) == 20_000


@pytest.mark.parametrize(("opener", "responder"), [("north", "south"), ("south", "north")])
def test_the_released_plans_follow_the_opener_to_either_seat(undrawn, opener, responder):
    deals = simulate_deals(60, **{opener: OPENER, responder: FLAT})
    undrawn.show_plans(deals, BY_POINTS, vulnerable=True)
    table, strong = saved(undrawn, "plans"), getattr(deals, opener).points > 15

    def total(some, contract):
        scores = best_contracts(some, True, declarer=opener).set_index("contract").score
        return len(some) * scores[contract]

    invited = (total(deals[strong], "3NT") + total(deals[~strong], "2NT")) / 60
    passed = total(deals, "1NT") / 60
    assert list(table)[:5] == ["plan", "gain", "low", "high", "score"]
    assert table.score.tolist() == pytest.approx([passed, invited], abs=0.01)
    assert table.gain.tolist() == pytest.approx([0, invited - passed], abs=0.01)


@pytest.mark.parametrize(
    "seats", [{"east": OPENER, "west": FLAT}, {"north": OPENER, "south": Shown(points=8)}]
)
def test_the_released_plans_are_refused_where_the_opener_is_unclear(experiment, seats):
    with pytest.raises(ValueError, match="use compare_plans"):
        experiment.show_plans(simulate_deals(20, **seats), BY_POINTS, vulnerable=False)


def test_an_answer_names_its_question_and_replaces_no_other(experiment, capsys):
    deals = simulate_deals(20, north=OPENER, south=FLAT)
    for vulnerability in ("None", "EW"):
        experiment.show_plans(deals, compare_plans(deals, {"$x^$": "4HX E"}, vulnerability))
    assert "This answer is saved as `plans-2`" in capsys.readouterr().out
    hands = "North: 15-17 points, a balanced hand; South: ♠K84 ♥Q73 ♦K962 ♣853"
    for name, who in {"plans": "None", "plans-2": "EW"}.items():
        asked = f"{hands}; $x^$: 4HX E; {who} vulnerable, tricks predicted"
        assert saved(experiment, name).question.tolist() == [asked]


def test_a_saved_answer_to_another_question_is_kept(undrawn, tmp_path, capsys):
    deals = simulate_deals(20, north=OPENER, south=FLAT)
    for run, vulnerable in [(undrawn, False), (Unchecked("10", {"out_dir": str(tmp_path)}), True)]:
        run.show_contracts(deals, best_contracts(deals, vulnerable))
        run.finish(partial=True)
    assert "differs, and is kept in" in capsys.readouterr().out
    [earlier] = tmp_path.glob("earlier/*/tables/contracts.csv")
    assert "not vulnerable" in earlier.read_text("utf-8")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (0.1, "At teams, “B” does best, 1.00 IMPs a board ahead of “A”."),
        (0.6, "At teams, these deals can't separate “B” from “A”."),
        (np.nan, "At teams, these deals can't separate “B” from “A”, or from 1 more."),
    ],
)
def test_the_sentence_says_what_the_deals_can_separate(error, words):
    columns = {"imps": [0, 1, -5], "imps_error": [0, error, 0.1]}
    columns |= {"matchpoints": [0.5, 0.4, 0.1], "matchpoints_error": [0, 0.01, 0.01]}
    at_pairs = "At pairs, “A” does best, 10.0% of the matchpoints ahead of “B”."
    assert answers.ruling("plans", pd.DataFrame(columns, [*"ABC"])) == f"{words} {at_pairs}"


def test_the_sentence_names_the_charts_best_contract(undrawn, capsys):
    deals = simulate_deals(3, north="AKQJ.AKQ.xxx.xxx", south="xxx.xxx.AKQJ.AKQ")
    undrawn.show_contracts(deals, best_contracts(deals, exact=True, declarer="S", n_jobs=1))
    assert "“7NT by S” does best, 10 points a board ahead" in capsys.readouterr().out


def test_equal_leads_share_a_row():
    figures = {"beats": [0.5, 0.5, 0.5, 0.2], "tricks": [8, 8, 8, 9], "imps": [0, 0, 0, -1]}
    table = pd.DataFrame(figures, ["SJ", "ST", "H4", "S2"])
    assert list(answers.distinct_leads(table).index) == ["♠J 10", "♥4", "♠2"]

"""Each judge is fed figures whose answer is plain."""

from dataclasses import replace

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from parlour.experiments.lead_inference import HeldOutFigures, LeadExperiment
from parlour.experiments.lead_inference.score_figures import impossible_figure
from parlour.study import Criterion, Interval
from parlour.study.plots import interval_table
from parlour.study.record.claims import load_claims

GAIN, LOSS = Interval(0.05, 0.04, 0.06), Interval(-0.03, -0.04, -0.02)


class Unchecked(LeadExperiment):
    check = classmethod(lambda cls, parameters: None)
    figure = staticmethod(lambda name, figure, alt: plt.close(figure))


@pytest.fixture
def judged(tmp_path):
    def claims(method, *arguments):
        experiment = Unchecked("05", {"out_dir": str(tmp_path)})
        getattr(experiment, method)(*arguments)
        experiment.finish(partial=True)
        return {claim.id: claim for claim in load_claims(experiment.folder)}

    return claims


def outcome(claim):
    return claim.value.estimate, claim.verdict


@pytest.mark.parametrize(
    ("gaps", "control", "expected"),
    [
        ([0, 1e-12, 0], [], (3, "reproduced")),
        ([0, 1e-12, 0], [0.5, 0, 0.5], (3, "reproduced")),
        ([0, 1e-3, 0], [0.5] * 3, (2, "not reproduced")),
        ([0, 0, 0], [0, 0, 0], (3, "inconclusive")),
    ],
)
def test_the_engines_must_agree_everywhere(judged, gaps, control, expected):
    assert outcome(judged("judge_agreement", gaps, 1e-9, control)["hand-variable"]) == expected


@pytest.mark.parametrize(
    ("growth", "at_eight", "boost", "speed"),
    [
        (10, 3.0, (2e9, "reproduced"), (3.0, "reproduced")),
        (10, 30.0, (2e9, "reproduced"), (30.0, "not reproduced")),
        (1, 3.0, (2, "not reproduced"), (3.0, "inconclusive")),  # the control is fast enough too
    ],
)
def test_times_are_extended_to_a_full_deck(judged, growth, at_eight, boost, speed):
    by_deck = pd.DataFrame({"ProbLog": [1.0, growth, growth**2]}, [8, 10, 12])
    by_suit = pd.DataFrame({"ProbLog": [0.1, 0.5, at_eight, 99], "exact": 1e-3}, [4, 5, 8, 9])
    claims = judged("judge_times", by_deck, by_suit, Criterion.above(100), Criterion.below(10))
    assert (outcome(claims["card-variables"]), outcome(claims["problog-speed"])) == (boost, speed)


@pytest.mark.parametrize(
    ("informed", "longer", "expected"),
    [
        (2, 40, (0.5, "reproduced")),
        (2, float("nan"), (0.5, "reproduced")),
        (12, 40, (3, "not reproduced")),
        (2, 4, (0.5, "inconclusive")),
    ],
)
def test_the_auctions_cost_is_a_ratio_to_no_auction(judged, informed, longer, expected):
    claims = judged("judge_auction_cost", informed, 4, Criterion.below(2), longer)
    assert outcome(claims["auction-prior"]) == expected


def test_breaking_our_rules_is_a_finding_with_no_verdict(judged):
    shares = {"standard": Interval(0.3, 0.2, 0.4), "all eight": GAIN, "rusinow": LOSS}
    stored = replace(HeldOutFigures.load(), impossible=shares)
    claims = judged("judge_one_rule", stored, Criterion.below(0.05))
    assert {id: (*outcome(claim), claim.kind) for id, claim in claims.items()} == {
        "one-rule": (0.3, None, "finding"),
        "some-rule": (0.05, None, "finding"),
    }


@pytest.mark.parametrize(
    ("placed", "saved", "control", "verdicts"),
    [
        (GAIN, LOSS, LOSS, ["reproduced", "not reproduced"]),
        (LOSS, GAIN, LOSS, ["not reproduced", "reproduced"]),
        (GAIN, GAIN, GAIN, ["inconclusive", "inconclusive"]),
    ],
)
def test_information_is_judged_on_the_right_model(judged, placed, saved, control, verdicts):
    stored, worth = HeldOutFigures.load(), Criterion.above(0, 0.01)

    def planted(placed, saved):
        rule, mixture = "Standard rule", "Mixture of systems"
        return stored.scores | {
            rule: replace(stored.scores[rule], placed_gain=placed),
            mixture: replace(stored.scores[mixture], led_suit_gain=saved),
        }

    figures = replace(stored, scores=planted(placed, saved), redealt=planted(control, control))
    claims = judged("judge_information", figures, worth, worth)
    assert [claims[id].value for id in ("rule-informs", "lead-informs")] == [placed, saved]
    assert [claims[id].verdict for id in ("rule-informs", "lead-informs")] == verdicts
    assert claims["learned-leads"].value == stored.scores["Learned, with auction"].led_suit


def test_the_finding_on_play_is_the_fitted_models_gain_after_those_tricks(judged):
    rows = [
        {"tricks": tricks, "model": name, "boards": 9, "calibration error": 0.0}
        | Interval.exact(0.6).columns("log loss")
        | (GAIN if (tricks, name[0]) == (4, "F") else LOSS).columns("gain")
        for tricks in (1, 4)
        for name in ("Vacant places", "Fitted choice of card")
    ]
    assert judged("show_play_scores", {"scores": rows}, 4)["learned-play"].value == GAIN


@pytest.mark.parametrize(("own", "extra"), [(GAIN, []), (LOSS, ["your rule"])])
def test_the_chart_of_leads_has_plain_names_and_your_rule_only_if_it_is_new(own, extra):
    shares = {"fourth_highest": GAIN, "third_and_fifth": GAIN, "your rule": own}
    figure = impossible_figure({"Boards": interval_table(shares, "rule")})
    labels = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    plt.close(figure)
    assert labels == ["Fourth highest, or else the top card", "Third and fifth", *extra]

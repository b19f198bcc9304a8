from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.bridge.lead import (
    ImpossibleLeadError,
    LeadProblem,
    Mixture,
    Shown,
    exact_chances,
    leading_system,
)
from parlour.bridge.lead.exact_engine import named_chances, prior
from parlour.bridge.lead.holdings import LENGTH
from parlour.bridge.lead.systems import SYSTEMS

FOURTH = leading_system("fourth_highest", notrump=True)
HIDDEN = "JT98643.KJ8642.JT97653.AQT976"
DECK = [suit + rank for suit in "SHDC" for rank in "AKQJT942"]


@st.composite
def limits(draw):
    names = draw(st.sets(st.sampled_from(["spades", "hearts", "clubs", "points"]), max_size=2))
    tops = {name: 16 if name == "points" else 4 for name in sorted(names)}
    lows = {name: draw(st.integers(0, top // 2)) for name, top in tops.items()}
    return Shown(**{name: (low, draw(st.integers(low, tops[name]))) for name, low in lows.items()})


@st.composite
def problems(draw):
    hearts = draw(st.lists(st.sampled_from(DECK[8:16]), min_size=1, max_size=6, unique=True))
    n_others = 2 * draw(st.integers(3, 6)) - len(hearts)
    cards = hearts + draw(st.permutations(DECK[:8] + DECK[16:]))[:n_others]
    hidden = ".".join("".join(card[1] for card in cards if card[0] == suit) for suit in "SHDC")
    system = leading_system(draw(st.sampled_from(list(SYSTEMS))), notrump=draw(st.booleans()))
    rule = draw(st.sampled_from([system, Mixture([system, FOURTH], [2, 1], deviation=0.2)]))
    return LeadProblem(hidden, hearts[0], rule, *(draw(st.none() | limits()) for _ in range(2)))


def test_the_worked_case():
    expected = {"HK": 3 / 5, "HJ": 3 / 5, "H8": 3 / 5, "H6": 3 / 5, "H2": 16 / 35}
    assert exact_chances(LeadProblem(HIDDEN, "H4", FOURTH)) == pytest.approx(expected, abs=1e-12)


@settings(max_examples=150, deadline=None)
@given(problems())
def test_every_suit_agrees_with_brute_force(brute_force, problem):
    expected = brute_force(problem)
    if expected is None:
        with pytest.raises(ValueError, match=r"contradict|never leads|holds the lead"):
            exact_chances(problem)
    else:
        found = named_chances(problem.posterior(), problem.card, (0, 1, 2, 3))
        assert found == pytest.approx(expected, abs=1e-9)


def test_the_prior_is_the_papers():
    hands = prior(LeadProblem(HIDDEN, "H4", FOURTH).masks, None, None)
    expected = [comb(20, 13 - k) / comb(26, 13) for k in LENGTH[hands.holdings[1]]]
    np.testing.assert_allclose(hands.holding_chances(1), expected, rtol=1e-12)


def test_a_whole_suit_can_be_hidden():
    problem = LeadProblem("AKQJT98765432.AKQJT98765432..", "S2", lambda holding: holding[-1])
    assert list(exact_chances(problem).values()) == pytest.approx([12 / 25] * 12)


def test_a_lead_that_the_rule_never_makes():
    # No holding has the 8 fourth, and the leader has shown too many for it to be the top.
    with pytest.raises(ImpossibleLeadError, match=r"never leads H8 .* KJ8642"):
        exact_chances(LeadProblem(HIDDEN, "H8", FOURTH, leader=Shown(hearts=(4, 6))))


def test_constraints_that_deny_the_lead_get_the_blame():
    with pytest.raises(ImpossibleLeadError, match="fits the constraints"):
        exact_chances(LeadProblem(HIDDEN, "H4", FOURTH, partner=Shown(hearts=6)))


@pytest.mark.parametrize(
    ("leader", "partner"),
    [
        (Shown(hearts=4), Shown(hearts=4)),
        (Shown(points=(12, 21)), Shown(points=(5, 10))),
        (Shown(spades=7, diamonds=7), None),
        (None, Shown(clubs=7)),
    ],
)
def test_contradictory_constraints(leader, partner):
    with pytest.raises(ValueError, match=r"contradict.* 7-6-7-6 .* 12 points"):
        exact_chances(LeadProblem(HIDDEN, "H4", FOURTH, leader, partner))


@pytest.mark.parametrize("limit", [(5, 4), 14, -1, 2.5, "5", (1, 2, 3)])
def test_malformed_limits(limit):
    with pytest.raises(ValueError, match="hearts must be"):
        Shown(hearts=limit)


@pytest.mark.parametrize(
    ("hidden", "message"),
    [
        ("A.K4..", "even number"),
        ("A.K..", "not among the hidden"),
        ("A.4", "not four suits"),
        ("A.44..", "H4 twice"),
    ],
)
def test_malformed_problems(hidden, message):
    with pytest.raises(ValueError, match=message):
        LeadProblem(hidden, "H4", FOURTH)

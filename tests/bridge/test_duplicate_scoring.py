from itertools import product

import numpy as np
import pytest
from endplay import types as endplay

from parlour.bridge import Board, Contract, Seat, Strain, load_deals, par, random_deals
from parlour.bridge.scoring import as_contract, conditions, imps, score


def test_every_score_agrees_with_endplay():
    for level, strain, doubled in product(range(1, 8), Strain, range(3)):
        contract = Contract(level, strain, doubled)
        theirs = endplay.Contract(f"{level}{strain}N{'x' * doubled}")
        together = score(str(contract), np.arange(14, dtype=np.int8), [[False], [True]])
        for tricks, vulnerable in product(range(14), (False, True)):
            theirs.result = tricks - 6 - level
            expected = theirs.score(endplay.Vul.both if vulnerable else endplay.Vul.none)
            assert score(contract, tricks, vulnerable) == expected
            assert together[int(vulnerable), tricks] == expected


@pytest.mark.parametrize(
    ("contract", "expected"),
    [("4S", 420), ("4♠\ufe0f", 420), (" 3 nt", 430), ("3N", 430), ("5dx", -100), ("Pass", 0)],
)
def test_contracts_are_read_as_players_type_them(contract, expected):
    found = score(contract, 10)
    assert (found, type(found)) == (expected, int)


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        (("8S", 10), "contract"),
        ((Contract(0, Strain.S), 10), "contract"),
        (("4S", -1), "tricks"),
        (("4S", 14), "tricks"),
        (("4S", 9.5), "tricks"),
        (("4S", "+1"), "tricks"),
        (("4S", 10, "None"), "vulnerable"),
    ],
)
def test_bad_arguments_are_named(arguments, parameter):
    with pytest.raises(ValueError, match=f"^{parameter} must"):
        score(*arguments)


@pytest.mark.parametrize(
    ("tricks", "vulnerable", "message"),
    [
        ([9, 10, 11], [True, False], r"^tricks has shape \(3,\), but vulnerable has \(2,\)$"),
        ([9.0] * 999 + [9.5], False, r"^tricks must .* not 9\.5$"),
        (["nine"] * 1000, False, r"^tricks must .* not 'nine'$"),
        (10, [0.5] * 1000, r"^vulnerable must .{,70}$"),
    ],
)
def test_a_bad_list_gets_a_short_message(tricks, vulnerable, message):
    with pytest.raises(ValueError, match=message):
        score("4S", tricks, vulnerable)


def test_par_reads_a_boards_table_from_an_array():
    deals = load_deals(n=1)
    assert par(Board(deals[0], tricks=deals.tricks[0])) == par(deals.tricks[0].tolist())
    with pytest.raises(ValueError, match=r"^table must"):
        par(Board(deals[0], tricks=deals.tricks[0].T))


def test_a_pass_is_no_contract_to_play():
    assert as_contract("4♥xx") == Contract(4, Strain.H, 2)
    with pytest.raises(ValueError, match="one that is played"):
        as_contract("pass")


def test_imps():
    points, expected = [0, 10, 20, -420, 430, 3990, -7600], [0, 0, 1, -9, 10, 23, -24]
    assert list(map(imps, points)) == imps(np.array(points)).tolist() == expected


def test_missing_conditions_go_by_the_boards_number():
    deal, names = random_deals(1)[0], {"none": "None", "ns": "NS", "ew": "EW", "both": "All"}
    for number in range(1, 34):
        usual = endplay.Player.from_board(number), names[endplay.Vul.from_board(number).name]
        assert conditions(Board(deal, number=number)) == usual
    assert conditions(Board(deal, Seat.N, vulnerability="EW", number=2)) == (Seat.N, "EW")

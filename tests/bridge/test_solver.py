import endplay.dds
import endplay.types
import numpy as np
import pytest

from parlour.bridge import Card, Deal, Seat, Strain, load_deals, solve
from parlour.bridge.solver import par, solve_contract

SOLID = Deal.from_pbn("N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432")


def test_solid_suits_by_reasoning():
    # The side with the trumps takes everything; in no-trump the leader does.
    north_south, east_west = [13, 0, 13, 0], [0, 13, 0, 13]
    assert solve(SOLID).tolist() == [[north_south, east_west, north_south, east_west, [0] * 4]]


def test_no_deals_are_no_crash():
    assert solve([]).shape == (0, 5, 4)


def test_a_partial_deal_never_reaches_the_solver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="holds 52 cards"):
        solve(np.zeros((1, 52), int))
    assert not list(tmp_path.iterdir())


def test_the_table_is_laid_out_as_endplay_names_it():
    deals = load_deals(n=2)[1:]
    table = endplay.dds.calc_dd_table(endplay.types.Deal(str(deals[0])))
    strains = [endplay.types.Denom.find(name) for name in ("S", "H", "D", "C", "NT")]
    seats = [endplay.types.Player.find(name) for name in "NESW"]
    assert solve(deals)[0].tolist() == [[table[s, seat] for seat in seats] for s in strains]


def test_the_best_lead_holds_declarer_to_the_table():
    deals = load_deals(n=1)
    after = [solve_contract(deals, Strain.H, Seat.E, card)[0] for card in deals[0].hand(Seat.S)]
    assert min(after) == solve_contract(deals, Strain.H, Seat.E)[0] == deals.tricks[0, 1, 1]
    with pytest.raises(ValueError, match="South can't lead SA"):
        solve_contract(SOLID, Strain.H, Seat.E, Card.parse("SA"))


@pytest.mark.parametrize(
    ("vulnerability", "score", "contract", "result"),
    [("None", 420, "4H", 0), ("NS", 500, "4SX", -3), ("EW", 420, "4H", 0), ("All", 620, "4H", 0)],
)
def test_a_sacrifice_is_par_only_when_it_is_cheaper(vulnerability, score, contract, result):
    table = [[6, 7, 6, 7], [10, 3, 10, 3], [6] * 4, [6] * 4, [6] * 4]
    found = par(table, Seat.N, vulnerability)
    assert (found.score, str(found.contracts[0][0]), found.contracts[0][2]) == (
        score,
        contract,
        result,
    )

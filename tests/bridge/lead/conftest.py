from itertools import combinations

import pytest

from parlour.bridge import Board, Card, Contract, Deal, Seat, Strain

RANKS = "AKQJT98765432"
SUIT_NAMES = {"spades": "S", "hearts": "H", "diamonds": "D", "clubs": "C"}


@pytest.fixture(scope="session")
def board():
    """South plays 3NT, and West leads the ♥4 with ♥KJ8642 hidden."""
    deal = Deal.from_pbn("N:Q72.QT975.A4.K82 JT86.82.JT7.AT96 AK5.A3.KQ82.J543 943.KJ64.9653.Q7")
    auction = ("1NT", "Pass", "2D", "Pass", "2H", "Pass", "3NT", "Pass", "Pass", "Pass")
    return Board(deal, Seat.S, auction, Contract(3, Strain.NT), Seat.S, Card.parse("H4"))


@pytest.fixture(scope="session")
def brute_force():
    """Deal a small deck every possible way, sharing no code with the engines."""

    def fits(hand, shown):
        values = {name: sum(card[0] == suit for card in hand) for name, suit in SUIT_NAMES.items()}
        values["points"] = sum("JQKA".find(card[1]) + 1 for card in hand)
        limits = shown.ranges() if shown else {}
        return all(low <= values[name] <= high for name, (low, high) in limits.items())

    def chances(problem):
        holdings = zip("SHDC", problem.hidden.split("."), strict=True)
        cards = [suit + rank for suit, ranks in holdings for rank in ranks]
        suit, rank = problem.lead
        weights = {}
        for hand in combinations(cards, len(cards) // 2):
            other = set(cards) - set(hand)
            if problem.lead in hand and fits(hand, problem.leader) and fits(other, problem.partner):
                led = problem.rule("".join(r for r in RANKS if suit + r in hand))
                weights[hand] = led == rank if isinstance(led, str) else led.get(rank, 0)
        if not (total := sum(weights.values())):
            return None
        return {
            card: sum(weight for hand, weight in weights.items() if card in hand) / total
            for card in cards
            if card != problem.lead
        }

    return chances

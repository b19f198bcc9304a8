"""Made-up leads: on whole boards, for want of real ones, and on decks of a chosen size."""

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.cards import RANKS, Card, Seat, Strain
from parlour.bridge.deals import Deals
from parlour.bridge.lead.declarer_view import hands_of
from parlour.bridge.lead.exact_engine import LeadProblem
from parlour.bridge.lead.holdings import hand_points, holding_text
from parlour.bridge.lead.leading_rules import Mixture
from parlour.bridge.lead.systems import SYSTEMS, System, leading_system
from parlour.experiments.counting.bidding import plausible_contract


def simulate_leads(deals: Deals, system: str, deviation: float, seed: int = 0) -> list[Board]:
    """Give each deal a contract and the lead that the paper's model expects.

    The player with the most points on the stronger side declares. The leader picks a suit at
    random and then a card by `system`, or with chance `deviation` any card. There is no auction.
    """
    rules = [
        Mixture([leading_system(system, notrump=notrump)], deviation=deviation)
        for notrump in (False, True)
    ]
    rng, boards = np.random.default_rng(seed), []
    for deal in deals:
        hands = hands_of(deal)
        points = [hand_points(hand) for hand in hands]
        declarer = max(Seat, key=lambda seat: (points[seat] + points[seat.partner], points[seat]))
        contract = plausible_contract(deal, declarer)
        suits = [suit for suit, mask in enumerate(hands[declarer.left]) if mask]
        suit = Strain(suits[rng.integers(len(suits))])
        chances = rules[contract.strain == Strain.NT](holding_text(hands[declarer.left][suit]))
        rank = list(chances)[rng.choice(len(chances), p=list(chances.values()))]
        lead = Card.parse(f"{suit}{rank}")
        boards.append(Board(deal, contract=contract, declarer=declarer, lead=lead))
    return boards


def small_problems(seed: int) -> list[LeadProblem]:
    """A `small_problem` for each leading system."""
    rng = np.random.default_rng(seed)
    systems = (leading_system(name, notrump=bool(rng.integers(2))) for name in SYSTEMS)
    return [small_problem(system, rng) for system in systems]


def small_problem(system: System, rng: np.random.Generator) -> LeadProblem:
    """Twelve hidden cards, five of them random hearts, and the lead from some of those."""
    hearts = rng.permutation(13)[:5].tolist()
    hidden = holding_text(sum(1 << rank for rank in hearts))
    held = holding_text(sum(1 << rank for rank in hearts[: rng.integers(2, 5)]))
    return LeadProblem(f"A73.{hidden}.Q5.J8", "H" + system(held), system)


def problem_of_size(n_hearts: int, system: System, deck: int = 26) -> LeadProblem:
    """A heart lead with `n_hearts` hearts among `deck` hidden cards, for timing the engines."""
    hearts = sorted("K842J69Q3T57A"[:n_hearts], key=RANKS.index, reverse=True)
    others = ["A5J8K3Q7T2964"[: (deck - n_hearts + place) // 3] for place in range(3)]
    hidden = ".".join([others[0], "".join(hearts), *others[1:]])
    return LeadProblem(hidden, "H" + system("".join(hearts[:4])), system)

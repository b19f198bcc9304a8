"""Contract bridge: deals, exact and predicted tricks, files of boards, and the opening lead."""

from parlour.bridge.board import Board, Contract
from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.dataset import load_deals
from parlour.bridge.deal import Deal
from parlour.bridge.deals import Deals, random_deals
from parlour.bridge.solver import solve

__all__ = [
    "Board",
    "Card",
    "Contract",
    "Deal",
    "Deals",
    "Seat",
    "Strain",
    "load_deals",
    "random_deals",
    "solve",
]

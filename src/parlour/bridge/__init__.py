"""Contract bridge: deals, exact and predicted tricks, files of boards, and the opening lead."""

from parlour.bridge.board import Board, Contract
from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.dataset import load_deals
from parlour.bridge.deal import Deal
from parlour.bridge.deals import Deals, random_deals
from parlour.bridge.formats import read_boards, write_gib, write_pbn
from parlour.bridge.lead import infer_lead
from parlour.bridge.predictor import predict_tricks, trick_chances
from parlour.bridge.solver import solve

__all__ = [
    "Board",
    "Card",
    "Contract",
    "Deal",
    "Deals",
    "Seat",
    "Strain",
    "infer_lead",
    "load_deals",
    "predict_tricks",
    "random_deals",
    "read_boards",
    "solve",
    "trick_chances",
    "write_gib",
    "write_pbn",
]

"""Contract bridge: deals, exact and predicted tricks, files of boards, leads and simulation."""

from parlour.bridge.board import Board, Contract
from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.dataset import load_deals
from parlour.bridge.deal import Deal
from parlour.bridge.deals import Deals, random_deals
from parlour.bridge.formats import read_boards, write_gib, write_pbn
from parlour.bridge.lead import Shown, infer_lead
from parlour.bridge.predictor import predict_tricks, trick_chances
from parlour.bridge.scoring import score
from parlour.bridge.simulation import best_contracts, best_leads, compare_plans, simulate_deals
from parlour.bridge.solver import par, solve

__all__ = [
    "Board",
    "Card",
    "Contract",
    "Deal",
    "Deals",
    "Seat",
    "Shown",
    "Strain",
    "best_contracts",
    "best_leads",
    "compare_plans",
    "infer_lead",
    "load_deals",
    "par",
    "predict_tricks",
    "random_deals",
    "read_boards",
    "score",
    "simulate_deals",
    "solve",
    "trick_chances",
    "write_gib",
    "write_pbn",
]

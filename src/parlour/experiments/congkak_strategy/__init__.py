"""Notebook 07: who wins Congkak, and how should one open?"""

from parlour.congkak.drawing import line_boards
from parlour.experiments.congkak_strategy.duels import Duels
from parlour.experiments.congkak_strategy.strategy import Strategy
from parlour.experiments.congkak_strategy.won_rounds import papers_nets, won_matches, won_positions
from parlour.experiments.level_starts import balanced_openings

__all__ = [
    "Duels",
    "Strategy",
    "balanced_openings",
    "line_boards",
    "papers_nets",
    "won_matches",
    "won_positions",
]

"""Notebook 07: who wins Congkak, and how should one open?"""

from parlour.congkak.drawing import line_boards
from parlour.experiments.congkak_strategy.duels import Duels
from parlour.experiments.congkak_strategy.strategy import Strategy, papers_nets
from parlour.experiments.level_starts import ONE_ROUND, balanced_openings

__all__ = ["ONE_ROUND", "Duels", "Strategy", "balanced_openings", "line_boards", "papers_nets"]

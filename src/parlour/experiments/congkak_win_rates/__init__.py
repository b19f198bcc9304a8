"""Notebook 04: the Congkak win-rate table."""

from parlour.congkak.agents.experience import gather_examples
from parlour.congkak.drawing import boards
from parlour.congkak.match import refilled
from parlour.experiments.congkak_win_rates.agent_bench import compare_agents, net_seeds
from parlour.experiments.congkak_win_rates.win_rate_figures import sowings
from parlour.experiments.congkak_win_rates.win_rates import WinRates
from parlour.experiments.level_starts import balanced_openings

__all__ = [
    "WinRates",
    "balanced_openings",
    "boards",
    "compare_agents",
    "gather_examples",
    "net_seeds",
    "refilled",
    "sowings",
]

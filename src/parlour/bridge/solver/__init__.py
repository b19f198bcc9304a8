"""Exact double dummy results, from the DDS library that endplay bundles.

DDS answers a partial deal wrongly, writes `dump.txt` over a repeated card and crashes on an
empty batch. So only checked deals and legal play reach it, one at a time.
"""

from parlour.bridge.solver.dds_client import cpu_time
from parlour.bridge.solver.par_score import Par, par
from parlour.bridge.solver.play_costs import Cost, best_cards, card_costs
from parlour.bridge.solver.tricks import (
    batches,
    lead_tricks,
    solve,
    solve_batch,
    solve_contract,
    solve_endings,
)

__all__ = [
    "Cost",
    "Par",
    "batches",
    "best_cards",
    "card_costs",
    "cpu_time",
    "lead_tricks",
    "par",
    "solve",
    "solve_batch",
    "solve_contract",
    "solve_endings",
]

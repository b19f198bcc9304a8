"""Notebook 10: bidding the final contract, and choosing the lead."""

from parlour.experiments.counting.bidding import by_fitted_count, chances_by_count, gain, rule_table
from parlour.experiments.counting.contracts import draw_split
from parlour.experiments.final_contract.contract_experiment import ContractExperiment

__all__ = ["ContractExperiment", "by_fitted_count", "chances_by_count", "rule_table"]
__all__ += ["draw_split", "gain"]

"""Notebook 10: bidding the final contract, and choosing the lead."""

from parlour.experiments.counting.bidding import chances_by_count
from parlour.experiments.final_contract.bidders import by_fitted_count, rule_table
from parlour.experiments.final_contract.contract_experiment import ContractExperiment

__all__ = ["ContractExperiment", "by_fitted_count", "chances_by_count", "rule_table"]

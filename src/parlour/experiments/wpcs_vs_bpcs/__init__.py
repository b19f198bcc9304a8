"""Notebook 03: Work against Bamberger."""

from parlour.experiments.counting.comparisons import compare_counts, compare_models
from parlour.experiments.counting.contracts import load_split
from parlour.experiments.counting.fitting import fit_count
from parlour.experiments.wpcs_vs_bpcs.count_claims import WorkAgainstBamberger
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold

__all__ = [
    "Threshold",
    "WorkAgainstBamberger",
    "compare_counts",
    "compare_models",
    "fit_count",
    "load_split",
]

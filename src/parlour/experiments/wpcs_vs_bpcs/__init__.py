"""Notebook 03: Work against Bamberger."""

from parlour.experiments.counting.contenders import Entry, train_all
from parlour.experiments.counting.fitting import fit_count
from parlour.experiments.wpcs_vs_bpcs.count_claims import WorkAgainstBamberger
from parlour.experiments.wpcs_vs_bpcs.league import League
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold

__all__ = ["Entry", "League", "Threshold", "WorkAgainstBamberger", "fit_count", "train_all"]

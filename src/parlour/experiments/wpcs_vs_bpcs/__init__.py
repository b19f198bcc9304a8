"""Notebook 03: Work against Bamberger."""

from parlour.bridge.counting.contenders import Entry, train_all
from parlour.experiments.wpcs_vs_bpcs.count_claims import WorkAgainstBamberger
from parlour.experiments.wpcs_vs_bpcs.league import League
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold

__all__ = ["Entry", "League", "Threshold", "WorkAgainstBamberger", "train_all"]

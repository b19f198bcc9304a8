"""Comparing runs with each other and with the reference results."""

from parlour.runner.verify.comparison import compare, compare_folders

__all__ = ["compare", "compare_folders"]

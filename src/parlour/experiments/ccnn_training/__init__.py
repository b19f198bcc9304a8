"""Notebook 02: training the cascade."""

from parlour.experiments.ccnn_training.cascade_claims import CascadeTraining
from parlour.experiments.ccnn_training.spirals import two_spirals
from parlour.experiments.counting.contenders import Entry, baselines, train_all

__all__ = ["CascadeTraining", "Entry", "baselines", "train_all", "two_spirals"]

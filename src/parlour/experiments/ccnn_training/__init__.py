"""Notebook 02: training the cascade."""

from parlour.bridge.counting.contenders import Entry, baselines, train_all
from parlour.experiments.ccnn_training.cascade_claims import CascadeTraining
from parlour.experiments.ccnn_training.spirals import two_spirals

__all__ = ["CascadeTraining", "Entry", "baselines", "train_all", "two_spirals"]

"""Notebook 02: training the cascade."""

from parlour.experiments.ccnn_training.cascade_claims import CascadeTraining
from parlour.experiments.ccnn_training.layered_rival import beside_layered_net
from parlour.experiments.ccnn_training.spirals import two_spirals
from parlour.experiments.counting.comparisons import compare_models
from parlour.experiments.counting.contenders import baselines

__all__ = ["CascadeTraining", "baselines", "beside_layered_net", "compare_models", "two_spirals"]

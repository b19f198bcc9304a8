"""Cascade-correlation neural networks as scikit-learn estimators."""

from parlour.ccnn.estimators import CascadeCorrelationClassifier, CascadeCorrelationRegressor

__all__ = ["CascadeCorrelationClassifier", "CascadeCorrelationRegressor"]

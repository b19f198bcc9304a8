"""Notebook 06: the trick predictor's accuracy."""

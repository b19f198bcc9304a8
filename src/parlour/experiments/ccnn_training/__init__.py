"""Notebook 02: training the cascade."""

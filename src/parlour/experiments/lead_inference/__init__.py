"""Notebook 05: what the opening lead reveals."""

"""Notebook 04: the Congkak win-rate table."""

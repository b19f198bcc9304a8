"""Notebook 08: a review of a player's boards."""

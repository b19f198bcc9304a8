"""Notebook 03: Work against Bamberger."""

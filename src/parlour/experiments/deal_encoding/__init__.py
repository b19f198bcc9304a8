"""Notebook 01: how a deal becomes numbers."""

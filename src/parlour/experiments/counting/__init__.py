"""Judging point counts, encodings and models by their error in tricks, under one protocol."""

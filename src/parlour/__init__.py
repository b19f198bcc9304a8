"""Replications of three papers on bridge and Congkak AI."""

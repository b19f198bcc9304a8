"""Replications of three papers on bridge and Congkak AI."""

from parlour import _moved

_moved.install()

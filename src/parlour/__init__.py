"""Replications of three papers on bridge and Congkak AI."""

from parlour import _moved

__version__ = "0.2.0"

_moved.install()

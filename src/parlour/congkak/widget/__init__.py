"""A Congkak board to play on in Jupyter."""

from parlour.congkak.widget.board import CongkakBoard

__all__ = ["CongkakBoard"]

"""Congkak and its relatives: rules, search, matches and tournaments."""

from parlour.congkak.match import Match, play_match
from parlour.congkak.position import IllegalMoveError, Position
from parlour.congkak.rules import Rules
from parlour.congkak.searching import SearchLimitError, search
from parlour.congkak.simulation import perft

__all__ = [
    "IllegalMoveError",
    "Match",
    "Position",
    "Rules",
    "SearchLimitError",
    "perft",
    "play_match",
    "search",
]

"""Congkak and its relatives: rules, search, matches and tournaments."""

from parlour.congkak.analysis.depth_search import perft, search
from parlour.congkak.analysis.exact_value import SearchLimitError
from parlour.congkak.analysis.first_turn import banking_line
from parlour.congkak.analysis.round_outcome import outcome, solve_match, solve_opening
from parlour.congkak.match import Match, play_match
from parlour.congkak.position import IllegalMoveError, Position
from parlour.congkak.rules import Rules
from parlour.congkak.tournaments import tournament

__all__ = [
    "IllegalMoveError",
    "Match",
    "Position",
    "Rules",
    "SearchLimitError",
    "banking_line",
    "outcome",
    "perft",
    "play_match",
    "search",
    "solve_match",
    "solve_opening",
    "tournament",
]

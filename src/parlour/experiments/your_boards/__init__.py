"""Notebook 08: a review of a player's boards."""

from parlour.experiments.your_boards.board_review import review_boards, slips
from parlour.experiments.your_boards.count_ranking import count_errors
from parlour.experiments.your_boards.review_steps import YourBoards
from parlour.experiments.your_boards.sample_session import simulated_session

__all__ = ["YourBoards", "count_errors", "review_boards", "simulated_session", "slips"]

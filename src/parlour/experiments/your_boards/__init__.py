"""Notebook 08: a review of a player's boards."""

from parlour.experiments.your_boards.board_review import with_tables
from parlour.experiments.your_boards.count_ranking import count_errors
from parlour.experiments.your_boards.review_steps import YourBoards
from parlour.experiments.your_boards.sample_session import sample

__all__ = ["YourBoards", "count_errors", "sample", "with_tables"]

"""What the notebook says, shows and saves at each step."""

import warnings
from collections.abc import Mapping

import pandas as pd
from IPython.display import HTML, display

from parlour.bridge import Board, Deals, Seat, Strain, load_deals, read_boards
from parlour.bridge.formats.listing import deals_of
from parlour.bridge.lead.inference import LeadInference
from parlour.bridge.predictor.deal_split import TEST_END, TEST_START
from parlour.experiments.your_boards import board_review, review_pictures
from parlour.experiments.your_boards.count_ranking import ranking
from parlour.study import Experiment, mean_interval, step
from parlour.study.arrays import Floats
from parlour.study.errors import require_int


class YourBoards(Experiment):
    """The record of notebook 08."""

    def read(self, path: str) -> list[Board]:
        """The boards in a file. Its bad records are listed."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            boards = read_boards(path)
        for warning in caught:
            print(warning.message)
        return boards

    def choose(self, found: list[Board], first_board: int, max_boards: int) -> list[Board]:
        """The boards to review."""
        start = require_int("first_board", first_board, 1, len(found)) - 1
        boards = found[start : start + require_int("max_boards", max_boards, 1)]
        self.say(f"Boards reviewed: **{len(boards):,}** of {len(found):,}.")
        return boards

    @step
    def deals(self, boards: list[Board]) -> Deals:
        """The boards' different deals."""
        deals = deals_of(boards, distinct=True)
        self.uses("deals", deals.checksum)
        return deals

    @step
    def contracts(self, boards: list[Board]) -> pd.DataFrame:
        """Draw the contracts' margins, and return each board's row."""
        review = self.table("boards", board_review.review_table(boards))
        if len(margins := review["margin"].dropna()):
            alt = "The number of contracts with each double dummy margin."
            self.figure("contracts", review_pictures.margins_figure(margins), alt)
        return review.drop(columns="event").astype(object).fillna("").set_index("board")

    @step
    def counts(self, errors: Mapping[str, pd.DataFrame]) -> None:
        """Rank the counts by their errors on each target."""
        rankings = {target: ranking(table) for target, table in errors.items()}
        self.table("counts", pd.concat(rankings, names=["target"]))
        self.figure("counts", review_pictures.counts_figure(rankings), "Each count's mean error.")

    def predictions(self, deals: Deals, predicted: Floats) -> pd.DataFrame:
        """Say how often the predictor is right, and return its table for the first deal."""
        exact, shipped = deals.solved_tricks, load_deals()
        misses = abs(predicted.round() - exact)
        hits = (misses == 0).mean(axis=(1, 2))
        familiar = len({*deals} & {*shipped[:TEST_START], *shipped[TEST_END:]})
        self.say(
            f"Rounded, it has **{mean_interval(hits) if len(hits) > 1 else hits[0]:.0%}** of these "
            f"results exactly, and {(misses <= 1).mean():.0%} within a trick."
            + (f" That flatters it: it trained on {familiar:,} of the deals." if familiar else "")
        )
        cells = [[f"{predicted[0, s, d]:.1f} ({exact[0, s, d]})" for s in Strain] for d in Seat]
        return pd.DataFrame(cells, list("NESW"), [strain.symbol for strain in Strain])

    def inference(self, board: Board, inference: LeadInference) -> None:
        """Show what the model made of a board's lead, and what the leader really held."""
        assert board.lead is not None
        held = board.deal.holding(board.deal.owner(board.lead), board.lead.suit)
        display(board, inference)  # type: ignore[no-untyped-call]
        chance = inference.holdings.get(held, 0)
        self.say(f"The leader really held **{held}** in that suit. The model gave it {chance:.1%}.")

    def gallery(self, boards: list[Board]) -> HTML:
        """The boards' diagrams."""
        page = review_pictures.gallery_html(boards, board_review.review_table(boards))
        return HTML(page)  # type: ignore[no-untyped-call]

    @step
    def files(self, boards: list[Board]) -> None:
        """Keep what a player takes away."""
        self.table("points", board_review.points_table(boards))
        self.table("double_dummy", board_review.double_dummy_table(boards))
        self.export("boards.pbn", board_review.annotated_pbn(boards))

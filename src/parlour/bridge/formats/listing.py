"""Deals held as arrays, and the way between them and boards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.board import Board, Table
from parlour.bridge.deals import Deals, as_deals
from parlour.bridge.formats.problems import Report

Places = NDArray[np.intp] | Sequence[Any]


@dataclass
class Listing:
    """A file's deals and the line or record of each. They become boards only when iterated."""

    deals: Deals
    file: str
    places: Places
    solved: NDArray[np.bool_] | None = None  # if only some of the tables mean anything

    @classmethod
    def partly_solved(cls, deals: Deals, places: Places, report: Report) -> "Listing":
        """The deals, with a warning if some have tables and others have zeros in their place."""
        # The ace of trumps always wins, so a suit's four results are never all zeros.
        solved = np.asarray(deals.solved_tricks.view(np.uint32)[:, :4, 0].all(axis=1))
        if solved.all() or not solved.any():
            return cls(deals if solved.any() else Deals(deals.owners), report.file, places)
        cause = f"{np.count_nonzero(~solved):,} of {len(solved):,} deals have no results, from here"
        report.note(places[int(solved.argmin())], cause, "`Deals` has results for all or none")
        return cls(deals, report.file, places, solved)

    def __len__(self) -> int:
        return len(self.deals)

    def __iter__(self) -> Iterator[Board]:
        boards = as_boards(self.deals, (f"{self.file}:{place}" for place in self.places))
        for index in () if self.solved is None else np.flatnonzero(~self.solved):
            boards[index] = replace(boards[index], tricks=None)
        return iter(boards)


def as_boards(deals: Deals, sources: Iterable[str] = repeat("")) -> list[Board]:
    """A board for each deal, with its table if it has one."""
    shared = cache(lambda *row: row)  # few rows are distinct, so boards share them
    tables: Iterable[Table | None] = repeat(None)
    if deals.tricks is not None:
        tables = (tuple(shared(*row) for row in table.tolist()) for table in deals.tricks)
    parts = zip(deals, tables, sources, strict=False)
    return [Board(deal, tricks=table, source=source) for deal, table, source in parts]


def deals_of(boards: Iterable[Board], *, distinct: bool) -> Deals:
    """The boards' deals in order, with results if every deal has a table on some board."""
    if isinstance(boards, Listing):
        return boards.deals if boards.solved is None else Deals(boards.deals.owners)
    boards = list(boards)
    tables = {board.deal: board.tricks for board in reversed(boards) if board.tricks is not None}
    deals = [board.deal for board in boards]
    deals = list(dict.fromkeys(deals)) if distinct else deals
    solved = deals and all(deal in tables for deal in deals)
    return Deals(as_deals(deals).owners, np.array([tables[d] for d in deals]) if solved else None)

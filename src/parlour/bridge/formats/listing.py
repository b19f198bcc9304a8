"""Deals held as arrays, and the way between them and boards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.board import Board, Table
from parlour.bridge.deals import Deals, as_deals


@dataclass
class Listing:
    """A file's deals and the line or record of each. They become boards only when iterated."""

    deals: Deals
    file: str
    places: NDArray[np.intp] | range

    def __len__(self) -> int:
        return len(self.deals)

    def __iter__(self) -> Iterator[Board]:
        return iter(as_boards(self.deals, (f"{self.file}:{place}" for place in self.places)))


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
        return boards.deals
    boards = list(boards)
    tables = {board.deal: board.tricks for board in reversed(boards) if board.tricks is not None}
    deals = [board.deal for board in boards]
    deals = list(dict.fromkeys(deals)) if distinct else deals
    solved = deals and all(deal in tables for deal in deals)
    return Deals(as_deals(deals).owners, np.array([tables[d] for d in deals]) if solved else None)

"""Deals held as arrays, and the way between them and boards."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.board import Board, Table
from parlour.bridge.deal import Deal
from parlour.bridge.deals import Deals, as_deals


class Listing(NamedTuple):
    """Deals, and the line or record that each came from."""

    deals: Deals
    places: NDArray[np.intp]


def as_boards(deals: Deals, sources: Iterable[str] | None = None) -> list[Board]:
    """A board for each deal, with its table if it has one."""
    tables = [None] * len(deals) if deals.tricks is None else _tables(deals)
    return [
        Board(deal, tricks=table, source=source)
        for deal, table, source in zip(deals, tables, sources or [""] * len(deals), strict=True)
    ]


def deals_of(boards: Iterable[Board], *, distinct: bool) -> Deals:
    """The boards' deals in order, with results if every deal has a table on some board."""
    deals: list[Deal] = []
    tables: dict[Deal, Table | None] = {}
    for board in boards:
        if not (distinct and board.deal in tables):
            deals.append(board.deal)
        tables[board.deal] = tables.get(board.deal) or board.tricks
    solved = deals and None not in tables.values()
    return Deals(as_deals(deals).owners, np.array([tables[d] for d in deals]) if solved else None)


def _tables(deals: Deals) -> list[Table]:
    rows: dict[tuple[int, ...], tuple[int, ...]] = {}  # few are distinct, so boards share them
    return [
        tuple(rows.setdefault(row, row) for row in map(tuple, table.tolist()))
        for table in deals.solved_tricks
    ]

"""Each board's contract, set against its double dummy table and its par."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from parlour.bridge.board import Board, Table
from parlour.bridge.cards import Seat, Strain
from parlour.bridge.dataset import solve_cached
from parlour.bridge.deals import as_deals
from parlour.bridge.formats.listing import as_boards
from parlour.bridge.formats.writing import pbn_text
from parlour.bridge.points import POINT_COUNTS, WORK
from parlour.bridge.scoring import conditions, imps, score
from parlour.bridge.solver import par


def with_tables(boards: Sequence[Board], n_jobs: int = -1) -> list[Board]:
    """The boards, each with a double dummy table. A deal that has none is solved, once."""
    tables = {board.deal: board.tricks for board in boards if board.tricks is not None}
    unsolved = as_deals(dict.fromkeys(board.deal for board in boards if board.deal not in tables))
    tables |= {board.deal: table_of(board) for board in as_boards(solve_cached(unsolved, n_jobs))}
    return [replace(board, tricks=tables[board.deal]) for board in boards]


def table_of(board: Board) -> Table:
    """The board's double dummy table, for code that can't do without it."""
    if board.tricks is None:
        raise ValueError("the board has no double dummy table: pass it to with_tables first")
    return board.tricks


def review_table(boards: Sequence[Board]) -> pd.DataFrame:
    """One row for each solved board. Scores assume double dummy play, whatever was `taken`."""
    points = WORK([board.deal for board in boards]).astype(int).tolist()
    return pd.DataFrame(map(_row, boards, points)).convert_dtypes()


def double_dummy_table(boards: Sequence[Board]) -> pd.DataFrame:
    """One row for each solved board: its deal and the tricks of each declarer in each strain."""
    tricks = np.array([table_of(board) for board in boards])
    columns = {f"{seat} {strain}": tricks[:, strain, seat] for seat in Seat for strain in Strain}
    return _by_board(boards, columns)


def points_table(boards: Sequence[Board]) -> pd.DataFrame:
    """One row for each board: its deal and each hand's value by every count."""
    deals = as_deals(board.deal for board in boards)
    points = {name: count(deals) for name, count in POINT_COUNTS.items()}
    columns = {f"{seat} {name}": points[name][:, seat] for name in points for seat in Seat}
    return _by_board(boards, columns)


def annotated_pbn(boards: Sequence[Board]) -> str:
    """The solved boards as PBN, each with its table and par."""
    tags = (
        {"OptimumScore": f"NS {best.score}", "ParContract": str(best)} for best in map(par, boards)
    )
    return pbn_text(boards, tags)


def _by_board(boards: Sequence[Board], columns: dict[str, Any]) -> pd.DataFrame:
    names = {"board": [b.number for b in boards], "deal": [str(b.deal) for b in boards]}
    return pd.DataFrame(names | columns).astype({"board": "Int64"})


def _row(board: Board, points: list[int]) -> dict[str, Any]:
    dealer, vulnerability = conditions(board)
    contract, declarer, best = board.contract, board.declarer, par(board)
    makeable, margin, ns_score = None, None, 0 if board.passed_out else None
    if contract is not None and declarer is not None:
        makeable = table_of(board)[contract.strain][declarer]
        margin = makeable - 6 - contract.level
        side, sign = (("NS", 1), ("EW", -1))[declarer % 2]
        ns_score = sign * score(contract, makeable, vulnerability in (side, "All"))
    return {
        "event": board.event,
        "board": board.number,
        "dealer": dealer.name,
        "vulnerable": vulnerability,
        **{f"{seat} points": points[seat] for seat in Seat},
        "contract": "Pass" if board.passed_out else str(contract or ""),
        "declarer": "" if declarer is None else declarer.name,
        "lead": str(board.lead or ""),
        "taken": board.result,
        "makeable": makeable,
        "margin": margin,
        "NS score": ns_score,
        "par": str(best),
        "NS par score": best.score,
        "NS IMPs over par": None if ns_score is None else imps(ns_score - best.score),
    }

"""Where the auction ends when both sides bid and play perfectly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from parlour.bridge.board import Board, Contract
from parlour.bridge.cards import SEATS, Seat, Strain
from parlour.bridge.deal import Deal
from parlour.bridge.scoring import as_vulnerability, conditions
from parlour.bridge.solver.dds_client import ask
from parlour.bridge.solver.tricks import solve


class Par(NamedTuple):
    """North-South's score when both sides bid perfectly, and each way to reach it.

    A way is the contract, its declarers (`N`, `EW`) and the tricks over or under it.
    `str` lists them, as in `NS 4S+1`.
    """

    score: int
    contracts: tuple[tuple[Contract, str, int], ...]

    def __str__(self) -> str:
        ways = (
            f"{declarers} {contract}{f'{extra:+}' if extra else '='}"
            for contract, declarers, extra in self.contracts
        )
        return "; ".join(ways) or "Pass"

    def __repr__(self) -> str:
        return f"<par: {self}, for {self.score} to North-South>"


def par(
    table: ArrayLike | Deal | Board,
    dealer: Seat | str | None = None,
    vulnerability: str | None = None,
) -> Par:
    """The par score and contracts, sacrifices included.

    Parameters
    ----------
    table : Board, Deal, or a (5, 4) table from `solve`
        A deal is solved first, and so is a board that has no table.
    dealer : Seat or str
        `N`, `E`, `S` or `W`. By default the board's, or else North.
    vulnerability : str
        `None`, `NS`, `EW` or `All` (also `Both`). By default the board's, or else `None`.
    """
    usual = conditions(table) if isinstance(table, Board) else (Seat.N, "None")
    first = usual[0] if dealer is None else dealer
    seat = SEATS.get(first.strip().upper()) if isinstance(first, str) else first
    if seat is None or seat not in range(4):
        raise ValueError(f"dealer must be N, E, S or W, not {dealer!r}")
    who = as_vulnerability(vulnerability or usual[1])
    score, ways = ask("par", _tricks(table), int(seat), ("None", "All", "NS", "EW").index(who))
    # A sacrifice is always doubled.
    contracts = (
        (Contract(level, Strain(strain), int(extra < 0)), (*"NESW", "NS", "EW")[seats], extra)
        for level, strain, seats, extra in ways
    )
    return Par(score, tuple(contracts))


def _tricks(table: ArrayLike | Deal | Board) -> object:
    if isinstance(table, Board):
        table = table.deal if table.tricks is None else table.tricks
    tricks = np.asarray(solve(table) if isinstance(table, Deal) else table)
    if tricks.shape not in ((5, 4), (1, 5, 4)) or not np.isin(tricks, range(14)).all():
        raise ValueError("table must be a Board, a Deal, or 5 strains by 4 declarers' tricks")
    return tricks.reshape(5, 4).astype(int).tolist()

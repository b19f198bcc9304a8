"""Exact double dummy results, from the DDS library that endplay bundles.

DDS answers a partial deal wrongly, writes `dump.txt` over a repeated card and crashes on an
empty batch. So only checked `Deals` reach it, one at a time, on one thread in each process.
"""

import threading
import time
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from parlour.bridge.board import Contract
from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.deals import Deals, DealsLike, Int8Array, as_deals, holding_masks
from parlour.study.parallel import parallel_map

BATCH = 20  # deals a task: seconds of work, which is all that a kill can lose
_ONE_CALLER = threading.Lock()  # DDS keeps its search state in globals
cpu_time = time.process_time  # the clock that counts the solver's work


def solve(deals: DealsLike, n_jobs: int = -1) -> Int8Array:
    """The tricks that each declarer takes in each strain, with best play by everyone.

    Returns an (n, 5, 4) array: strain ♠ ♥ ♦ ♣ NT by declarer N E S W. Each deal takes about
    0.4 seconds on one core.
    """
    tables = parallel_map(solve_batch, batches(as_deals(deals)), n_jobs, "Solving")
    return np.concatenate([np.empty((0, 5, 4), np.int8), *tables])


def solve_contract(
    deals: DealsLike, strain: Strain, declarer: Seat, lead: Card | None = None, n_jobs: int = 1
) -> Int8Array:
    """One declarer's tricks in one strain on each deal: after `lead`, or else the best lead."""
    deals, strain, leader = as_deals(deals), Strain(strain), Seat(declarer).left
    if lead is not None and (deals.owners[:, lead.index] != leader).any():
        raise ValueError(f"{leader.full_name} can't lead {lead} without holding it in every deal")
    task = partial(_contract_batch, strain=strain, leader=leader, lead=lead)
    return np.concatenate([np.empty(0, np.int8), *parallel_map(task, batches(deals), n_jobs)])


class Par(NamedTuple):
    """North-South's score when both sides bid perfectly, and each way to reach it.

    A way is the contract, its declarers (`N`, `EW`) and the tricks over or under it.
    """

    score: int
    contracts: tuple[tuple[Contract, str, int], ...]


def par(table: ArrayLike, dealer: Seat, vulnerability: str) -> Par:
    """The par of a (5, 4) table of tricks. `vulnerability` is `None`, `NS`, `EW` or `All`."""
    tricks = np.asarray(table)
    if tricks.shape != (5, 4) or not np.isin(tricks, range(14)).all():
        raise ValueError("table must hold tricks from 0 to 13, for 5 strains by 4 declarers")
    choices = ("None", "All", "NS", "EW")
    if vulnerability not in choices:
        raise ValueError(f"vulnerability must be one of {choices}, not {vulnerability!r}")
    dds = _dds()
    results, answer = dds.ddTableResults(), dds.parResultsMaster()
    np.ctypeslib.as_array(results.resTable)[:] = tricks
    with _ONE_CALLER:
        dds.DealerParBin(results, answer, int(Seat(dealer)), choices.index(vulnerability))
    ways = tuple(
        (
            # Here alone DDS puts no-trump first. A sacrifice is always doubled.
            Contract(way.level, Strain((way.denom - 1) % 5), int(way.underTricks > 0)),
            ("N", "E", "S", "W", "NS", "EW")[way.seats],
            way.overTricks - way.underTricks,
        )
        for way in answer.contracts[: answer.number if answer.score else 0]
    )
    return Par(answer.score, ways)


def batches(deals: Deals) -> Iterator[Deals]:
    """The deals, cut into tasks."""
    return (deals[start : start + BATCH] for start in range(0, len(deals), BATCH))


def solve_batch(deals: Deals) -> Int8Array:
    """`solve`, in this process."""
    dds = _dds()
    tables = np.empty((len(deals), 5, 4), np.int8)
    deal, results = dds.ddTableDeal(), dds.ddTableResults()
    for table, owners in zip(tables, deals.owners, strict=True):
        np.ctypeslib.as_array(deal.cards)[:] = holding_masks(owners) << 2
        with _ONE_CALLER:
            dds.CalcDDtable(deal, results)
        table[:] = np.ctypeslib.as_array(results.resTable)
    return tables


def _contract_batch(deals: Deals, strain: Strain, leader: Seat, lead: Card | None) -> Int8Array:
    dds = _dds()
    tricks = np.empty(len(deals), np.int8)
    position, answer = dds.deal(trump=strain, first=leader), dds.futureTricks()
    for index, owners in enumerate(deals.owners):
        np.ctypeslib.as_array(position.remainCards)[:] = holding_masks(owners) << 2
        if lead is not None:
            position.currentTrickSuit[0], position.currentTrickRank[0] = lead.suit, lead.rank + 2
            position.remainCards[leader][lead.suit] ^= 4 << lead.rank
        with _ONE_CALLER:
            dds.SolveBoard(position, -1, 1, 1, answer, 0)
        # The score is for the side to play: the defenders before the lead, dummy after it.
        tricks[index] = 13 - answer.score[0] if lead is None else answer.score[0]
    return tricks


@cache
def _dds() -> Any:
    from endplay import _dds as dds  # slow to import, and most callers never solve

    dds.SetMaxThreads(1)  # it takes every core otherwise
    return dds

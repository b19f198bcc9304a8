"""The tricks that a declarer takes, on many deals."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.deals import Deals, DealsLike, Int8Array, as_deals, holding_masks
from parlour.bridge.solver.dds_client import ask
from parlour.study.parallel import parallel_map

BATCH = 20  # deals a task: seconds of work, which is all that a kill can lose


def solve(deals: DealsLike, n_jobs: int = -1) -> Int8Array:
    """The tricks that each declarer takes in each strain, with best play by everyone.

    Returns an (n, 5, 4) array: strain ♠ ♥ ♦ ♣ NT by declarer N E S W.
    """
    return _in_batches(solve_batch, as_deals(deals), n_jobs, "Solving")


def solve_contract(
    deals: DealsLike, strain: Strain, declarer: Seat, lead: Card | None = None, n_jobs: int = 1
) -> Int8Array:
    """One declarer's tricks in one strain on each deal: after `lead`, or else the best lead."""
    deals, strain, leader = as_deals(deals), Strain(strain), Seat(declarer).left
    if lead is not None and (deals.owners[:, lead.index] != leader).any():
        raise ValueError(f"{leader.full_name} can't lead {lead} without holding it in every deal")
    task = partial(_contract_batch, strain=strain, leader=leader, lead=lead)
    return _in_batches(task, deals, n_jobs)


def lead_tricks(deals: DealsLike, strain: Strain, declarer: Seat, n_jobs: int = -1) -> Int8Array:
    """The declarer's tricks after each opening lead, as an (n, 52) array by `Card.index`.

    A card that the leader doesn't hold has -1.
    """
    task = partial(_lead_batch, strain=Strain(strain), leader=Seat(declarer).left)
    return _in_batches(task, as_deals(deals), n_jobs, "Trying every lead")


def batches(deals: Deals) -> Iterator[Deals]:
    """The deals, cut into tasks."""
    return (deals[start : start + BATCH] for start in range(0, len(deals), BATCH))


def solve_batch(deals: Deals) -> Int8Array:
    """`solve`, on one core."""
    return solve_endings(deals.owners)


def solve_endings(owners: Int8Array) -> Int8Array:
    """The tables of four equal hands of any size. A card that has been played has no seat."""
    tables = [ask("table", hands) for hands in holding_masks(owners).tolist()]
    # DDS credits declarer with the tricks that have been played.
    played: Int8Array = 13 - (owners == 0).sum(axis=1, dtype=np.int8)
    return np.array(tables, np.int8).reshape(-1, 5, 4) - played[:, None, None]


def _in_batches(
    task: Callable[[Deals], Int8Array], deals: Deals, n_jobs: int, description: str | None = None
) -> Int8Array:
    if not len(deals):
        return task(deals)
    return np.concatenate(parallel_map(task, batches(deals), n_jobs, description))


def _contract_batch(deals: Deals, strain: Strain, leader: Seat, lead: Card | None) -> Int8Array:
    masks, trick = holding_masks(deals.owners), []
    if lead is not None:
        masks[:, leader, lead.suit] ^= 1 << lead.rank
        trick = [lead.index]
    best = [ask("choices", hands, strain, leader, trick, "one")[0][1] for hands in masks.tolist()]
    # They are for the side to play: the defenders before the lead, and dummy after it.
    return np.array([tricks if trick else 13 - tricks for tricks in best], np.int8)


def _lead_batch(deals: Deals, strain: Strain, leader: Seat) -> Int8Array:
    tricks = np.full((len(deals), 52), -1, np.int8)
    for row, hands in zip(tricks, holding_masks(deals.owners).tolist(), strict=True):
        for card, defenders in ask("choices", hands, strain, leader, [], "every"):
            row[card] = 13 - defenders
    return tricks

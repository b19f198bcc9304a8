"""Contracts, plans and opening leads, judged over a set of deals."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from parlour.bridge.board import Contract
from parlour.bridge.cards import SEATS, Seat, Strain
from parlour.bridge.deal import Deal
from parlour.bridge.deals import Deals, DealsLike, as_deals
from parlour.bridge.predictor import trick_chances
from parlour.bridge.scoring import Ints, as_contract, as_vulnerability, imps, score
from parlour.bridge.solver import lead_tricks, solve, solve_contract
from parlour.study.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

_ENDING = re.compile(rf"(\d.+?)\s+(?:BY\s+)?({'|'.join(SEATS)})")
_METHODS = ("tricks predicted", "tricks solved")
_PASSED = -1
_TRICKS = np.arange(14)
_BIDDING_ORDER = (Strain.C, Strain.D, Strain.H, Strain.S, Strain.NT)
CONTRACTS = tuple(Contract(level, strain) for level in range(1, 8) for strain in _BIDDING_ORDER)


def best_contracts(
    deals: DealsLike,
    vulnerable: bool = False,
    exact: bool = False,
    *,
    declarer: Seat | str | None = None,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Rank North-South's undoubled contracts, and passing, by their mean score on the deals.

    Parameters
    ----------
    vulnerable
        Whether North-South are.
    exact
        Whether to solve each deal, on `n_jobs` cores, in place of the predictor's trick chances.
        Deals that come with their results aren't solved again.
    declarer
        The only seat that may declare. With East or West, all the figures are their side's.

    Returns
    -------
    DataFrame
        A row for each `contract` and `declarer`, best first: the chance that it `makes`, and the
        mean `score`, `tricks` and `gain` on the first row. Each has its standard error over the
        deals, as `score_error`.
    """
    if not isinstance(vulnerable, bool | np.bool_):
        raise ValueError(f"vulnerable must be True or False, for North-South, not {vulnerable!r}")
    deals, seats = _some(deals), [Seat.N, Seat.S] if declarer is None else [_seat(declarer)]
    if exact:
        tables = solve(deals, n_jobs) if deals.tricks is None else deals.tricks
        chances = (tables[..., None] == _TRICKS).astype(np.float32)
    else:
        chances = trick_chances(deals)
    bids = list(product(CONTRACTS, seats))
    rows = [np.outer([1, 0, np.nan], np.ones(len(deals)))]  # a pass
    for contract, seat in bids:
        worth = [contract.level + 6 <= _TRICKS, score(contract, _TRICKS, vulnerable), _TRICKS]
        rows.append(np.array(worth, float) @ chances[:, contract.strain, seat].T)
    makes, points, tricks = np.stack(rows, axis=1)
    gain = points - points[points.mean(axis=1).argmax()]
    players = " or ".join(seat.full_name for seat in seats)
    asked = f"{players} declares, {'' if vulnerable else 'not '}vulnerable, {_METHODS[bool(exact)]}"
    table = _means([asked], makes=makes.clip(max=1), score=points, tricks=tricks, gain=gain)
    table.insert(0, "contract", ["Pass", *(str(contract) for contract, _ in bids)])
    table.insert(1, "declarer", ["", *(seat.name for _, seat in bids)])
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def compare_plans(
    deals: DealsLike,
    plans: Mapping[str, str | Callable[[Deal], str]],
    vulnerability: str = "None",
    exact: bool = False,
    *,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Score each plan for North-South, and compare it with the first on the same deals.

    Parameters
    ----------
    plans
        By name: a contract and its declarer, such as ``"4SX E"``; ``"Pass"``, for a deal that
        nobody plays; or a function from a `Deal` to such a text.
    vulnerability
        `None`, `NS`, `EW` or `All`.
    exact, n_jobs
        As for `best_contracts`. Only the contracts that are reached are solved.

    Returns
    -------
    DataFrame
        A row for each plan: the mean `score`, and the chance that its contract `makes`. Against
        the first plan: its `gain` in points, `imps`, and share of the `matchpoints`. Each has its
        standard error over the deals, as `imps_error`.
    """
    deals, who = _some(deals), as_vulnerability(vulnerability)
    if not (isinstance(plans, Mapping) and plans):
        raise ValueError(f"plans must be a dict such as {{'Game': '4S N'}}, not {plans!r}")
    texts = [[str(p(deal) if callable(p) else p) for deal in deals] for p in plans.values()]
    endings, which = np.unique(texts, return_inverse=True)
    read = zip(*(_ending(text, who) for text in endings.tolist()), strict=True)
    plays, made, worth = (np.array(column)[which.reshape(len(plans), -1)] for column in read)
    chances = _chances(deals, plays, exact, n_jobs)
    makes, points = (chances * made).sum(axis=2).clip(max=1), (chances * worth).sum(axis=2)
    gained, won = np.zeros((2, *plays.shape))
    for taken in _TRICKS:  # by the first plan
        # One declarer in one strain takes one number of tricks. Others count as independent.
        ours = np.where((plays == plays[0])[..., None], taken == _TRICKS, chances)
        both, ahead = ours * chances[0, :, taken, None], worth - worth[0, :, taken, None]
        gained += (both * imps(ahead)).sum(axis=2)
        won += (both * np.sign(ahead)).sum(axis=2)
    reached = zip(plans.items(), texts, strict=True)
    asked = [f"{name}: {_shares(row) if callable(p) else p}" for (name, p), row in reached]
    asked.append(f"{who} vulnerable, {_METHODS[bool(exact)]}")
    duels = {"gain": points - points[0], "imps": gained, "matchpoints": (1 + won) / 2}
    return _means(asked, score=points, makes=makes, **duels).set_axis([*plans]).rename_axis("plan")


def best_leads(
    deals: DealsLike,
    contract: Contract | str = "3NT",
    declarer: Seat | str = "S",
    vulnerability: str = "None",
    *,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Rank the opening leads against a contract, by solving every lead on every deal.

    The player on the declarer's left must hold the same hand in all of the deals.

    Returns
    -------
    DataFrame
        A row for each card, as ``"H4"``, best first: the share of deals on which it `beats` the
        contract, and declarer's mean `tricks`. Against the first row: the defenders' `imps`, and
        their share of the `matchpoints`. Each has its standard error, as `beats_error`.
    """
    deals, played, seat = _some(deals), as_contract(contract), _seat(declarer)
    held, who = deals.owners == seat.left, as_vulnerability(vulnerability)
    if (held != held[0]).any():
        leader = seat.left.full_name
        raise ValueError(
            f"{leader} leads against {seat.full_name}, and must hold the same hand in every deal: "
            f"give it to simulate_deals as {leader.lower()}=, with no x"
        )
    hand = sorted(deals[0].hand(seat.left), key=lambda card: (card.suit, -card.rank))
    tricks = lead_tricks(deals, played.strain, seat, n_jobs).T[[card.index for card in hand]]
    beats, lost = tricks < played.level + 6, score(played, tricks, _vulnerable(seat, who))
    order = np.lexsort([tricks.mean(axis=1), -beats.mean(axis=1)])
    ahead = lost[order[0]] - lost
    asked = [f"The lead against {played} by {seat.full_name}, {who} vulnerable"]
    duels = {"imps": imps(ahead), "matchpoints": (1 + np.sign(ahead)) / 2}
    table = _means(asked, beats=beats, tricks=tricks, **duels).set_axis([*map(str, hand)])
    return table.rename_axis("card").iloc[order]


def _ending(text: str, who: str) -> tuple[int, Any, Ints]:
    """A strain and declarer as one number; and by tricks, success and North-South's score."""
    if text.strip().upper() == "PASS":
        return _PASSED, _TRICKS >= 0, 0 * _TRICKS
    if not (parts := _ENDING.fullmatch(text.strip().upper())):
        raise ValueError(
            f"a plan must give a contract and its declarer, as in '4SX E', or 'Pass', not {text!r}"
        )
    contract, seat = as_contract(parts[1]), SEATS[parts[2]]
    worth = score(contract, _TRICKS, _vulnerable(seat, who)) * (-1 if seat % 2 else 1)
    return 4 * contract.strain + seat, contract.level + 6 <= _TRICKS, worth


def _shares(texts: list[str]) -> str:
    return ", ".join(f"{text} ({n / len(texts):.0%})" for text, n in Counter(texts).most_common())


def _chances(deals: Deals, plays: Ints, exact: bool, n_jobs: int) -> Floats:
    """The chance of each number of tricks, by plan and deal."""
    if not exact:
        return trick_chances(deals).reshape(-1, 20, 14)[np.arange(len(deals)), plays].astype(float)
    if (tables := deals.tricks) is None:
        tables = np.zeros((len(deals), 20), np.int8)
        for play in np.setdiff1d(plays, _PASSED).tolist():
            rows, strain, seat = (plays == play).any(axis=0), Strain(play // 4), Seat(play % 4)
            tables[rows, play] = solve_contract(deals[rows], strain, seat, n_jobs=n_jobs)
    return np.eye(14)[tables.reshape(-1, 20)[np.arange(len(deals)), plays]]


def _some(deals: DealsLike) -> Deals:
    if not len(deals := as_deals(deals)):
        raise ValueError("deals is empty: there is nothing to judge by")
    return deals


def _vulnerable(seat: Seat, who: str) -> bool:
    return who in ("All", ("NS", "EW")[seat % 2])


def _means(question: list[str], **samples: Any) -> pd.DataFrame:
    """The mean of each sample's rows, and then their standard errors, which one deal can't give."""
    import pandas as pd

    frames = {name: pd.DataFrame(rows, dtype=float) for name, rows in samples.items()}
    means = {name: frame.mean(axis=1) for name, frame in frames.items()}
    table = pd.DataFrame(means | {f"{name}_error": frames[name].sem(axis=1) for name in frames})
    table.attrs["question"] = question
    return table


def _seat(declarer: Seat | str) -> Seat:
    if (found := SEATS.get(str(declarer).strip().upper())) is None:
        raise ValueError(f"declarer must be N, E, S or W, not {declarer!r}")
    return found

"""Which contract to bid and which card to lead, judged over a set of deals."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from parlour.bridge.board import Contract
from parlour.bridge.cards import SEATS, Seat, Strain
from parlour.bridge.deals import Deals, DealsLike, as_deals
from parlour.bridge.predictor import trick_chances
from parlour.bridge.scoring import as_contract, score
from parlour.bridge.solver import lead_tricks, solve
from parlour.study.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

_TRICKS = np.arange(14)
_BIDDING_ORDER = (Strain.C, Strain.D, Strain.H, Strain.S, Strain.NT)
CONTRACTS = tuple(Contract(level, strain) for level in range(1, 8) for strain in _BIDDING_ORDER)


def best_contracts(
    deals: DealsLike, vulnerable: bool = False, exact: bool = False, *, n_jobs: int = -1
) -> pd.DataFrame:
    """Rank North-South's undoubled contracts, and passing, by their mean score on the deals.

    Parameters
    ----------
    vulnerable
        Whether North-South are.
    exact
        Whether to solve each deal, on `n_jobs` cores, in place of the predictor's trick chances.
        Deals that come with their results aren't solved again.

    Returns
    -------
    DataFrame
        A row for each `contract` and `declarer`, best first: the chance that it `makes`, and the
        mean `score` and `tricks`. Each has its standard error over the deals, as `score_error`.
    """
    import pandas as pd

    if not isinstance(vulnerable, bool | np.bool_):
        raise ValueError(f"vulnerable must be True or False, for North-South, not {vulnerable!r}")
    deals = _some(deals)
    if exact:
        tables = solve(deals, n_jobs) if deals.tricks is None else deals.tricks
        chances = (tables[..., None] == _TRICKS).astype(np.float32)
    else:
        chances = trick_chances(deals)
    passing = {"makes": 1.0, "score": 0.0, "makes_error": 0.0, "score_error": 0.0}
    rows = [{"contract": "Pass", "declarer": ""} | passing]
    for contract in CONTRACTS:
        worth = [contract.level + 6 <= _TRICKS, score(contract, _TRICKS, vulnerable), _TRICKS]
        for seat in (Seat.N, Seat.S):
            makes, points, tricks = np.array(worth, float) @ chances[:, contract.strain, seat].T
            figures = _means(makes=makes.clip(max=1), score=points, tricks=tricks)
            rows.append({"contract": str(contract), "declarer": seat.name} | figures)
    table = pd.DataFrame(rows, columns=list(rows[-1]))
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def best_leads(
    deals: DealsLike,
    contract: Contract | str = "3NT",
    declarer: Seat | str = "S",
    *,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Rank the opening leads against a contract, by solving every lead on every deal.

    The player on the declarer's left must hold the same hand in all of the deals.

    Returns
    -------
    DataFrame
        A row for each card, as ``"H4"``, best first: the share of deals on which it `beats` the
        contract, and declarer's mean `tricks`. Each has its standard error, as `beats_error`.
    """
    import pandas as pd

    deals, played = _some(deals), as_contract(contract)
    if (seat := SEATS.get(str(declarer).strip().upper())) is None:
        raise ValueError(f"declarer must be N, E, S or W, not {declarer!r}")
    held = deals.owners == seat.left
    if (held != held[0]).any():
        leader = seat.left.full_name
        raise ValueError(
            f"{leader} leads against {seat.full_name}, and must hold the same hand in every deal: "
            f"give it to simulate_deals as {leader.lower()}="
        )
    tricks = lead_tricks(deals, played.strain, seat, n_jobs).astype(float)
    hand = sorted(deals[0].hand(seat.left), key=lambda card: (card.suit, -card.rank))
    columns = (tricks[:, card.index] for card in hand)
    rows = [_means(beats=1.0 * (taken < played.level + 6), tricks=taken) for taken in columns]
    table = pd.DataFrame(rows, pd.Index([str(card) for card in hand], name="card"))
    return table.sort_values(["beats", "tricks"], ascending=[False, True])


def _some(deals: DealsLike) -> Deals:
    if not len(deals := as_deals(deals)):
        raise ValueError("deals is empty: there is nothing to judge by")
    return deals


def _means(**samples: Floats) -> dict[str, float]:
    """Each sample's mean, and then each one's standard error, which one deal can't give."""
    errors = {
        f"{name}_error": float(
            values.std(ddof=1) / len(values) ** 0.5 if values[1:].size else np.nan
        )
        for name, values in samples.items()
    }
    return {name: float(values.mean()) for name, values in samples.items()} | errors

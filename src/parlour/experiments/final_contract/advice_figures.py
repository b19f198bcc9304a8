"""A teacher's three questions, each drawn beside the hands that are known."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from parlour.bridge import Card, Deals, Seat, score, trick_chances
from parlour.bridge.cards import SUIT_SYMBOLS
from parlour.bridge.points import WORK
from parlour.bridge.scoring import as_contract
from parlour.study import mean_interval
from parlour.study.plots import interval_table, plot_dots

Plan = Callable[[int], str]  # from North's points to the contract that North plays
_SYMBOLS = str.maketrans("SHDC", SUIT_SYMBOLS)
_TWO_ERRORS = np.array([0, -2, 2])


def contracts_figure(deals: Deals, table: pd.DataFrame) -> Figure:
    """The chance of making, and the mean score, of each row of `best_contracts`."""
    figure, (left, right) = _beside_hands(deals, "The best contracts for North-South", 2)
    pairs = zip(table.contract, table.declarer, strict=True)
    names = [f"{bid.translate(_SYMBOLS)} by {seat}" if seat else bid for bid, seat in pairs]
    _dots(left, table, "score", names, "Mean score (points)")
    _dots(right, table, "makes", names, "Chance of making (%)", 100)
    return figure


def leads_figure(deals: Deals, table: pd.DataFrame) -> Figure:
    """How often each row of `best_leads` beats the contract, and declarer's tricks after it."""
    figure, (left, right) = _beside_hands(deals, "Every opening lead, best first", 2)
    names = [Card.parse(card).suit.symbol + card[1].replace("T", "10") for card in table.index]
    _dots(left, table, "beats", names, "Beats the contract (% of deals)", 100)
    _dots(right, table, "tricks", names, "Declarer's mean tricks")
    return figure


def plan_gains(deals: Deals, plans: Mapping[str, Plan], vulnerable: bool) -> pd.DataFrame:
    """Each plan's mean score, and the points that it gains on the first with a 95% interval."""
    chances, points = trick_chances(deals)[:, :, Seat.N], WORK(deals)[:, Seat.N].astype(int)
    scores = {name: np.zeros(len(deals)) for name in plans}
    for name, plan in plans.items():
        for total in np.unique(points).tolist():
            contract, rows = as_contract(plan(total)), points == total
            worth = score(contract, np.arange(14), vulnerable)
            scores[name][rows] = chances[rows, contract.strain] @ worth
    first = next(iter(scores.values()))
    table = interval_table({name: mean_interval(s - first) for name, s in scores.items()}, "plan")
    table["score"] = [each.mean() for each in scores.values()]
    return table.rename(columns={"estimate": "gain"})


def plans_figure(deals: Deals, table: pd.DataFrame) -> Figure:
    """What each plan of `plan_gains` gains on the first."""
    figure, (axes,) = _beside_hands(deals, "What each plan gains", 1)
    plot_dots(axes, table)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_xlabel(f"Points gained on “{table.index[0]}” (95% interval)", parse_math=False)
    return figure


def _dots(
    axes: Axes, table: pd.DataFrame, column: str, names: list[str], label: str, scale: int = 1
) -> None:
    errors = table[[f"{column}_error"]].fillna(0).to_numpy() * _TWO_ERRORS
    limits = scale * (table[[column]].to_numpy() + errors)
    plot_dots(axes, pd.DataFrame(limits.clip(0, 100) if scale == 100 else limits, names))
    axes.set_xlabel(f"{label}\n± 2 standard errors")


def _beside_hands(deals: Deals, title: str, n_panels: int) -> tuple[Figure, list[Axes]]:
    """Empty panels, to the right of the hands that are the same in every deal."""
    ratios = [1] + [4 / n_panels] * n_panels
    figure, (hands, *panels) = plt.subplots(
        1, 1 + n_panels, figsize=(8.5, 3.8), width_ratios=ratios
    )
    figure.suptitle(f"{title}, on {len(deals):,} deals", x=0.01, ha="left")
    known = [s for s in Seat if ((deals.owners == s) == (deals.owners[0] == s)).all()]
    hands.set(ylim=(max(12, 6 * len(known)), 0), frame_on=False, xticks=[], yticks=[])
    for place, seat in enumerate(known):
        hands.text(0, 6 * place + 1, seat.full_name, weight="bold")
        for suit, symbol in enumerate(SUIT_SYMBOLS):
            line, colour = 6 * place + 2 + suit, "#C0392B" if symbol in "♥♦" else "black"
            hands.text(0, line, symbol, color=colour, size=12)
            ranks = " ".join(deals[0].holding(seat, suit)).replace("T", "10")
            hands.text(0.17, line, ranks or "—", size=11)
    return figure, panels

"""The answer to a teacher's question: a chart under what was asked, and a sentence."""

from collections.abc import Callable, Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge import Deal, Deals, Seat
from parlour.bridge.cards import SUIT_SYMBOLS
from parlour.bridge.diagram import with_symbol
from parlour.study.plots import dots_figure

_N_SHOWN = 8  # contracts
_DUELS = {"imps": "IMPs gained on the top row", "matchpoints": "Matchpoints against it (%)"}
_PANELS = {
    "contracts": {"score": "Mean score (points)", "makes": "Chance of making (%)"},
    "plans": {"score": "North-South's mean score (points)"} | _DUELS,
    "leads": {"beats": "Beats the contract (%)"} | _DUELS,
}
_GAPS = {
    "gain": ("By mean score", "{:.0f} points a board"),
    "imps": ("At teams", "{:.2f} IMPs a board"),
    "matchpoints": ("At pairs", "{:.1%} of the matchpoints"),
}


def question(deals: Deals, table: pd.DataFrame) -> list[str]:
    """What is known of each hand, and then the contracts and vulnerability of the table."""
    hands = {
        seat.full_name: " ".join(s + deals[0].holding(seat, i) for i, s in enumerate(SUIT_SYMBOLS))
        for seat in Seat
        if _always_with(seat, deals.owners)
    }
    lines = [f"{name}: {text}" for name, text in (deals.asked | hands).items()]
    return [*lines, *table.attrs.get("question", ())]


def chart(kind: str, table: pd.DataFrame, asked: list[str], n_deals: int) -> Figure:
    """A panel for each figure that bears on this `kind` of question."""
    panels = {}
    for column, label in _PANELS[kind].items():
        limits = table[[column]].to_numpy() + np.outer(table[f"{column}_error"], [0, -2, 2])
        panels[label] = pd.DataFrame(
            100 * limits.clip(0, 1) if "%" in label else limits, table.index
        )
    figure = dots_figure(panels, "", f"Means of {n_deals:,} deals, ± 2 standard errors")
    heading = "\n".join(fill(line, 100) for line in asked)
    figure.suptitle(heading, x=0.01, ha="left", size=11, parse_math=False)
    figure.set_figheight(figure.get_figheight() + 0.2 * len(heading.splitlines()))
    return figure


def ruling(kind: str, table: pd.DataFrame) -> str:
    """Which row does best by each way of scoring, or which rows the deals can't separate."""
    sentences = []
    for column in ["gain"] if kind == "contracts" else _DUELS:
        ranked = table.sort_values(column, ascending=False, kind="stable")
        (best, *rest), (setting, unit) = ranked.index, _GAPS[column]
        values, errors = ranked[[column, f"{column}_error"]].to_numpy().T
        # Errors are against the top row, so those of two others add up to at least their gap's.
        close = ranked.index[1:][~(values[0] - values > 2 * (errors[0] + errors))[1:]]
        if len(close):
            more = f", or from {len(close) - 1} more" * (len(close) > 1)
            sentences.append(
                f"{setting}, these deals can't separate “{best}” from “{close[0]}”{more}."
            )
        else:
            lead = f", {unit.format(values[0] - values[1])} ahead of “{rest[0]}”" if rest else ""
            sentences.append(f"{setting}, “{best}” does best{lead}.")
    return " ".join(sentences)


def top_contracts(table: pd.DataFrame) -> pd.DataFrame:
    """The first rows of `best_contracts`, each contract from its better side."""
    best = table.drop_duplicates("contract").head(_N_SHOWN)
    pairs = zip(best.contract, best.declarer, strict=True)
    return best.set_axis([f"{with_symbol(c)} by {seat}" if seat else c for c, seat in pairs])


def distinct_leads(table: pd.DataFrame) -> pd.DataFrame:
    """`best_leads` with one row for the cards of a suit that do equally well."""
    ranks = table.index.to_series().str[1].replace("T", "10")
    equals = ranks.groupby([table.index.str[0], table.tricks, table.beats, table.imps])
    names = table.index.str[0].map(with_symbol) + equals.transform(" ".join)
    return table.set_axis(names)[~names.duplicated().to_numpy()]


def for_opener(deals: Deals, plans: Mapping[str, Callable[[int], str]]) -> dict[str, Any]:
    """Plans that go from the opener's points to the opener's contract, for `compare_plans`."""
    known = [s for s in Seat if _always_with(s, deals.owners[:, np.arange(52) % 13 >= 8])]
    openers = [seat.partner for seat in known if seat.partner not in known]
    if openers not in ([Seat.N], [Seat.S]):
        raise ValueError("can't tell which of North and South opens: use compare_plans")

    def follow(plan: Callable[[int], str]) -> Callable[[Deal], str]:
        seat = openers[0].full_name
        return lambda deal: f"{plan(int(getattr(deal, seat.lower()).points))} {seat}"

    return {name: follow(plan) for name, plan in plans.items()}


def _always_with(seat: Seat, owners: Any) -> bool:
    return bool(((owners == seat) == (owners[0] == seat)).all())

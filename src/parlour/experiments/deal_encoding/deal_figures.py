"""Pictures of one deal's encodings, and of a set of deals."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from parlour.bridge.cards import RANKS, SUIT_SYMBOLS, Seat, Strain
from parlour.bridge.deal import Deal
from parlour.bridge.deals import Deals
from parlour.bridge.encodings import Inputs, one_hot, owner, rank_suit, scale_tricks, unscale_tricks
from parlour.study.plots import error_bars
from parlour.study.style import PALETTE

SEATS = [seat.full_name for seat in Seat]


def owner_figure(deal: Deal) -> Figure:
    """The 52 `owner` inputs, a suit a row."""
    figure, axes = plt.subplots(figsize=(8, 2.9))
    values = owner(deal).reshape(4, 13)
    _cells(axes, values, SUIT_SYMBOLS, 2.2)
    for (suit, rank), seat in np.ndenumerate(deal.owners.reshape(4, 13)):
        axes.text(
            rank, suit, f"{Seat(int(seat))}\n{values[suit, rank]:.1f}", ha="center", va="center"
        )
    axes.set_xticks(range(13), RANKS)
    axes.set(title="owner: one input a card, saying who holds it", xlabel="Rank", ylabel="Suit")
    return figure


def rank_suit_figure(deal: Deal) -> Figure:
    """The 104 `rank_suit` inputs, a hand a row."""
    figure, panels = plt.subplots(2, figsize=(8, 4.8), sharex=True)
    values = rank_suit(deal).reshape(4, 13, 2)
    for part, (axes, name) in enumerate(zip(panels, ("Rank", "Suit"), strict=True)):
        _cells(axes, values[..., part], SEATS, 1.9)
        for seat in Seat:
            for place, card in enumerate(sorted(deal.hand(seat), key=lambda card: card.index)):
                text = f"{card.suit.symbol}{RANKS[card.rank]}\n{values[seat, place, part]:.2f}"
                axes.text(place, seat, text, ha="center", va="center", fontsize=8)
        axes.set_ylabel(f"{name} inputs")
    panels[0].set_title("rank_suit: two inputs for each card of each hand")
    panels[1].set_xticks(range(13), map(str, range(1, 14)))
    panels[1].set_xlabel("Place in the sorted hand")
    return figure


def one_hot_figure(deal: Deal) -> Figure:
    """The 208 `one_hot` inputs, a card a column."""
    figure, axes = plt.subplots(figsize=(9, 2))
    _cells(axes, one_hot(deal).reshape(52, 4).T, SEATS, 1.2)
    axes.set_xticks(range(52), [f"{r}\n{suit}" for suit in SUIT_SYMBOLS for r in RANKS], size=8)
    axes.set(title="one_hot: four inputs a card, 1 (dark) for its holder and 0 for the rest")
    axes.set_xlabel("Card")
    return figure


def _cells(axes: Axes, values: Inputs, rows: Sequence[str], reach: float) -> None:
    centres = range(values.shape[1]), range(4)
    axes.pcolormesh(*centres, values, cmap="RdBu", vmin=-reach, vmax=reach, edgecolors="white")
    axes.set(ylim=(3.5, -0.5), yticks=range(4), yticklabels=rows)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def odds_figure(odds: pd.DataFrame) -> Figure:
    """An `odds_table`: bars for the exact chances, and points for the shares seen."""
    figure, panels = plt.subplot_mosaic(
        [["pattern", "longest fit"], ["Work points", "Work points"]],
        figsize=(9, 5.8),
        width_ratios=[2.5, 1],
    )
    labels = {
        "pattern": "North's suit lengths",
        "longest fit": "Cards in North-South's longest suit",
        "Work points": "North's Work points",
    }
    for name, axes in panels.items():
        rows = 100 * odds.loc[[name]].droplevel(0)
        axes.bar(rows.index, rows["exact"], color=PALETTE[5], alpha=0.6, label="Exact chance")
        bars = error_bars(rows, "seen")
        axes.errorbar(rows.index, rows["seen"], bars, fmt="k.", label="Seen, with a 95% interval")
        axes.set(xlabel=labels[name], ylabel="Share of deals (%)")
        axes.grid(False, axis="x")
    panels["pattern"].tick_params(axis="x", rotation=60)
    panels["pattern"].legend()
    figure.suptitle("The deals against the exact chances of a fair deal")
    return figure


def tricks_figure(deals: Deals) -> Figure:
    """How often a declarer takes each number of tricks, with the paper's scale along the top."""
    figure, axes = plt.subplots(figsize=(7.5, 3.6))
    tricks = deals.solved_tricks
    kinds = {"Suits": tricks[:, : Strain.NT], "No-trump": tricks[:, Strain.NT :]}
    for shift, (name, results) in zip((-0.2, 0.2), kinds.items(), strict=True):
        shares = 100 * (results[..., None] == np.arange(14)).mean(axis=(1, 2))  # a row a deal
        margin = 1.96 * shares.std(axis=0) / np.sqrt(len(deals))
        axes.bar(np.arange(14) + shift, shares.mean(axis=0), 0.4, yerr=margin, label=name)
    top = axes.secondary_xaxis("top", functions=(scale_tricks, unscale_tricks))
    top.set_xlabel("The network's target")
    axes.set(xticks=range(14), xlabel="Declarer's tricks", ylabel="Share of results (%)")
    axes.set_title("What there is to predict (95% intervals over deals)")
    axes.legend()
    return figure

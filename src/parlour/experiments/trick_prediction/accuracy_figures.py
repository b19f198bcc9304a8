"""Figures of the predictor's accuracy."""

from collections.abc import Iterator, Mapping
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from parlour.study.plots import error_bars
from parlour.study.style import PALETTE


def ladder_figure(accuracy: pd.DataFrame, published: Mapping[str, Mapping[str, float]]) -> Figure:
    """Each model's share of exact results, with published shares as lines."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.4), sharex=True, sharey=True)
    for axes, (kind, rows) in zip(panels, _by_kind(accuracy.reset_index()), strict=True):
        colours = [PALETTE[5]] * (len(rows) - 1) + [PALETTE[0]]
        axes.barh(rows["model"], rows["exact"], 0.65, xerr=error_bars(rows, "exact"), color=colours)
        for place, share in enumerate(rows["exact"]):
            ink = "white" if place == len(rows) - 1 else "black"
            axes.text(0.02, place, f"{share:.1%}", va="center", color=ink)
        lines: list[dict[str, Any]] = [
            {"color": PALETTE[1], "lw": 2},
            {"color": "black", "linestyle": ":"},
        ]
        for (name, shares), line in zip(published.items(), lines, strict=False):
            axes.axvline(shares[kind], label=name, **line)
        axes.set(
            title=kind.capitalize(), xlabel="Results exactly right (95% interval)", xlim=(0, 1)
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y", visible=False)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle("Double dummy tricks predicted on unseen deals")
    return figure


def learning_curve_figure(curve: pd.DataFrame, shipped: pd.DataFrame, n_train: int) -> Figure:
    """Validation accuracy against training deals, with the shipped model's as a star."""
    figure, axes = plt.subplots()
    for colour, (kind, rows) in zip(PALETTE, _by_kind(curve), strict=False):
        axes.errorbar(
            rows["deals"],
            rows["exact"],
            error_bars(rows, "exact"),
            marker="o",
            color=colour,
            label=f"{kind}, short run",
        )
        star = shipped.loc[[kind]]
        axes.errorbar(
            [n_train],
            star["exact"],
            error_bars(star, "exact"),
            fmt="*",
            markersize=12,
            color=colour,
            label=f"{kind}, full run",
        )
    sizes = [*curve["deals"].unique(), n_train]
    axes.set(xscale="log", xlabel="Training deals", ylabel="Results exactly right (95% interval)")
    axes.set_title("Accuracy on validation deals against training deals")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend()
    return figure


def ideas_figure(ideas: pd.DataFrame) -> Figure:
    """What removing each idea costs."""
    figure, axes = plt.subplots(figsize=(7.5, 3.2))
    for shift, (kind, rows) in zip((-0.19, 0.19), _by_kind(ideas), strict=True):
        places = [place + shift for place in range(len(rows))]
        axes.barh(
            places, 100 * rows["change"], 0.36, xerr=100 * error_bars(rows, "change"), label=kind
        )
    names = ideas["variant"].unique()
    axes.set_yticks(range(len(names)), names)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel("Change in results exactly right (percentage points, paired 95% interval)")
    axes.set_title("What the network loses without each idea")
    axes.legend()
    return figure


def calibration_figure(table: pd.DataFrame) -> Figure:
    """How often a result came true against the chance given to it."""
    figure, axes = plt.subplots(figsize=(5, 4.6))
    axes.plot([0, 1], [0, 1], color=PALETTE[6], linewidth=0.8, label="perfect")
    for kind, rows in _by_kind(table):
        axes.errorbar(
            rows["chance given"],
            rows["came true"],
            error_bars(rows, "came true"),
            fmt="o",
            markersize=4,
            label=kind,
        )
    axes.set(
        xlabel="Chance given to a number of tricks", ylabel="Share that came true (95% interval)"
    )
    axes.set_title("Calibration on the test deals")
    _as_percentages(axes)
    axes.legend()
    return figure


def _as_percentages(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))


def _by_kind(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    return ((str(kind), rows) for kind, rows in table.groupby("contracts", sort=False))

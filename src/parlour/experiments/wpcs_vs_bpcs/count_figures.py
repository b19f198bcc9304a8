"""Pictures of how well networks and point counts predict tricks."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from parlour.bridge.counting.contenders import Result
from parlour.bridge.counting.contracts import KINDS, Kind
from parlour.bridge.counting.trick_errors import rmse
from parlour.bridge.deals import Deals
from parlour.bridge.encodings import TRICK_STEP
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold
from parlour.study import proportion_interval
from parlour.study.style import PALETTE

Results = Mapping[tuple[Kind, str], Result]

_CURVES = {"loss": "Training deals", "validation_loss": "Test deals"}


def learning_figure(results: Results, name: str) -> Figure:
    """Training and test MSE by epoch and by unit, for a cascade grown without early stopping."""
    figure, panels = plt.subplots(2, 2, figsize=(9, 6), width_ratios=[3, 2], sharey="row")
    for kind, (by_epoch, by_unit) in zip(KINDS, panels, strict=True):
        result = results[kind, name]
        model = result.models[0]
        history, curves = model.history_, (model.loss_curve_, model.validation_curve_)
        for (column, label), curve in zip(_CURVES.items(), curves, strict=True):
            by_epoch.plot(history["epoch"], history[column], label=label, linewidth=1.2)
            by_unit.plot(curve, ".-", label=label)
        last = np.square(np.multiply(rmse(result.predicted[0], result.test), TRICK_STEP))
        by_unit.errorbar(
            model.n_hidden_, last[0], np.abs(last[1:, None] - last[0]), color=PALETTE[1], capsize=3
        )
        by_epoch.set_ylim(0.85 * np.min(curves), 1.25 * np.max(curves))
        by_epoch.set(title=f"{kind.capitalize()}, by epoch", ylabel="MSE (tricks as 0.1 to 0.9)")
        by_epoch.set_xlabel("Epochs, the candidates' included")
        by_unit.set(title=f"{kind.capitalize()}, by unit", xlabel="Hidden units")
        by_unit.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[0, 0].legend(ncols=2)
    figure.suptitle(f"Error as the cascade grows, with {name} points (bar: 95% interval)")
    return figure


def prediction_figure(results: Results, name: str) -> Figure:
    """Predicted against true tricks, as a share of each column."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 4.3), sharey=True)
    edges = np.arange(15) - 0.5
    for kind, axes in zip(KINDS, panels, strict=True):
        result = results[kind, name]
        truth = np.broadcast_to(result.test.tricks, result.predicted.shape).ravel()
        counts = np.histogram2d(np.clip(result.predicted, 0, 13).ravel(), truth, [edges, edges])[0]
        shares = 100 * counts / np.maximum(counts.sum(axis=0), 1)
        mesh = axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=60)
        axes.plot([0, 13], [0, 13], color=PALETTE[1], linewidth=1, label="Exactly right")
        axes.set(title=kind.capitalize(), xlabel="True tricks", aspect="equal")
        axes.set(xticks=range(14), yticks=range(14))
    panels[0].set_ylabel("Predicted tricks, rounded")
    panels[0].legend()
    figure.colorbar(mesh, ax=panels, label="Share of the column (%)", shrink=0.8, extend="max")
    figure.suptitle(f"Predicted against true tricks on the test deals: {name}")
    return figure


def interval_figure(
    table: pd.DataFrame, column: str, title: str, label: str, zero: bool = False
) -> Figure:
    """A column and its limits, one panel for each value of the table's first index level.

    With `zero`, the panels share an axis that shows zero. Without it, the lowest is highlighted.
    """
    names = table.index.unique(0)
    height = 1.5 + 0.27 * len(table) / len(names)
    figure, panels = plt.subplots(
        1, len(names), figsize=(9, height), sharex=zero, sharey=True, squeeze=False
    )
    for name, axes in zip(names, panels[0], strict=True):
        rows = table.loc[name]
        marked = rows[f"{column} low"] > 0 if zero else rows[column] == rows[column].min()
        _dots(axes, rows, column, [PALETTE[0] if mark else PALETTE[6] for mark in marked])
        if zero:
            axes.axvline(0, color="black", linewidth=0.8)
        axes.set_title(name.capitalize())
    figure.suptitle(title)
    figure.supxlabel(label, size=10)
    return figure


def _dots(axes: Axes, rows: pd.DataFrame, column: str, colours: list[str]) -> None:
    places = range(len(rows))
    axes.hlines(places, rows[f"{column} low"], rows[f"{column} high"], colors=colours)
    axes.scatter(rows[column], places, 18, colours, zorder=3)
    axes.set_yticks(places, [name.replace("$", r"\$") for name in rows.index])
    axes.set_ylim(len(rows) - 0.5, -0.5)


def threshold_figure(rules: Sequence[Threshold], deals: Deals) -> Figure:
    """For each rule, the share of sides that take its tricks, by their exact points."""
    figure, panels = plt.subplots(1, len(rules), figsize=(9, 3.4), sharey=True, squeeze=False)
    for rule, axes in zip(rules, panels[0], strict=True):
        points, made = rule.outcomes(deals)
        totals = np.unique(points[np.abs(points - rule.points) <= 0.3 * rule.points])
        cases = [made[points == total] for total in totals]
        shares = [proportion_interval(int(case.sum()), len(case)) for case in cases]
        share, low, high = 100 * np.reshape(shares, (-1, 3)).T
        axes.fill_between(totals, low, high, alpha=0.2, linewidth=0)
        axes.plot(totals, share, ".-")
        axes.axvline(rule.points, color=PALETTE[1], linewidth=1)
        strain = "no-trump" if rule.no_trump else "the best strain"
        axes.set(title=f"{rule.tricks} tricks in {strain}", xlabel=f"{rule.count.name} points")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    panels[0, 0].set_ylabel("Sides that take them (%)")
    figure.suptitle("What a side's points buy (band: 95% interval; line: the paper's figure)")
    return figure

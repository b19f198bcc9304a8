"""Tables and figures of estimates with their intervals."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from parlour.study.stats import Interval


def interval_table(intervals: Mapping[Any, Interval], *index_names: str) -> pd.DataFrame:
    """A row an interval, labelled by its key."""
    table = pd.DataFrame(list(intervals.values()), pd.Index(list(intervals)))
    return table.rename_axis(list(index_names))


def error_bars(table: pd.DataFrame, name: str | None = None) -> NDArray[np.float64]:
    """Matplotlib's error bars for an estimate's column (default: the first) and the two after."""
    first = 0 if name is None else list(table).index(name)
    estimate, low, high = table.iloc[:, first : first + 3].to_numpy(float).T
    return np.array([estimate - low, high - estimate]).clip(min=0)


def plot_dots(axes: Axes, table: pd.DataFrame, label: str | None = None) -> None:
    """Estimates with their intervals, a row of `table` a line, the first on top."""
    rows = np.arange(len(table))
    axes.errorbar(table.iloc[:, 0], rows, xerr=error_bars(table), fmt="o", capsize=3, label=label)
    names = [" v ".join(key) if isinstance(key, tuple) else str(key) for key in table.index]
    axes.set_yticks(rows, names)
    axes.set_ylim(len(table) - 0.5, -0.5)


def plot_curve(axes: Axes, table: pd.DataFrame, label: str | None = None) -> None:
    """Estimates with their intervals against the table's index."""
    axes.errorbar(
        table.index, table.iloc[:, 0], error_bars(table), fmt="o-", capsize=3, label=label
    )


def heat_map(
    values: pd.DataFrame, margins: pd.DataFrame, label: str, centre: float, reach: float
) -> tuple[Figure, Axes]:
    """A matrix coloured from `centre - reach` to `centre + reach`, each cell with its ± margin."""
    figure, axes = plt.subplots(figsize=(7, 5))
    image = axes.imshow(
        values, cmap="RdBu", vmin=centre - reach, vmax=centre + reach, aspect="auto"
    )
    for (row, column), value in np.ndenumerate(values.to_numpy()):
        text = f"{value:.1f}\n± {margins.to_numpy()[row, column]:.1f}"
        colour = "white" if abs(value - centre) > 0.6 * reach else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=9)
    axes.set_xticks(range(values.shape[1]), list(map(str, values.columns)))
    axes.set_yticks(range(values.shape[0]), list(map(str, values.index)))
    axes.grid(False)
    figure.colorbar(image, label=label)
    return figure, axes

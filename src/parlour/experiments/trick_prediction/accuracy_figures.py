"""Figures of the predictor's accuracy."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from parlour.study import plots

Published = Mapping[str, Mapping[str, float]]  # shares exactly right, by player and kind
_EXACT = "Results exactly right (%, with 95% intervals)"


def ladder_figure(accuracy: pd.DataFrame, published: Published) -> Figure:
    """Each model's share of exact results, above the published shares in grey."""
    panels = _by_kind(accuracy.reset_index(), "model", "exact")
    for kind, rows in panels.items():
        for name, shares in published.items():
            rows.loc[name] = 100 * shares[kind.lower()]
    title = "Double dummy tricks predicted on unseen deals"
    return plots.dots_figure(
        panels, title, _EXACT, 0, lambda rows: ~rows.index.to_series().isin(published)
    )


def learning_curve_figure(curve: pd.DataFrame, shipped: pd.DataFrame, n_train: int) -> Figure:
    """Validation accuracy against training deals, for short runs and for the full one."""
    figure, axes = plt.subplots()
    for run, table in {"short": curve, "full": shipped.reset_index().assign(deals=n_train)}.items():
        for kind, rows in _by_kind(table, "deals", "exact").items():
            plots.plot_curve(axes, rows, f"{kind}, {run} run")
    sizes = [*curve["deals"].unique(), n_train]
    axes.set(xscale="log", xlabel="Solved training deals", ylabel=_EXACT)
    axes.set_title("Accuracy on validation deals against training deals")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.legend()
    return figure


def ideas_figure(ideas: pd.DataFrame) -> Figure:
    """What removing each idea costs."""
    label = "Change in results exactly right (percentage points, paired 95% intervals)"
    panels = _by_kind(ideas, "variant", "change")
    return plots.dots_figure(panels, "What the network loses without each idea", label, line=0)


def calibration_figure(table: pd.DataFrame) -> Figure:
    """How often a result came true against the chance given to it."""
    curves = _by_kind(table, "chance given", "came true", scale=1)
    return plots.calibration_figure({"": curves}, "Calibration on the test deals")


def _by_kind(table: pd.DataFrame, by: str, value: str, scale: int = 100) -> dict[str, pd.DataFrame]:
    kinds = table.set_index(by).groupby("contracts", sort=False)
    return {str(kind).capitalize(): scale * rows.filter(like=value) for kind, rows in kinds}

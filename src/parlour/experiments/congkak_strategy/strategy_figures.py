"""The figures of notebook 07."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parlour.study.plots import error_bars, heat_map, plot_curve
from parlour.study.style import PALETTE


def margins_figure(payoffs: pd.DataFrame, errors: pd.DataFrame, agent: str) -> Figure:
    """The final lead from each pair of first holes, when `agent` plays on."""
    figure, axes = heat_map(payoffs, 1.96 * errors, "Your final lead (seeds)", 0, 98)
    axes.set(xlabel="Their first hole", ylabel="Your first hole")
    axes.set_title(f"First hole against first hole, played on by {agent}, with 95% margins")
    return figure


def mixes_figure(mixes: Mapping[str, pd.DataFrame]) -> Figure:
    """Mixes of first holes side by side, with their intervals."""
    figure, axes = plt.subplots(figsize=(7.5, 3.4))
    width = 0.8 / len(mixes)
    for place, (name, mix) in enumerate(mixes.items()):
        holes, percent = np.arange(len(mix)) - 0.4 + (place + 0.5) * width, 100 * mix
        axes.bar(holes, percent["share"], width, yerr=error_bars(percent), label=name)
    axes.set(xlabel="First hole", ylabel="How often to play it (%)", title="The equilibrium mix")
    figure.legend(title="Played on by", loc="outside right center")
    return figure


def budget_figure(scores: pd.DataFrame, leads: pd.DataFrame, opponent: str) -> Figure:
    """Champion's score and lead against its nodes a move."""
    figure, row = plt.subplots(1, 2, figsize=(8.5, 3.4))
    curves = [(100 * scores, "Score (% of rounds)", 50), (leads, "Mean final lead (seeds)", 0)]
    for axes, (curve, label, level) in zip(row, curves, strict=True):
        plot_curve(axes, curve)
        axes.axhline(level, color=PALETTE[6], linestyle="--")
        axes.set(xscale="log", xlabel="Champion's nodes a move", ylabel=label)
    figure.suptitle(f"Champion against {opponent}, with 95% intervals")
    return figure

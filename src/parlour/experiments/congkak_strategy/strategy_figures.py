"""The figures of notebook 07."""

from collections.abc import Mapping
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parlour.congkak.analysis.round_outcome import OpeningSolution
from parlour.study.plots import error_bars, heat_map, plot_curve
from parlour.study.style import PALETTE


def solution_figure(solution: OpeningSolution) -> Figure:
    """The exact result of each pair of first holes, beside the equilibrium."""
    figure, (table, bars) = plt.subplots(1, 2, figsize=(8, 4.6), sharey=True, width_ratios=(3, 1))
    table.imshow(solution.payoffs, cmap="RdBu", vmin=-0.15, vmax=1.15, aspect="auto")
    for (row, column), score in np.ndenumerate(solution.payoffs):
        word = {1.0: "win", 0.5: "even", 0.0: "lose"}.get(float(score), f"{score:.0%}")
        colour = "white" if abs(score - 0.5) > 0.3 else "black"
        table.text(column, row, word, ha="center", va="center", color=colour)
    holes = range(len(solution.mix))
    table.set(xticks=holes, yticks=holes, xlabel="Their first hole", ylabel="Your first hole")
    table.set_title("Your result when both play perfectly")
    labels = [str(Fraction(p).limit_denominator(1000)) if p else "" for p in solution.mix]
    bars.bar_label(bars.barh(holes, 100 * solution.mix, 0.6), labels, padding=3)
    bars.set(title="How to open", xlabel="Share of rounds (%)", xlim=(0, 130 * solution.mix.max()))
    table.grid(False)
    bars.grid(False)
    figure.suptitle("One round of Congkak with the simultaneous opening, solved", x=0.01, ha="left")
    return figure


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

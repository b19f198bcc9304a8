"""The figures of notebook 07."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parlour.congkak.analysis.round_outcome import OpeningSolution
from parlour.study.plots import heat_map

WORDS = {1.0: "win", 0.5: "even", 0.0: "lose"}
_COLOURS = {"win": "#2166AC", "even": "#DDDDDD", "lose": "#B2182B"}


def solution_figure(solution: OpeningSolution) -> Figure:
    """The exact result of each pair of first holes, beside the equilibrium."""
    figure, (table, bars) = plt.subplots(1, 2, figsize=(8, 4.6), sharey=True, width_ratios=(3, 1))
    table.imshow(solution.payoffs, cmap="RdBu", vmin=-0.15, vmax=1.15, aspect="auto")
    for (row, column), score in np.ndenumerate(solution.payoffs):
        word = WORDS.get(float(score), f"{score:.0%}")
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


def match_figure(spans: pd.DataFrame) -> Figure:
    """The match's result against the seeds that one ends a round with, a strip for each stage."""
    figure, axes = plt.subplots(figsize=(8, 1.5 + 0.8 * spans.index.nunique()))
    for stage, fewest, most, word in spans.itertuples():
        bar = axes.barh(stage, most - fewest + 1, left=fewest - 0.5, color=_COLOURS[word])
        if most - fewest > spans["most"].max() / 12:  # there is room for words
            axes.bar_label(bar, [f"{word}\n{fewest} to {most}"], label_type="center", color="white")
    axes.set(xlabel="Seeds that you end the round with (grey: even)", ylabel="Rounds still to go")
    axes.set_title("Your result in the match, when both play perfectly from then on")
    axes.margins(x=0)
    axes.grid(False)
    return figure


def margins_figure(payoffs: pd.DataFrame, errors: pd.DataFrame, agent: str) -> Figure:
    """The final lead from each pair of first holes, when `agent` plays on."""
    figure, axes = heat_map(payoffs, 1.96 * errors, "Your final lead (seeds)", 0, 98)
    axes.set(xlabel="Their first hole", ylabel="Your first hole")
    axes.set_title(f"First hole against first hole, played on by {agent}, with 95% margins")
    return figure

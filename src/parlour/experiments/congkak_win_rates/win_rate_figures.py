"""The pictures of notebook 04."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from parlour.congkak import Position
from parlour.congkak.drawing import Picture, boards
from parlour.study.plots import plot_curve, plot_dots
from parlour.study.style import PALETTE


def sowings(*cases: tuple[Position, int, str]) -> Picture:
    """For each (position, hole, caption), the board before and after that move."""
    pairs = [((seen, f"Sow hole {hole}"), (seen.play(hole), text)) for seen, hole, text in cases]
    return boards([board for pair in pairs for board in pair])


def ten_rows_figure(scores: pd.DataFrame) -> Figure:
    """Our scores with their intervals, beside the `printed` ones."""
    figure, axes = plt.subplots(figsize=(7.5, 4.4))
    plot_dots(axes, 100 * scores, "Ours, with a 95% interval")
    axes.plot(100 * scores["printed"], range(10), "x", c=PALETTE[1], ms=8, mew=2, label="Printed")
    axes.set(xlabel="First seat's score (% of rounds)", title="The paper's ten rows, and ours")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def spread_figure(pooled: pd.DataFrame, nets: pd.DataFrame) -> Figure:
    """Pooled scores with their intervals, over a mark for each net."""
    figure, axes = plt.subplots(figsize=(7.5, 1.6 + 0.36 * len(pooled)))
    rows = pooled.index.get_indexer(nets.droplevel(-1).index)
    offsets = 0.16 + 0.03 * (nets.index.get_level_values(-1).to_numpy() % 7)
    axes.plot(
        100 * nets["estimate"], rows + offsets, ".", color=PALETTE[1], alpha=0.6, label="One net"
    )
    plot_dots(axes, 100 * pooled, "All nets, with a 95% interval")
    axes.axvline(50, color="black", linewidth=0.8)
    axes.set(xlabel="Score of the agent named first (% of rounds)", xlim=(-3, 103))
    axes.set_title("How much a score depends on the luck of training")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def depth_figure(scores: pd.DataFrame, lengths: pd.DataFrame) -> Figure:
    """MinMax's score against Random, and the rounds that it needs, by opening and depth."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.6))
    for opening in scores.index.unique("opening"):
        plot_curve(left, 100 * scores.loc[opening], f"{opening.capitalize()} opening")
        plot_curve(right, lengths.loc[opening])
    right.axhline(2, color=PALETTE[6], linestyle="--", label="The paper")
    left.set(ylabel="Score (% of rounds)", title="MinMax against Random, with 95% intervals")
    right.set(ylabel="Rounds a match", ylim=(0, None), title="How long it takes")
    for axes in (left, right):
        axes.set(xlabel="Search depth (moves)", xticks=scores.index.unique("depth"))
        axes.legend()
    return figure

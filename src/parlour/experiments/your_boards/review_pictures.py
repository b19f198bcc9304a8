"""The review's page of diagrams, and its figures."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge.board import Board
from parlour.bridge.diagram import board_svg
from parlour.study.plots import dots_figure
from parlour.study.style import PALETTE


def gallery_html(boards: Sequence[Board], review: pd.DataFrame) -> str:
    """Each board's diagram over its row of `review_table`, put into words."""
    figures = (
        f'<figure style="margin:0;max-width:100%;overflow-x:auto">{board_svg(board)}'
        f'<figcaption style="font-size:13px;width:0;min-width:100%">{_caption(row)}</figcaption>'
        "</figure>"
        for board, row in zip(boards, review.to_dict("records"), strict=True)
    )
    # The classes stop Jupyter from typesetting an event's name that has dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap;gap:18px">'
        f"{''.join(figures)}</div>"
    )


def margins_figure(margins: "pd.Series[int]") -> Figure:
    """How many contracts were each number of tricks short, or had each number to spare."""
    counts = margins.astype(int).value_counts()
    figure, axes = plt.subplots(figsize=(7.5, 3))
    axes.bar(counts.index, counts, color=[PALETTE[int(margin < 0)] for margin in counts.index])
    reach = max(3, *map(abs, counts.index))
    axes.set(
        title="Contracts that can be beaten (orange) or made (blue), with best play by everyone",
        xlabel="Double dummy tricks minus tricks needed",
        ylabel="Boards",
        xlim=(-reach - 0.6, reach + 0.6),
    )
    axes.locator_params(integer=True)
    return figure


def counts_figure(rankings: Mapping[str, pd.DataFrame]) -> Figure:
    """Each `ranking` as a panel of errors with their intervals."""
    panels = {f"Judging {target}": table for target, table in rankings.items()}
    title = "Each count's error; blue where these deals can't tell it from the best"
    label = "Mean error (tricks), 95% interval"
    return dots_figure(panels, title, label, line=0, marked=lambda t: ~(t["behind low"] > 0))


def _caption(row: Mapping[Any, Any]) -> str:
    points = ", ".join(f"{seat} {row[f'{seat} points']}" for seat in "NESW")
    lines = [f"Points: {points}.", f"Par: {row['par']}. NS score {row['NS par score']}."]
    if pd.notna(margin := row["margin"]):
        lines.append(f"With best play {row['contract']} has a margin of {margin:+} tricks.")
        lines.append(f"NS score {row['NS score']}, {row['NS IMPs over par']:+} IMPs on par.")
    return "<br>".join(map(escape, lines))

"""Pictures and tables of an inference, and of models' scores."""

import base64
import io
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from parlour.bridge.cards import RANKS, SUIT_SYMBOLS, SUITS, Card
from parlour.bridge.lead.holdings import Floats
from parlour.bridge.lead.inference import LeadInference
from parlour.bridge.lead.learned.lead_scores import BASELINE, Score
from parlour.study.stats import Interval
from parlour.study.style import PALETTE

_BLUE, _ORANGE, _GREY = PALETTE[0], PALETTE[1], PALETTE[6]
_EITHER_DEFENDER = LinearSegmentedColormap.from_list("defenders", [_ORANGE, "#F4F4F4", _BLUE])
_CHANCE = LinearSegmentedColormap.from_list("chance", ["#F4F4F4", _BLUE])
_N_HOLDINGS = 10


def inference_figure(inference: LeadInference, lead: Card, title: str) -> Figure:
    """Card chances and suit lengths as grids, beside bars of the likeliest holdings."""
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
    grid = figure.add_gridspec(2, 2, width_ratios=(2.2, 1))
    top, bottom = figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[1, 0])

    cards = _card_grid(inference)
    _draw_grid(top, cards, list(RANKS[::-1]), _EITHER_DEFENDER)
    top.text(12 - lead.rank, lead.suit, "led", ha="center", va="center", fontweight="bold")
    _title(top, "Chance that the leader holds each card (%)")

    lengths = _length_grid(inference)
    shown = np.where(lengths < 0.005, np.nan, lengths)
    _draw_grid(bottom, shown, [str(length) for length in range(lengths.shape[1])], _CHANCE)
    _title(bottom, "Chance of each suit length in the leader's hand (%)")
    bottom.set_xlabel("cards in the suit")

    axes = figure.add_subplot(grid[:, 1])
    holdings, chances = zip(*list(inference.holdings.items())[:_N_HOLDINGS], strict=True)
    bars = axes.barh(range(len(holdings)), chances, color=_BLUE)
    axes.bar_label(bars, fmt="{:.1%}", padding=3, fontsize=9)
    axes.set_yticks(range(len(holdings)), holdings)
    axes.set(xlim=(0, 1.3 * chances[0]), ylim=(_N_HOLDINGS - 0.5, -0.5), xticks=[])
    _strip(axes)
    _title(axes, f"Likeliest {lead.suit.symbol} holdings")
    return figure


def inference_html(inference: LeadInference, lead: Card, title: str) -> str:
    """The picture, with the same numbers below it as tables."""
    buffer = io.BytesIO()
    inference_figure(inference, lead, title).savefig(buffer, format="png", dpi=110)
    source = "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()
    lengths = _length_grid(inference)
    holdings, chances = zip(*list(inference.holdings.items())[:_N_HOLDINGS], strict=True)
    tables = [
        _table("The leader's cards", list(RANKS[::-1]), SUIT_SYMBOLS, _card_grid(inference)),
        _table("Suit lengths", [str(n) for n in range(lengths.shape[1])], SUIT_SYMBOLS, lengths),
        _table("Likeliest holdings", list(holdings), lead.suit.symbol, np.array([chances])),
    ]
    return (
        f'<img src="{source}" alt="{escape(title)}" style="max-width:100%">'
        f"<details><summary>As tables</summary>{''.join(tables)}</details>"
    )


def score_table(runs: Mapping[str, Mapping[str, Score]]) -> pd.DataFrame:
    """A row for each set of boards and model, with every figure and its limits."""
    rows = {
        (title, name): {
            key.replace("_", " ") + suffix: number
            for key, value in vars(score).items()
            if isinstance(value, Interval)
            for suffix, number in zip(("", " low", " high"), value, strict=True)
        }
        for title, scores in runs.items()
        for name, score in scores.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["boards", "model"])


def log_loss_figure(runs: Mapping[str, Mapping[str, Score]]) -> Figure:
    """A panel for each set of boards, with every model's log loss in the led suit."""
    names = list(dict.fromkeys(name for scores in runs.values() for name in scores))
    figure = Figure(figsize=(2.4 + 3.4 * len(runs), 1.2 + 0.36 * len(names)), layout="constrained")
    figure.suptitle("How well each model places the cards of the led suit", x=0.01, ha="left")
    panels = figure.subplots(1, len(runs), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (title, scores) in zip(panels, runs.items(), strict=True):
        axes.axvline(scores[BASELINE].led_suit.estimate, color=_GREY, linestyle=":")
        for name, score in scores.items():
            (loss, low, high), row = score.led_suit, names.index(name)
            colour = _ORANGE if score.led_suit_gain.estimate < 0 else _BLUE
            axes.errorbar(loss, row, xerr=[[loss - low], [high - loss]], fmt="o", color=colour)
            axes.text(1.02, row, f"{loss:.3f}", transform=axes.get_yaxis_transform(), va="center")
        axes.set(title=title, xlabel="log loss (nats a card; lower is better)")
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    return figure


def calibration_figure(runs: Mapping[str, Mapping[str, Score]]) -> Figure:
    """A panel for each model: how often the leader held the cards given each chance."""
    names = list(dict.fromkeys(name for scores in runs.values() for name in scores))
    n_columns = 3 if len(names) <= 6 else 4
    n_rows = -(-len(names) // n_columns)
    figure = Figure(figsize=(2.6 * n_columns, 2.6 * n_rows + 0.8), layout="constrained")
    figure.suptitle("Calibration in the led suit: honest chances lie on the diagonal")
    handles: dict[str, Any] = {}
    for place, name in enumerate(names):
        axes = figure.add_subplot(n_rows, n_columns, place + 1)
        axes.plot([0, 1], [0, 1], color=_GREY, linewidth=0.8, linestyle=":")
        for (title, scores), colour, mark in zip(runs.items(), PALETTE, "os^D", strict=False):
            if name in scores and (bins := scores[name].calibration):
                share, low, high = np.array([point.observed for point in bins]).T
                handles[title] = axes.errorbar(
                    [point.predicted for point in bins],
                    share,
                    [share - low, high - share],
                    color=colour,
                    marker=mark,
                    markersize=3.5,
                    linewidth=1,
                )
        axes.set_title(name, fontsize=10)
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_xlabel("chance given")
        axes.set_ylabel("share that the leader held" if place % n_columns == 0 else "")
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=len(runs))
    return figure


def _card_grid(inference: LeadInference) -> Floats:
    return np.array(
        [[inference.cards.get(suit + rank, np.nan) for rank in RANKS[::-1]] for suit in SUITS]
    )


def _length_grid(inference: LeadInference) -> Floats:
    """The chances of lengths, without the long ones that would all round to nothing."""
    lengths = inference.lengths.to_numpy()
    return lengths[:, : np.flatnonzero(lengths.max(axis=0) >= 0.005)[-1] + 1]


def _draw_grid(
    axes: Axes, chances: Floats, columns: list[str], colours: LinearSegmentedColormap
) -> None:
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(5) - 0.5
    axes.pcolormesh(*edges, chances, cmap=colours, vmin=0, vmax=1, edgecolors="white")
    for suit, column in np.argwhere(~np.isnan(chances)):
        chance = chances[suit, column]
        ink = "white" if chance > 0.85 else "black"
        axes.text(column, suit, f"{100 * chance:.0f}", ha="center", va="center", color=ink)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(4), list(SUIT_SYMBOLS), fontsize=14)
    for red_suit in axes.get_yticklabels()[1:3]:
        red_suit.set_color("#C0392B")
    axes.invert_yaxis()
    _strip(axes)


def _strip(axes: Axes) -> None:
    axes.grid(False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _title(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=10.5)


def _table(caption: str, columns: list[str], rows: str, chances: Floats) -> str:
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join(
        f"<tr><th>{row}</th>"
        + "".join(f"<td>{'' if np.isnan(chance) else f'{chance:.1%}'}</td>" for chance in values)
        + "</tr>"
        for row, values in zip(rows, chances, strict=True)
    )
    return f"<table><caption>{caption}</caption><tr><th></th>{head}</tr>{body}</table>"

"""The models' scores and chances as figures."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge.lead.learned.lead_scores import BASELINE, EVERY_SYSTEM, Score, score_table
from parlour.bridge.lead.systems import SYSTEMS
from parlour.study import plots

Runs = Mapping[str, Mapping[str, Score]]
_PLAIN_NAMES = {name: name.replace("_", " ").capitalize() for name in SYSTEMS} | {
    "fourth_highest": "Fourth highest, or else the top card",
    "standard": "Standard: middle of three small cards",
    "standard_top": "Standard: top of three small cards",
    "standard_low": "Standard: lowest of three small cards",
    "rusinow": "Rusinow: second of touching honours",
    EVERY_SYSTEM: "Leads that fit none of the eight",
}


def impossible_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """The share of leads that each rule forbids. A rule that only repeats a system is left out."""
    new = {k: t[t.index.isin(_PLAIN_NAMES) | ~t.duplicated()] for k, t in tables.items()}
    return plots.dots_figure(
        {title: 100 * table.rename(_PLAIN_NAMES) for title, table in new.items()},
        "How often the card led breaks each system of leading rules",
        "Share of leads (%), with its 95% interval",
        line=0,
    )


def log_loss_figure(runs: Runs) -> Figure:
    """Every model's log loss in the led suit. Those that beat vacant places are blue."""
    return plots.dots_figure(
        {title: score_table({title: runs[title]}).loc[[title]].droplevel(0) for title in runs},
        "How well each model places the cards of the led suit (blue: better than vacant places)",
        "Log loss in nats a card, with its 95% interval (lower is better)",
        marked=lambda table: table["led suit"] < table["led suit"][BASELINE],
    )


def calibration_figure(runs: Runs) -> Figure:
    """A panel for each model: how often the leader held the cards given each chance."""
    panels: dict[str, dict[str, pd.DataFrame]] = {}
    for title, scores in runs.items():
        for name, score in scores.items():
            if points := {point.predicted: point.observed for point in score.calibration}:
                panels.setdefault(name, {})[title] = plots.interval_table(points, "chance")
    title = "Calibration in the led suit: honest chances lie on the diagonal"
    return plots.calibration_figure(panels, title)


def honour_figure(chances: pd.DataFrame, honour: str) -> Figure:
    """A curve for each column of chances, whose rows are the cards in the order played."""
    figure, axes = plt.subplots(figsize=(9, 3.6))
    axes.plot(100 * chances.to_numpy(), "o-", drawstyle="steps-post", label=list(chances))
    axes.set_xticks(range(len(chances)), chances.index, minor=True, size=8)
    axes.set_xticks([count - 0.5 for count in range(0, len(chances), 4)], [])
    axes.set(xlabel="The card just played; a grid line starts each trick", ylabel="Chance (%)")
    axes.set(title=f"The chance that the leader was dealt the {honour}", ylim=(-3, 103))
    axes.legend()
    return figure


def play_figure(scores: pd.DataFrame) -> Figure:
    """Each model's log loss, and its gain on vacant places, against the tricks played."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    for name, rows in scores.groupby("model", sort=False):
        plots.plot_curve(left, rows.droplevel("model").filter(like="log loss"), str(name))
        plots.plot_curve(right, rows.droplevel("model").filter(like="gain"))
    left.set(title="Log loss (lower is better)", ylabel="Nats for each card still hidden")
    right.set(title="Log loss saved against vacant places (higher is better)")
    figure.supxlabel("Tricks played on championship boards; bars are 95% intervals", size=10)
    left.legend()
    return figure

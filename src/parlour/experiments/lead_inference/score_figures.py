"""The models' scores as figures, with a panel or a curve for each set of boards."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge.lead.learned.lead_scores import BASELINE, Score, score_table
from parlour.study import plots

Runs = Mapping[str, Mapping[str, Score]]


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

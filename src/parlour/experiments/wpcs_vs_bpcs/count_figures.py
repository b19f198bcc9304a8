"""A picture of what a side's points buy."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from parlour.bridge.deals import Deals
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold
from parlour.study import proportion_interval
from parlour.study.style import PALETTE


def threshold_figure(rules: Sequence[Threshold], deals: Deals) -> Figure:
    """For each rule, the share of sides that take its tricks, by their exact points."""
    figure, panels = plt.subplots(1, len(rules), figsize=(9, 3.4), sharey=True, squeeze=False)
    for rule, axes in zip(rules, panels[0], strict=True):
        points, made = rule.outcomes(deals)
        totals = np.unique(points[np.abs(points - rule.points) <= 0.3 * rule.points])
        cases = [made[points == total] for total in totals]
        shares = [proportion_interval(int(case.sum()), len(case)) for case in cases]
        share, low, high = 100 * np.reshape(shares, (-1, 3)).T
        axes.fill_between(totals, low, high, alpha=0.2, linewidth=0)
        axes.plot(totals, share, ".-")
        axes.axvline(rule.points, color=PALETTE[1], linewidth=1)
        strain = "no-trump" if rule.no_trump else "the best strain"
        axes.set(title=f"{rule.tricks} tricks in {strain}", xlabel=f"{rule.count.name} points")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    panels[0, 0].set_ylabel("Sides that take them (%)")
    figure.suptitle("What a side's points buy (band: 95% interval; line: the paper's figure)")
    return figure

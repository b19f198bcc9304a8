"""Pictures of a cascade as it grows."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from parlour.bridge.encodings import TRICK_STEP
from parlour.ccnn.cascade import Network
from parlour.ccnn.estimators import CascadeCorrelationClassifier
from parlour.experiments.ccnn_training.cascade_study import SCOPES
from parlour.experiments.ccnn_training.layered_rival import Trials
from parlour.experiments.counting.contenders import Results
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.counting.trick_errors import rmse
from parlour.study.arrays import Floats
from parlour.study.style import PALETTE

_BLUE, _RED, _GREY = PALETTE[0], PALETTE[1], PALETTE[6]
_CURVES = {"loss": "Training deals", "validation_loss": "Test deals"}
SIGNED = LinearSegmentedColormap.from_list("signed", [_RED, "white", _BLUE])


def growth_figure(
    model: CascadeCorrelationClassifier, X: Floats, y: NDArray[np.int_], sizes: Sequence[int]
) -> Figure:
    """The wiring of a classifier of points in the plane, above what it predicts, at some sizes."""
    figure, axes = plt.subplots(2, len(sizes), figsize=(2.7 * len(sizes), 5.8), squeeze=False)
    reach = 1.1 * np.abs(X).max()
    grid = np.stack(np.meshgrid(*[np.linspace(-reach, reach, 160)] * 2), axis=-1)
    chances = list(model.staged_predict_proba(grid.reshape(-1, 2)))
    labels = list(model.staged_predict(X))
    for size, (above, below) in zip(sizes, axes.T, strict=True):
        _draw_wiring(above, model.network_, size, ["x", "y"])
        above.set_title(f"{size} hidden unit{'s' * (size != 1)}", loc="center")
        picture = chances[size][:, 1].reshape(grid.shape[:2])
        below.imshow(
            picture, SIGNED, vmin=-0.5, vmax=1.5, origin="lower", extent=(-reach, reach) * 2
        )
        below.scatter(*X.T, c=y, cmap=SIGNED, s=12, edgecolors="black", linewidths=0.3)
        below.set_title(f"{np.mean(labels[size] == y):.0%} right", loc="center")
        below.set(xlabel="x", ylabel="y", xticks=[], yticks=[])
    figure.suptitle("A cascade grows: squares are frozen weights, and circles are trained again")
    return figure


def _draw_wiring(axes: Axes, network: Network, size: int, inputs: Sequence[str]) -> None:
    """Signals run along rows, and each unit adds up a column. Blue is positive and red negative."""
    names = ["1", *inputs]
    largest = min(90, 2500 / (len(names) + size) ** 2)

    def column(place: int, weights: Floats, marker: str) -> None:
        area = largest * (0.15 + np.abs(weights) / np.abs(weights).max())
        colours = np.where(weights > 0, _BLUE, _RED)
        rows = np.arange(len(weights))
        axes.plot([place, place], [-0.3, len(weights)], color=_GREY, linewidth=0.7, zorder=1)
        axes.scatter(np.full(len(rows), place), rows, area, colours.tolist(), marker=marker)

    starts = [-0.7] * len(names) + list(range(size))
    axes.hlines(range(len(starts)), starts, size + 0.3, colors=_GREY, linewidth=0.7, zorder=1)
    for unit in range(size):
        row = len(names) + unit
        column(unit, network.hidden[unit, :row], "s")
        axes.scatter(unit, row, 2 * largest, "white", marker="^", edgecolors="black", zorder=3)
    column(size, network.outputs[size, 0, : len(starts)], "o")
    axes.text(size, len(starts), "out", ha="center", va="bottom")
    for row, name in enumerate(names):
        axes.annotate(name, (-0.7, row), (-8, 0), textcoords="offset points", va="center")
    axes.set(xlim=(-1.2, size + 0.8), ylim=(-0.8, 1.1 * len(starts) + 0.3))
    axes.set_axis_off()


def learning_figure(results: Results, name: str) -> Figure:
    """Training and test MSE by epoch and by unit, for a cascade grown without early stopping."""
    trained = {SCOPES[key[0]]: run for key, run in results.items() if key[1] == name and run.models}
    figure = plt.figure(figsize=(9, 1 + 2.5 * len(trained)))
    panels = figure.subplots(len(trained), 2, width_ratios=[3, 2], sharey="row", squeeze=False)
    for (kind, result), (by_epoch, by_unit) in zip(trained.items(), panels, strict=True):
        model = result.models[0]
        history, curves = model.history_, (model.loss_curve_, model.validation_curve_)
        for (column, label), curve in zip(_CURVES.items(), curves, strict=True):
            by_epoch.plot(history["epoch"], history[column], label=label, linewidth=1.2)
            by_unit.plot(curve, ".-", label=label)
        last = np.square(np.multiply(rmse(result.predicted[0], result.test), TRICK_STEP))
        by_unit.errorbar(
            model.n_hidden_, last[0], np.abs(last[1:, None] - last[0]), color=PALETTE[1], capsize=3
        )
        by_epoch.set_ylim(0.85 * np.min(curves), 1.25 * np.max(curves))
        by_epoch.set(title=f"{kind.capitalize()}, by epoch", ylabel="MSE (tricks as 0.1 to 0.9)")
        by_epoch.set_xlabel("Epochs, the candidates' included")
        by_unit.set(title=f"{kind.capitalize()}, by unit", xlabel="Hidden units")
        by_unit.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[0, 0].legend(ncols=2)
    figure.suptitle(f"Error as the cascade grows, with {name} points (bar: 95% interval)")
    return figure


def prediction_figure(results: Results, name: str) -> Figure:
    """Predicted against true tricks, as a share of each column."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 4.3), sharey=True)
    edges = np.arange(15) - 0.5
    for kind, axes in zip(KINDS, panels, strict=True):
        result = results[kind, name]
        truth = np.broadcast_to(result.test.tricks, result.predicted.shape).ravel()
        counts = np.histogram2d(np.clip(result.predicted, 0, 13).ravel(), truth, [edges, edges])[0]
        shares = 100 * counts / np.maximum(counts.sum(axis=0), 1)
        mesh = axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=60)
        axes.plot([0, 13], [0, 13], color=PALETTE[1], linewidth=1, label="Exactly right")
        axes.set(title=kind.capitalize(), xlabel="True tricks", aspect="equal")
        axes.set(xticks=range(14), yticks=range(14))
    panels[0].set_ylabel("Predicted tricks, rounded")
    panels[0].legend()
    figure.colorbar(mesh, ax=panels, label="Share of the column (%)", shrink=0.8, extend="max")
    figure.suptitle(f"Predicted against true tricks on the test deals: {name}")
    return figure


def race_figure(trials: Trials) -> Figure:
    """Training error against arithmetic, for each seed's cascade and net."""
    figure, panels = plt.subplots(1, len(trials), figsize=(9, 3.8), squeeze=False)
    for (kind, seeds), axes in zip(trials.items(), panels[0], strict=True):
        for trial in seeds:
            cascade, net = trial.cascade, trial.net
            lines = axes.step(cascade["work"] / 1e9, cascade["RMSE"], color=_BLUE, where="post")
            lines += axes.plot(net["work"] / 1e9, net["RMSE"], "--", color=_RED)
        best = min(trial.net["RMSE"].min() for trial in seeds)
        axes.set(xlim=(0, 1.5 * net["work"].max() / 1e9), ylim=(0.88 * best, 1.2 * best))
        axes.set(title=SCOPES[kind].capitalize(), xlabel="Weights × epochs × rows (billions)")
    panels[0, 0].set_ylabel("Training RMSE (tricks)")
    panels[0, 0].legend(lines, ["Cascade", "52-25-1 net"])
    figure.suptitle("Which learns its training deals sooner? (a line a seed)")
    return figure


def weights_figure(network: Network, groups: dict[str, int], title: str) -> Figure:
    """Each unit's frozen weights as a row. `groups` names runs of inputs, with their lengths."""
    weights = network.hidden[:, 1:-1]
    figure, axes = plt.subplots(figsize=(9, 1.6 + 0.1 * len(weights)))
    limit = np.abs(weights).max()
    unwired = ~np.tri(len(weights), weights.shape[1], len(network.mean) - 1, dtype=bool)
    image = axes.imshow(
        np.ma.masked_array(weights, unwired),
        SIGNED.with_extremes(bad="#DDDDDD"),
        vmin=-limit,
        vmax=limit,
        aspect="auto",
        extent=(0, weights.shape[1], 0.5, len(weights) + 0.5),
        origin="lower",
    )
    groups = groups | ({"earlier units": len(weights) - 1} if len(weights) > 1 else {})
    edges = np.cumsum([0, *groups.values()])
    axes.vlines(edges[1:-1], 0.5, len(weights) + 0.5, colors="black", linewidth=0.6)
    axes.set_xticks((edges[1:] + edges[:-1]) / 2, list(groups))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.tick_params(axis="x", length=0)
    axes.grid(False)
    axes.set(title=title, xlabel="What the unit reads", ylabel="Hidden unit")
    figure.colorbar(image, label="Weight")
    return figure

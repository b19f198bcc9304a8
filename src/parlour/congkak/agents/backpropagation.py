"""A net of one hidden layer that learns a point at a time.

It uses plain arithmetic in a fixed order, so every processor trains the very same net.
"""

import numpy as np
from numpy.typing import NDArray

from parlour.congkak.engine.jit import inlined, kernel
from parlour.study.arrays import Floats

Layer = tuple[Floats, Floats]  # weights by input and unit, and biases


@inlined
def _sums(layer: Layer, inputs: Floats) -> Floats:
    weights, sums = layer[0], layer[1].copy()
    for source, value in enumerate(inputs):
        if value:
            for unit in range(len(sums)):
                sums[unit] += value * weights[source, unit]
    return sums


@inlined
def _nudge(layer: Layer, inputs: Floats, changes: Floats) -> None:
    weights, biases = layer
    for unit in range(len(changes)):
        biases[unit] += changes[unit]
    for source, value in enumerate(inputs):
        if value:
            for unit in range(len(changes)):
                weights[source, unit] += value * changes[unit]


@kernel
def hole_scores(hidden: Layer, output: Layer, inputs: Floats) -> Floats:
    """How much the net likes each hole."""
    return _sums(output, np.maximum(_sums(hidden, inputs), 0.0))


@kernel
def learn_point(
    hidden: Layer, output: Layer, inputs: Floats, hole: int, rate: float, goal: float, steps: int
) -> None:
    """Step towards choosing `hole` until the squared error is under `goal`, `steps` at most."""
    for _ in range(steps):
        units = np.maximum(_sums(hidden, inputs), 0.0)
        changes, blame, error = _sums(output, units), np.zeros(len(units)), 0.0
        for each, score in enumerate(changes):
            miss = (each == hole) - (1 + score / (1 + abs(score))) / 2
            changes[each], error = rate * miss, error + miss * miss
        if error < goal:
            return
        for unit in range(len(units)):
            for each in range(len(changes) if units[unit] else 0):
                blame[unit] += output[0][unit, each] * changes[each]
        _nudge(output, units, changes)
        _nudge(hidden, inputs, blame)


@kernel
def learn_points(
    hidden: Layer, output: Layer, inputs: Floats, holes: NDArray[np.int64], rates: Floats
) -> None:
    """One step on each point in turn."""
    for point in range(len(holes)):
        learn_point(hidden, output, inputs[point], holes[point], rates[point], 0.0, 1)

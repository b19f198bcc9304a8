"""Update rules. Each is called with the slope of a loss and returns the step to take."""

from collections.abc import Callable

import numpy as np

from parlour.ccnn.design import Floats

Rule = Callable[[Floats], Floats]


class Momentum:
    """Batch descent with momentum: Δw(s+1) = −η ∂P/∂w + α Δw(s), the paper's equation 15."""

    def __init__(self, rate: float, momentum: float) -> None:
        self._rate, self._momentum = rate, momentum
        self._step: Floats = np.zeros(())

    def __call__(self, slope: Floats) -> Floats:
        self._step = self._momentum * self._step - self._rate * slope
        return self._step


class Quickprop:
    """Fahlman's quickprop: each weight jumps to the bottom of the parabola through its last two
    slopes, but at most `growth` times as far as its last step."""

    def __init__(self, rate: float, growth: float = 2.0) -> None:
        self._rate, self._growth = rate, growth
        self._step: Floats = np.zeros(())
        self._slope: Floats = np.zeros(())

    def __call__(self, slope: Floats) -> Floats:
        heading = np.sign(self._step)
        fall, last_fall = -heading * slope, -heading * self._slope
        too_far = fall >= self._growth / (1 + self._growth) * last_fall
        ratio = np.divide(
            fall,
            last_fall - fall,
            out=np.full_like(slope, self._growth),
            where=~too_far & (last_fall != fall),
        )
        # Plain descent helps only until the weight has crossed the bottom.
        self._step = ratio * self._step - self._rate * slope * (fall >= 0)
        self._slope = slope
        return self._step


class Adam:
    """Kingma and Ba's Adam, which tolerates slopes measured on a sample of the rows."""

    def __init__(self, rate: float) -> None:
        self._rate, self._calls = rate, 0
        self._mean: Floats = np.zeros(())
        self._square: Floats = np.zeros(())

    def __call__(self, slope: Floats) -> Floats:
        self._calls += 1
        self._mean = 0.8 * self._mean + 0.2 * slope
        self._square = 0.99 * self._square + 0.01 * slope**2
        size = np.sqrt(self._square / (1 - 0.99**self._calls)) + 1e-12
        return -self._rate / (1 - 0.8**self._calls) * self._mean / size


class Patience:
    """Fahlman's test for stagnation: no change by a share `threshold` in `epochs` epochs."""

    def __init__(self, epochs: int, threshold: float) -> None:
        self._epochs, self._threshold = epochs, threshold
        self._mark, self._waited = 0.0, 0

    def exhausted(self, score: float) -> bool:
        if abs(score - self._mark) > self._threshold * abs(self._mark):
            self._mark, self._waited = score, 0
        else:
            self._waited += 1
        return self._waited >= self._epochs

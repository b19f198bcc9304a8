"""Update rules. Each is called with the slope of a loss and returns the step to take."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from parlour.study.arrays import Floats

Rule = Callable[[Floats], Floats]


@dataclass
class Momentum:
    """Batch descent with momentum: Δw(s+1) = −η ∂P/∂w + α Δw(s), the paper's equation 15."""

    rate: float
    momentum: float
    step: Any = 0.0

    def __call__(self, slope: Floats) -> Any:
        self.step = self.momentum * self.step - self.rate * slope
        return self.step


@dataclass
class Quickprop:
    """Fahlman's quickprop: each weight jumps to the bottom of the parabola through its last two
    slopes, but at most twice as far as its last step."""

    rate: float
    step: Any = 0.0
    slope: Any = 0.0

    def __call__(self, slope: Floats) -> Any:
        fall, last_fall = -np.sign(self.step) * slope, -np.sign(self.step) * self.slope
        near = (fall < 2 / 3 * last_fall) & (last_fall != fall)
        ratio = np.divide(fall, last_fall - fall, out=np.full_like(slope, 2.0), where=near)
        # Plain descent helps only until the weight has crossed the bottom.
        self.step, self.slope = ratio * self.step - self.rate * slope * (fall >= 0), slope
        return self.step


@dataclass
class Patience:
    """Fahlman's test for stagnation: no change by a share `threshold` in `epochs` epochs."""

    epochs: int
    threshold: float
    mark: float = 0.0
    waited: int = 0

    def exhausted(self, score: float) -> bool:
        self.waited += 1
        if abs(score - self.mark) > self.threshold * abs(self.mark):
            self.mark, self.waited = score, 0
        return self.waited >= self.epochs

"""The three ways to train a cascade. All maximise S, freeze the unit and retrain the outputs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from parlour.ccnn.candidates import climb_by_adam, covariances
from parlour.ccnn.design import Design
from parlour.ccnn.outputs import Outputs
from parlour.ccnn.products import Singles
from parlour.ccnn.update_rules import Patience, Rule
from parlour.study.arrays import Floats


@dataclass(frozen=True)
class Fast:
    """Outputs solved outright, and candidates by Adam with the weight decay `alpha`."""

    alpha: float

    def train_outputs(self, outputs: Outputs, start: Floats) -> Iterator[tuple[Floats, float]]:
        """Yield the output weights and their loss after each epoch."""
        weights = outputs.solve(start)
        yield weights, outputs.loss(weights)

    def train_pool(self, design: Design, errors: Singles, start: Floats) -> tuple[Floats, int]:
        """Return the trained candidates and the number of epochs that they took."""
        blocks = len(design.blocks)
        # Four epochs, but enough for 100 steps on a small set, and fewer once 400 steps are taken.
        epochs = math.ceil(min(max(4 * blocks, 100), 400) / blocks)
        return climb_by_adam(start, design, errors, epochs * blocks, self.alpha), epochs


@dataclass(frozen=True)
class BatchDescent:
    """Full-batch descent in both phases, each until it stagnates by Fahlman's thresholds."""

    rule: Callable[[float], Rule]  # from a learning rate
    output_rate: float
    candidate_rate: float
    output_decay: float
    max_epochs: int

    def train_outputs(self, outputs: Outputs, start: Floats) -> Iterator[tuple[Floats, float]]:
        rule, patience = self.rule(self.output_rate / outputs.curvature()), Patience(8, 0.01)
        weights, (_, slope) = start, outputs.loss_and_slope(start)
        for _ in range(self.max_epochs):
            weights = weights + rule(slope + self.output_decay * weights)
            loss, slope = outputs.loss_and_slope(weights)
            yield weights, loss
            if patience.exhausted(loss):
                return

    def train_pool(self, design: Design, errors: Singles, start: Floats) -> tuple[Floats, int]:
        rule, patience = self.rule(self.candidate_rate), Patience(8, 0.03)
        pool, latest = start, covariances(start, design, errors)[0]
        for epoch in range(1, self.max_epochs + 1):
            latest, slope = covariances(pool, design, errors, np.sign(latest))
            pool = pool + rule(-slope)
            if patience.exhausted(float(np.abs(latest).sum(axis=1).max())):
                return pool, epoch
        return pool, self.max_epochs


Solver = Fast | BatchDescent

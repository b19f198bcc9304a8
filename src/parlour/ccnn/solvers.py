"""The three ways to train a cascade. All maximise S, freeze the unit and retrain the outputs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from parlour.ccnn.candidates import Block, covariances
from parlour.ccnn.design import Design
from parlour.ccnn.outputs import Outputs
from parlour.ccnn.update_rules import Adam, Patience, Rule
from parlour.study.arrays import Floats


@dataclass(frozen=True)
class Fast:
    """Outputs solved outright; candidates by Adam, a block of rows a step, on whitened features.

    Each unit of a cascade resembles the ones before it. Whitening lets a candidate use their
    differences as readily as their sum, so it needs fewer steps and the cascade fewer units.
    """

    alpha: float

    def train_outputs(self, outputs: Outputs, start: Floats) -> Iterator[tuple[Floats, float]]:
        """Yield the output weights and their loss after each epoch."""
        weights = outputs.solve(start)
        yield weights, outputs.loss(weights)

    def train_pool(self, design: Design, blocks: list[Block], start: Floats) -> tuple[Floats, int]:
        """Return the trained candidates and the number of epochs that they took."""
        whitener = design.whitener(0.03)
        # Four epochs, but enough for 100 steps on a small set, and fewer once 400 steps are taken.
        epochs = math.ceil(min(max(4 * len(blocks), 100), 400) / len(blocks))
        steps = epochs * len(blocks)
        rule, pool = Adam(1 / np.sqrt(design.width)), start.copy()
        recent = covariances(pool @ whitener, blocks[:1])[0]
        for step in range(steps):
            block = blocks[step % len(blocks)]
            latest, slope = covariances(pool @ whitener, [block], np.sign(recent))
            # One block is too few rows to trust a sign, so signs come from a running mean.
            recent += (latest - recent) / min(len(blocks), 10)
            cooling = min(1, 2 * (1 - step / steps))
            pool += cooling * rule(self.alpha * pool - slope @ whitener.T)
        return pool @ whitener, epochs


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

    def train_pool(self, design: Design, blocks: list[Block], start: Floats) -> tuple[Floats, int]:
        rule, patience = self.rule(self.candidate_rate), Patience(8, 0.03)
        pool, latest = start, covariances(start, blocks)[0]
        for epoch in range(1, self.max_epochs + 1):
            latest, slope = covariances(pool, blocks, np.sign(latest))
            pool = pool + rule(-slope)
            if patience.exhausted(float(np.abs(latest).sum(axis=1).max())):
                return pool, epoch
        return pool, self.max_epochs


Solver = Fast | BatchDescent

"""Cascade-correlation itself: train the outputs, add the best candidate, and repeat."""

from typing import NamedTuple

import numpy as np

from parlour.ccnn.candidates import covariances
from parlour.ccnn.design import Singles
from parlour.ccnn.outputs import Outputs
from parlour.ccnn.solvers import Solver
from parlour.study.arrays import Floats

# A record of the history: the losses after an epoch of output training.
EPOCH = [("epoch", int), ("n_hidden", int), ("loss", float), ("validation_loss", float)]


class Stage(NamedTuple):
    """The best output weights found for one size of network."""

    weights: Floats
    loss: float
    validation_loss: float


class Growth:
    """A cascade in training. Validation rows are only ever scored."""

    def __init__(self, training: Outputs, validation: Outputs | None, solver: Solver) -> None:
        self._training, self._validation, self._solver = training, validation, solver
        self._epoch = 0
        self.units: list[Singles] = []
        self.stages: list[Stage] = []
        self.history: list[tuple[int, int, float, float]] = []
        self._train_outputs(np.zeros((training.count, training.design.width)))

    def add_unit(self, n_candidates: int, rng: np.random.Generator) -> None:
        """Train a fresh pool, freeze its best candidate, and retrain the outputs."""
        design, weights = self._training.design, self.stages[-1].weights
        blocks = list(zip(design.blocks, self._training.errors(weights), strict=True))
        start = rng.normal(scale=design.width**-0.5, size=(n_candidates, design.width))
        pool, epochs = self._solver.train_pool(design, blocks, start)
        self._epoch += epochs
        scores = np.abs(covariances(pool, blocks)[0]).sum(axis=1)
        self.units.append(pool[scores.argmax()].astype(np.float32))
        for outputs in filter(None, (self._training, self._validation)):
            outputs.add_unit(self.units[-1])
        self._train_outputs(np.pad(weights, ((0, 0), (0, 1))))

    def best_size(self, tol: float) -> int:
        """The last size whose validation loss beat the best before it by the share `tol`."""
        best = 0
        for size, stage in enumerate(self.stages):
            if stage.validation_loss < (1 - tol) * self.stages[best].validation_loss:
                best = size
        return best

    def _train_outputs(self, start: Floats) -> None:
        # Momentum and quickprop overshoot, so the last epoch need not be the best.
        best = self._stage(start, self._training.loss(start))
        for weights, loss in self._solver.train_outputs(self._training, start):
            if not loss < 1e30:
                raise ValueError("training diverged: lower learning_rate or momentum")
            stage = self._stage(weights, loss)
            self._epoch += 1
            self.history.append((self._epoch, len(self.units), loss, stage.validation_loss))
            if loss < best.loss:
                best = stage
        self.stages.append(best)

    def _stage(self, weights: Floats, loss: float) -> Stage:
        return Stage(weights, loss, self._validation.loss(weights) if self._validation else np.nan)

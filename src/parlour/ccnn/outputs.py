"""The output layer: its loss, the errors that candidates chase, and its best weights."""

from typing import Literal

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from parlour.ccnn.design import Design, Singles
from parlour.study.arrays import Floats

Link = Literal["identity", "logistic", "softmax"]

# Penalty on the squared output weights. It only settles ties between collinear features
# and keeps the weights finite when classes are separable.
RIDGE = 1e-7


def activate(scores: Floats, link: Link, axis: int) -> Floats:
    """Turn the output units' weighted sums, which run along `axis`, into their outputs."""
    if link == "identity":
        return scores
    return np.asarray(expit(scores) if link == "logistic" else softmax(scores, axis=axis))


class Outputs:
    """Output units over a design. Weights have the shape (outputs, features).

    The loss is the mean squared error for the identity link, and the log loss for the others.
    """

    def __init__(self, design: Design, targets: list[Floats], link: Link) -> None:
        self.design, self._targets, self.link = design, targets, link
        self.count = len(targets[0])
        self._terms = design.n_rows * (1 if link == "softmax" else self.count)
        if link == "identity":
            self._cross = design.moments(targets)
            self._square = sum(float(np.vdot(block, block)) for block in targets) / self._terms

    def add_unit(self, weights: Singles) -> None:
        """Install a hidden unit as one more feature."""
        self.design.add_unit(weights)
        if self.link == "identity":
            newest = self.design.moments(self._targets, first=self.design.width - 1)
            self._cross = np.hstack([self._cross, newest])

    def errors(self, weights: Floats) -> list[Singles]:
        """Outputs less targets, centred, and scaled to a root mean square of 1."""
        errors = [
            activate(weights @ block, self.link, axis=0) - targets
            for block, targets in zip(self.design.blocks, self._targets, strict=True)
        ]
        mean = sum(block.sum(axis=1, keepdims=True) for block in errors) / self.design.n_rows
        errors = [block - mean for block in errors]
        square = sum(np.vdot(block, block) for block in errors) / self.design.n_rows / self.count
        return [(block / (np.sqrt(square) or 1.0)).astype(np.float32) for block in errors]

    def loss_and_slope(self, weights: Floats) -> tuple[float, Floats]:
        """The loss over all rows, and its gradient."""
        if self.link == "identity":
            # Squared error depends on the rows only through their moments.
            excess = weights @ self.design.gram - self._cross
            square = self._square + float(np.vdot(weights, excess - self._cross)) / self.count
            return max(square, 0.0), 2 * excess / self.count
        loss, slope = 0.0, np.zeros_like(weights)
        for block, targets in zip(self.design.blocks, self._targets, strict=True):
            features = block.astype(np.float64)
            scores = weights @ features
            log_totals = (
                np.logaddexp(0, scores) if self.link == "logistic" else logsumexp(scores, axis=0)
            )
            loss += float(log_totals.sum() - np.vdot(targets, scores))
            slope += (activate(scores, self.link, axis=0) - targets) @ features.T
        return loss / self._terms, slope / self._terms

    def loss(self, weights: Floats) -> float:
        """The loss over all rows."""
        return self.loss_and_slope(weights)[0]

    def curvature(self) -> float:
        """An upper bound on the loss's second derivative, which sets a safe learning rate."""
        bound = {"identity": 2 / self.count, "logistic": 0.25 / self.count, "softmax": 0.5}
        return bound[self.link] * float(np.linalg.eigvalsh(self.design.gram)[-1])

    def solve(self, start: Floats) -> Floats:
        """The best weights: by least squares for the identity link, else by L-BFGS from `start`."""
        if self.link == "identity":
            penalised = self.design.gram + RIDGE * np.eye(self.design.width)
            return np.linalg.solve(penalised, self._cross.T).T
        whitener = self.design.whitener(1e-4)

        def objective(change: Floats) -> tuple[float, Floats]:
            weights = start + change.reshape(start.shape) @ whitener
            loss, slope = self.loss_and_slope(weights)
            slope = (slope + 2 * RIDGE * weights) @ whitener.T
            return loss + RIDGE * float(np.vdot(weights, weights)), slope.ravel()

        options = {"maxiter": 40, "ftol": 1e-6}
        best = minimize(
            objective, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
        )
        return start + np.reshape(best.x, start.shape) @ whitener

"""The output layer: its loss, the errors that candidates chase, and its best weights."""

from typing import Literal

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from parlour.ccnn.design import Design
from parlour.ccnn.products import Singles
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

    def __init__(self, design: Design, targets: Floats, link: Link) -> None:
        self.design, self._targets, self.link = design, design.arranged(targets), link
        self.count = targets.shape[1]
        self._terms = design.n_rows * (1 if link == "softmax" else self.count)
        self._cross = design.moments(self._targets)
        self._square = float(np.vdot(targets, targets)) / self._terms

    def add_unit(self, weights: Singles) -> None:
        """Install a hidden unit as one more feature."""
        newest = self._targets.reshape(self.count, -1) @ self.design.add_unit(weights).ravel()
        self._cross = np.column_stack([self._cross, newest / self.design.n_rows])

    def errors(self, weights: Floats) -> Singles:
        """Outputs less targets, centred, and scaled to a root mean square of 1."""
        real, n_rows = self.design.real, self.design.n_rows
        errors = (activate(self.design.sums(weights), self.link, axis=0) - self._targets) * real
        errors -= errors.sum(axis=(1, 2), keepdims=True) / n_rows * real
        size = np.sqrt(np.vdot(errors, errors) / n_rows / self.count)
        return np.asarray(errors / (size or 1.0), dtype=np.float32)

    def loss_and_slope(self, weights: Floats) -> tuple[float, Floats]:
        """The loss over all rows, and its gradient."""
        if self.link == "identity":
            # Squared error depends on the rows only through their moments.
            excess = weights @ self.design.gram - self._cross
            square = self._square + float(np.vdot(weights, excess - self._cross)) / self.count
            return max(square, 0.0), 2 * excess / self.count
        scores = self.design.sums(weights)
        totals = np.logaddexp(0, scores) if self.link == "logistic" else logsumexp(scores, axis=0)
        loss = float(np.sum(totals * self.design.real) - np.vdot(self._targets, scores))
        slope = self.design.moments(activate(scores, self.link, axis=0) - self._targets)
        return loss / self._terms, slope * self.design.n_rows / self._terms

    def loss(self, weights: Floats) -> float:
        """The loss over all rows."""
        return self.loss_and_slope(weights)[0]

    def curvature(self) -> float:
        """An upper bound on the loss's second derivative, which sets a safe learning rate."""
        bound = {"identity": 2 / self.count, "logistic": 0.25 / self.count, "softmax": 0.5}
        return float(bound[self.link] * np.linalg.eigvalsh(self.design.gram)[-1])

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

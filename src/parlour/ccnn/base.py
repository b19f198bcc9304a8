"""What the regressor and the classifier share: parameters, fitting, saving and loading."""

from collections.abc import Iterator
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from parlour.ccnn import storage
from parlour.ccnn.cascade import Network
from parlour.ccnn.design import Design, Floats, mean_and_scale, row_blocks
from parlour.ccnn.growth import Epoch, Growth
from parlour.ccnn.outputs import Link, Outputs
from parlour.ccnn.solvers import Fast, Solver, momentum_solver, quickprop_solver
from parlour.ccnn.validation_rows import hold_out
from parlour.study.paths import StrPath

_FLOATS = (np.float64, np.float32)
_thread_pools = cache(ThreadpoolController)  # finding the libraries takes milliseconds

SHARED_DOCS = """
    Parameters
    ----------
    max_hidden : int, default 25
        The most hidden units to grow. 0 gives a linear model.
    n_candidates : int, default 8
        The candidates trained for each new unit.
    solver : {"fast", "momentum", "quickprop"}, default "fast"
        "momentum" is Dharmalingam's batch descent and "quickprop" is Fahlman's method.
    early_stopping : bool, default True
        Stop growing when the validation loss stops falling, and keep the best size.
    validation_fraction : float, default 0.15
        The share of the rows, or of the groups, held out for early stopping.
    n_iter_no_change : int, default 5
        How many units in a row may fail to lower the validation loss.
    tol : float, default 1e-3
        The share by which the validation loss must fall to count.
    alpha : float, default 0.01
        Weight decay of the candidates, for "fast". More gives smoother units.
    learning_rate, momentum : float, default 1.0 and 0.9
        η and α of "momentum".
    max_epochs : int, default 200
        The most epochs in one phase of "momentum" or "quickprop".
    random_state : int, Generator, RandomState or None, default 0

    Attributes
    ----------
    n_hidden_ : int
        The hidden units kept.
    loss_curve_ : (n_hidden_ + 1,) array
        The training loss with no hidden unit, with one, and so on.
    validation_curve_ : (n_hidden_ + 1,) array
        The same on the validation rows; NaN if there were none.
    history_ : structured array
        `epoch`, `n_hidden`, `loss` and `validation_loss` after each epoch of output training,
        including those of units that early stopping discarded.
    network_ : Network
        The weights.
"""


class BaseCascade(BaseEstimator):  # type: ignore[misc]
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "max_hidden": [Interval(Integral, 0, None, closed="left")],
        "n_candidates": [Interval(Integral, 1, None, closed="left")],
        "solver": [StrOptions({"fast", "momentum", "quickprop"})],
        "early_stopping": ["boolean"],
        "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
        "n_iter_no_change": [Interval(Integral, 1, None, closed="left")],
        "tol": [Interval(Real, 0, 1, closed="left")],
        "alpha": [Interval(Real, 0, None, closed="left")],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "momentum": [Interval(Real, 0, 1, closed="left")],
        "max_epochs": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state", np.random.Generator],
    }

    def __init__(
        self,
        max_hidden: int = 25,
        *,
        n_candidates: int = 8,
        solver: str = "fast",
        early_stopping: bool = True,
        validation_fraction: float = 0.15,
        n_iter_no_change: int = 5,
        tol: float = 1e-3,
        alpha: float = 0.01,
        learning_rate: float = 1.0,
        momentum: float = 0.9,
        max_epochs: int = 200,
        random_state: int | np.random.Generator | np.random.RandomState | None = 0,
    ) -> None:
        self.max_hidden = max_hidden
        self.n_candidates = n_candidates
        self.solver = solver
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.tol = tol
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.max_epochs = max_epochs
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Grow the cascade.

        Parameters
        ----------
        X : (rows, inputs) array
        y : (rows,) or (rows, outputs) array
        groups : (rows,) array, optional
            Rows with the same label are held out for validation together or not at all.
        X_val, y_val : arrays, optional
            Validation rows to use instead of holding some out. Without early stopping they
            are only scored, and have no effect on the weights.
        """
        self._validate_params()
        if (X_val is None) != (y_val is None):
            raise ValueError("X_val and y_val must be given together")
        inputs, targets = self._checked(X, y, reset=True)
        if groups is not None and np.shape(groups) != (len(inputs),):
            raise ValueError(
                f"groups must have one label for each of the {len(inputs)} rows, "
                f"not the shape {np.shape(groups)}"
            )
        seed = self.random_state
        rng = np.random.default_rng(
            seed.randint(2**31) if isinstance(seed, np.random.RandomState) else seed
        )
        rows = rng.permutation(len(inputs))  # makes every block of rows a fair sample
        held_out = None
        if X_val is not None and y_val is not None:
            held_inputs, held_targets = self._checked(X_val, y_val, reset=False)
            if held_targets.shape[1] != targets.shape[1]:
                raise ValueError(
                    f"y_val has {held_targets.shape[1]} outputs, but y has {targets.shape[1]}"
                )
            held_out = held_inputs, held_targets, np.arange(len(held_inputs))
        elif self.early_stopping:
            held = hold_out(len(rows), self.validation_fraction, rng, groups, self._strata(targets))
            rows, held_out = rows[~held[rows]], (inputs, targets, np.flatnonzero(held))

        mean, scale = mean_and_scale(inputs, rows)
        centre, spread = self._target_units(targets, rows)

        def outputs(inputs: Floats, targets: Floats, rows: NDArray[np.intp]) -> Outputs:
            blocks = [((targets[block] - centre) / spread).T.copy() for block in row_blocks(rows)]
            return Outputs(Design(inputs, rows, mean, scale), blocks, self._link())

        # The products are too small to gain from threads, which would also change their rounding.
        with _thread_pools().limit(limits=1, user_api="blas"):
            validation = outputs(*held_out) if held_out else None
            growth = Growth(outputs(inputs, targets, rows), validation, self._solver())
            size = 0
            while len(growth.units) < min(self.max_hidden, size + self.n_iter_no_change):
                growth.add_unit(self.n_candidates, rng)
                size = growth.best_size(self.tol) if self.early_stopping else len(growth.units)
        self._keep(growth, size, (mean, scale), (centre, spread))
        return self

    def save(self, path: StrPath) -> Path:
        """Write the fitted estimator as a versioned, checksummed `.npz` file, without pickle."""
        check_is_fitted(self)
        return storage.save(self, path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read an estimator that `save` wrote."""
        estimator = cls()
        storage.restore(estimator, path)
        return estimator

    def _keep(
        self,
        growth: Growth,
        size: int,
        input_units: tuple[Floats, Floats],
        target_units: tuple[Floats, float],
    ) -> None:
        """Store the first `size` units, with weights and losses back in the units of y."""
        centre, spread = target_units
        stages = growth.stages[: size + 1]
        n_outputs, width = stages[-1].weights.shape
        hidden, weights = np.zeros((size, width)), np.zeros((size + 1, n_outputs, width))
        for padded, unit in zip(hidden, growth.units, strict=False):
            padded[: len(unit)] = unit
        for padded, stage in zip(weights, stages, strict=True):
            padded[:, : stage.weights.shape[1]] = spread * stage.weights
        weights[:, :, 0] += centre
        self.network_ = Network(*input_units, hidden, weights)
        self.n_hidden_ = size
        self.loss_curve_ = spread**2 * np.array([stage.loss for stage in stages])
        self.validation_curve_ = spread**2 * np.array([stage.validation_loss for stage in stages])
        self.history_ = np.array(growth.history, dtype=list(Epoch.__annotations__.items()))
        for column in ("loss", "validation_loss"):
            self.history_[column] *= spread**2

    def _solver(self) -> Solver:
        if self.solver == "momentum":
            return momentum_solver(self.learning_rate, self.momentum, self.max_epochs)
        return quickprop_solver(self.max_epochs) if self.solver == "quickprop" else Fast(self.alpha)

    def _checked(self, X: ArrayLike, y: ArrayLike, reset: bool) -> tuple[Floats, Floats]:
        inputs, labels = validate_data(self, X, y, reset=reset, dtype=_FLOATS, multi_output=True)
        return inputs, self._targets(labels, reset)

    def _scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.network_.scores(validate_data(self, X, reset=False, dtype=_FLOATS))

    def _staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        check_is_fitted(self)
        features = self.network_.features(validate_data(self, X, reset=False, dtype=_FLOATS))
        return (features.T @ weights.T for weights in self.network_.outputs)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def _targets(self, y: NDArray[Any], reset: bool) -> Floats:
        """y as one column an output unit."""
        raise NotImplementedError

    def _link(self) -> Link:
        raise NotImplementedError

    def _target_units(self, targets: Floats, rows: NDArray[np.intp]) -> tuple[Floats, float]:
        """The centre and spread that standardise the targets."""
        return np.zeros(targets.shape[1]), 1.0

    def _strata(self, targets: Floats) -> NDArray[np.intp] | None:
        """Labels whose shares the validation rows should keep."""
        return None

"""The rows that a cascade trains on: a bias, the standardised inputs, then each frozen unit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour.study.arrays import Floats

Singles = NDArray[np.float32]

# A block of this many rows stays in the processor's cache between a forward and a backward
# product, so the cost of a row doesn't grow with the number of rows.
BLOCK_ROWS = 1024


def row_blocks(rows: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    """Cut row numbers into blocks of nearly equal size."""
    return np.array_split(rows, -(-len(rows) // BLOCK_ROWS))


def hold_out(
    n_rows: int,
    fraction: float,
    rng: np.random.Generator,
    groups: ArrayLike | None = None,
    strata: NDArray[np.number] | None = None,
) -> NDArray[np.bool_]:
    """Mark about `fraction` of the groups (default: of the rows), but neither none nor all.

    Without groups, each stratum gives up its share and keeps at least one row for training.
    """
    labels, group = np.unique(np.arange(n_rows) if groups is None else groups, return_inverse=True)
    n_groups = len(labels)
    if n_groups < 2:
        raise ValueError(
            f"early stopping can't split 1 {'sample' if groups is None else 'group'} into training "
            "and validation data: pass X_val and y_val, or set early_stopping=False"
        )
    order = rng.permutation(n_groups)
    if groups is None and strata is not None:
        progress = np.empty(n_rows)
        for stratum in np.unique(strata):
            members = order[strata[order] == stratum]
            progress[members] = np.arange(1, len(members) + 1) / len(members)
        order = order[np.argsort(progress[order], kind="stable")]
    return np.isin(group, order[: min(max(round(fraction * n_groups), 1), n_groups - 1)])


def mean_and_scale(X: Floats, rows: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Return each column's mean and standard deviation over some rows, without copying them all.

    A constant column gets the scale 1.
    """
    origin = X[rows[0]].astype(np.float64)  # keeps a large offset from swamping a small spread
    total, squares = np.zeros((2, X.shape[1]))
    for block in row_blocks(rows):
        shifted = X[block] - origin
        total += shifted.sum(axis=0)
        squares += np.einsum("ij,ij->j", shifted, shifted)
    offset = total / len(rows)
    spread = np.sqrt(np.maximum(squares / len(rows) - offset**2, 0))
    mean = origin + offset
    return mean, np.where(spread > 1e-14 * np.abs(mean), spread, 1.0)


class Design:
    """Features in float32 blocks of shape (width, rows).

    A frozen unit's output never changes, so it is computed once and kept as one more feature.
    `gram`, the mean product of every two features, grows by one row with it.
    """

    def __init__(self, X: Floats, rows: NDArray[np.intp], mean: Floats, scale: Floats) -> None:
        self.n_rows, self.width = len(rows), 1 + X.shape[1]
        self.blocks: list[Singles] = []
        for numbers in row_blocks(rows):
            block = np.ones((self.width, len(numbers)), dtype=np.float32)
            block[1:] = ((X[numbers] - mean) / scale).T
            self.blocks.append(block)
        self.gram = self.moments(self.blocks)

    def add_unit(self, weights: Singles) -> None:
        """Append the output of a tanh unit that reads every feature so far."""
        for place, block in enumerate(self.blocks):
            self.blocks[place] = np.vstack([block, np.tanh(weights @ block)])
        self.width += 1
        self.gram = np.pad(self.gram, (0, 1))
        self.gram[-1] = self.gram[:, -1] = self.moments([block[-1:] for block in self.blocks])[0]

    def moments(self, values: Sequence[Floats], first: int = 0) -> Floats:
        """Mean products of some values, in blocks like ours, with the features from `first` on."""
        products = (
            mine.astype(np.float64) @ block[first:].astype(np.float64).T
            for mine, block in zip(values, self.blocks, strict=True)
        )
        return np.asarray(sum(products) / self.n_rows)

    def whitener(self, ridge: float) -> Floats:
        """A matrix T such that the features `T @ block` are uncorrelated, with unit variance.

        `ridge` keeps T from magnifying a feature that nearly repeats earlier ones.
        """
        return np.linalg.inv(np.linalg.cholesky(self.gram + ridge * np.eye(self.width)))

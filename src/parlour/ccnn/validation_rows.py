"""Choosing the validation rows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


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

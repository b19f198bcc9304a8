"""Solving a zero-sum game in which both players choose at once."""

import numpy as np
from numpy.typing import NDArray


def equilibrium(payoffs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mix of rows that guarantees the row player the most, by linear programming."""
    from scipy.optimize import linprog

    rows, columns = payoffs.shape
    # The unknowns are the mix and then the guaranteed value.
    result = linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-payoffs.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * rows + [(None, None)],
    )
    return np.asarray(result.x[:rows]).clip(min=0)

"""Solving a zero-sum game in which both players choose at once."""

from fractions import Fraction

import numpy as np

from parlour.study.arrays import Floats


def equilibrium(payoffs: Floats) -> Floats:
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


def exact_equilibrium(payoffs: Floats) -> Floats:
    """`equilibrium` for payoffs that are simple fractions, without the solver's rounding."""
    return np.array([_fraction(chance) for chance in equilibrium(payoffs)])


def game_value(payoffs: Floats) -> float:
    """What the row player can guarantee, for payoffs that are simple fractions."""
    return _fraction((equilibrium(payoffs) @ payoffs).min())


def _fraction(number: float) -> float:
    return float(Fraction(number).limit_denominator(10**6))

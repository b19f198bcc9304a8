"""The likelihood of leaders' hands and its gradient, compiled, for fitting the learned model.

These are the sums of `distribution.HandDistribution`, for a batch of boards. They are not in JAX
because a suit has anything from 1 to 8,192 holdings, and JAX would pad every one to the longest.
"""

import numpy as np
from numba import njit

from parlour.bridge.lead.holdings import LENGTH, POINTS, Ints
from parlour.bridge.lead.learned.lead_net import NOT_LED
from parlour.study.arrays import Array, Floats


@njit(cache=True, fastmath=True)
def hand_losses(
    scores: Floats, by_points: Floats, hidden: Ints, held: Ints, ranks: Ints, table: Array
) -> tuple[Floats, Floats, Floats]:
    """Each hand's negative log-likelihood, and its gradients for the two kinds of score.

    `hidden` and `held` are (n, 4) masks with the led suit first, and `ranks` are the leads'.
    """
    gradient, by_points_gradient = np.zeros_like(scores), np.zeros_like(by_points)
    losses = np.zeros(len(scores))
    holdings, weights = np.empty((4, 8192), np.int64), np.empty((4, 8192))
    counts = np.empty(4, np.int64)
    for board in range(len(scores)):
        stride = POINTS[hidden[board]].sum() + 1
        size = 14 * stride
        by_key = np.zeros((4, size))
        for suit in range(4):
            rank = ranks[board] if suit == 0 else NOT_LED
            lead = 0 if rank == NOT_LED else 1 << rank
            free = subset = hidden[board, suit] ^ lead
            counts[suit] = 1 << LENGTH[free]
            for index in range(counts[suit]):
                holding, subset = subset | lead, (subset - 1) & free
                score = scores[board, suit, LENGTH[hidden[board, suit] ^ holding]]
                for column in range(table.shape[2]):
                    score += scores[board, suit, table[rank, holding, column]]
                holdings[suit, index], weights[suit, index] = holding, np.exp(np.float64(score))
                by_key[suit, LENGTH[holding] * stride + POINTS[holding]] += weights[suit, index]
                if holding == held[board, suit]:
                    losses[board] -= score

        beginnings, completions = np.zeros((5, size)), np.zeros((5, size))
        beginnings[0, 0] = 1.0
        completions[4, 13 * stride :] = np.exp(by_points[board, :stride])
        for suit in range(4):
            for key in np.flatnonzero(by_key[suit]):
                _add(beginnings[suit + 1, key:], by_key[suit, key], beginnings[suit])
            back = 3 - suit
            for key in np.flatnonzero(by_key[back]):
                _add(
                    completions[back, : size - key], by_key[back, key], completions[back + 1, key:]
                )
        total, points = completions[0, 0], POINTS[held[board]].sum()
        losses[board] += np.log(total) - by_points[board, points]

        # The gradient of a log-linear model: each trait's expected count less its true one.
        by_points_gradient[board, :stride] = (beginnings[4] * completions[4])[13 * stride :] / total
        by_points_gradient[board, points] -= 1
        for suit in range(4):
            rank = ranks[board] if suit == 0 else NOT_LED
            rest = np.zeros(size)
            for key in np.flatnonzero(by_key[suit]):
                rest[key] = _dot(completions[suit + 1, key:], beginnings[suit]) / total
            for index in range(counts[suit]):
                holding = holdings[suit, index]
                chance = weights[suit, index] * rest[LENGTH[holding] * stride + POINTS[holding]]
                excess = chance - (holding == held[board, suit])
                gradient[board, suit, LENGTH[hidden[board, suit] ^ holding]] += excess
                for column in range(table.shape[2]):
                    gradient[board, suit, table[rank, holding, column]] += excess
    return losses.astype(np.float32), gradient, by_points_gradient


@njit(cache=True, fastmath=True)
def _add(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]


@njit(cache=True, fastmath=True)
def _dot(shorter: Floats, longer: Floats) -> float:
    total = 0.0
    for index in range(len(shorter)):
        total += shorter[index] * longer[index]
    return total

"""The pool of candidate units, trained to covary with the network's remaining error.

The paper's equation 1 scores a candidate with output V against errors E as

    S = Σ_outputs | Σ_rows (V − mean V)(E − mean E) |.

Errors arrive here centred, so V needs no centring, and we divide S by the number of rows.
"""

from collections.abc import Sequence

import numpy as np

from parlour.ccnn.design import Floats, Singles

Block = tuple[Singles, Singles]  # features and errors, each with one column a row


def covariances(pool: Floats, blocks: Sequence[Block]) -> Floats:
    """Each candidate's covariance with each output's error. S is the sum of a row's sizes."""
    weights = pool.astype(np.float32)
    total = np.zeros((len(pool), len(blocks[0][1])))
    for features, errors in blocks:
        total += np.tanh(weights @ features) @ errors.T
    return total / _rows(blocks)


def covariances_and_slope(
    pool: Floats, blocks: Sequence[Block], signs: Floats
) -> tuple[Floats, Floats]:
    """The covariances, and the gradient of S (equation 2) if theirs are these `signs`.

    Taking the signs from the step before, as Fahlman does, saves a second pass over the rows.
    """
    weights, directions = pool.astype(np.float32), signs.astype(np.float32)
    total, slope = np.zeros(signs.shape), np.zeros(pool.shape)
    for features, errors in blocks:
        values = np.tanh(weights @ features)
        total += values @ errors.T
        pulls = np.dot(directions, errors)
        pulls *= 1 - values * values
        slope += pulls @ features.T
    return total / _rows(blocks), slope / _rows(blocks)


def best_candidate(pool: Floats, blocks: Sequence[Block]) -> Singles:
    """The weights of the candidate with the greatest S over all rows."""
    scores = np.abs(covariances(pool, blocks)).sum(axis=1)
    return np.asarray(pool[scores.argmax()], dtype=np.float32)


def _rows(blocks: Sequence[Block]) -> int:
    return sum(features.shape[1] for features, _ in blocks)

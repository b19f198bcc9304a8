"""The pool of candidate units, trained to covary with the network's remaining error.

The paper's equation 1 scores a candidate with output V against errors E as

    S = Σ_outputs | Σ_rows (V − mean V)(E − mean E) |.

Errors arrive here centred, so V needs no centring, and we divide S by the number of rows.
"""

import numpy as np

from parlour.ccnn.design import Singles
from parlour.study.arrays import Floats

Block = tuple[Singles, Singles]  # features and errors, each with one column a row


def covariances(
    pool: Floats, blocks: list[Block], signs: Floats | None = None
) -> tuple[Floats, Floats]:
    """Each candidate's covariance with each output's error, whose sizes add up to its S.

    With the `signs` of those covariances, also the gradient of S (equation 2). Taking the signs
    from the step before, as Fahlman does, saves a second pass over the rows.
    """
    weights, rows = pool.astype(np.float32), sum(errors.shape[1] for _, errors in blocks)
    total, slope = np.zeros((len(pool), len(blocks[0][1]))), np.zeros(pool.shape)
    for features, errors in blocks:
        values = np.tanh(weights @ features)
        total += values @ errors.T
        if signs is not None:
            slope += (np.dot(signs.astype(np.float32), errors) * (1 - values * values)) @ features.T
    return total / rows, slope / rows

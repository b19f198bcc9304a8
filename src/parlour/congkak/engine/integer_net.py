"""A small network that scores a board, in whole numbers so that every machine agrees.

Its inputs are one-hot (the seeds in each hole, and each side's burnt holes), so its hidden layer
is a sum of table rows. A row is four words of four 16-bit lanes: one addition serves four units.
"""

import numpy as np
from numpy.typing import NDArray

from parlour.congkak.engine.board import MAX_HOLES, MAX_SEEDS, Board, add_words
from parlour.congkak.engine.jit import Record, inlined

UNIT = 16  # searches count in sixteenths of a seed
HIDDEN = 16
MAX_COUNT = 30  # fuller holes look alike
BURNT_INPUT = MAX_COUNT + 1

_ZERO = 1 << 15  # lanes hold their value plus this, so that none borrows from the next
_OUTPUT_BITS = 20
_NETWORK = np.dtype(
    [
        ("rows", np.int64, (MAX_SEEDS + 1, 2, MAX_HOLES, 4)),  # by seeds, side and hole
        ("burning", np.int64, (2, MAX_HOLES, 4)),  # a burnt hole's row, less an empty hole's
        ("bias", np.int64, 4),
        ("output", np.int64, HIDDEN),
        ("output_bias", np.int64),
        ("holes", np.int64),
    ]
)
NO_NETWORK: Record = np.zeros(1, _NETWORK)[0]


def make_network(
    weights: NDArray[np.float64],
    bias: NDArray[np.float64],
    output: NDArray[np.float64],
    output_bias: float,
) -> Record:
    """Round a network to whole numbers. `weights` is indexed [side, hole, input, unit]."""
    reach = np.abs(weights).max(axis=2).sum(axis=(0, 1)) + np.abs(bias)
    scale = (_ZERO - 2 * MAX_HOLES - 2) / np.maximum(reach, 1e-3)

    def words(lanes: NDArray[np.float64]) -> NDArray[np.int64]:
        whole = np.rint(lanes).astype(np.int64).reshape(*lanes.shape[:-1], 4, 4)
        return np.asarray((whole << np.arange(0, 64, 16)).sum(axis=-1))

    network = np.zeros(1, _NETWORK)[0]
    network["holes"] = holes = weights.shape[1]
    rows = np.moveaxis(words(weights * scale), 2, 0)
    network["rows"][:, :, :holes] = rows[np.minimum(np.arange(MAX_SEEDS + 1), MAX_COUNT)]
    network["burning"][:, :holes] = rows[BURNT_INPUT] - rows[0]
    network["bias"] = words(bias * scale + _ZERO)
    network["output"] = np.rint(output / scale * (UNIT << _OUTPUT_BITS))
    network["output_bias"] = round((output_bias * UNIT + 0.5) * (1 << _OUTPUT_BITS))
    return network


@inlined
def _weighted_units(network: Record, word: int, first_unit: int) -> int:
    total = 0
    for lane in range(4):
        total += max((word >> 16 * lane & 0xFFFF) - _ZERO, 0) * network.output[first_unit + lane]
    return total


@inlined
def evaluate(network: Record, game: Record, board: Board, player: int) -> int:
    """What the mover can expect to add to their lead in the rest of the round, in `UNIT`s."""
    if network.holes == 0:
        return 0
    sums = add_words((0, 0, 0, 0), network.bias)
    own, other = board[0], board[2]
    for hole in range(network.holes):
        if hole == 8:
            own, other = board[1], board[3]
        sums = add_words(sums, network.rows[own & 255, 0, hole & 15])
        sums = add_words(sums, network.rows[other & 255, 1, hole & 15])
        own, other = own >> 8, other >> 8
    for side in range(2):
        for hole in range(game.burnt[(player ^ side) & 1]):
            sums = add_words(sums, network.burning[side, hole])
    total = (
        _weighted_units(network, sums[0], 0)
        + _weighted_units(network, sums[1], 4)
        + _weighted_units(network, sums[2], 8)
        + _weighted_units(network, sums[3], 12)
    )
    return int((total + network.output_bias) >> _OUTPUT_BITS)

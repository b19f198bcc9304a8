"""Table networks that treat the four seats alike, so that one deal teaches all four.

Units come in fours, one for each seat. The weight between two units depends only on how many
seats apart they are. So a quarter of each matrix is trained, and the rest are copies.
"""

import jax.numpy as jnp

from parlour.study.arrays import Array, Weights


def first_seat(weights: Weights) -> dict[str, Array]:
    """The weights into the first unit of every four."""
    return {name: array[..., ::4] for name, array in weights.items()}


def every_seat(quarter: Weights) -> dict[str, Array]:
    """The whole network that `quarter` stands for. Turning the seats only turns its answer."""
    weights = {name: _turned(array) for name, array in quarter.items()}
    n_inputs = len(weights["encode"])
    for name in ("encode", "roles"):  # these read the inputs, which come a seat at a time
        fours, rest = jnp.split(weights[name], [n_inputs])
        by_seat = fours.reshape(n_inputs // 4, 4, -1).swapaxes(0, 1).reshape(fours.shape)
        weights[name] = jnp.concatenate([by_seat, rest])
    return weights


def _turned(array: Array) -> Array:
    if array.ndim == 1:
        return jnp.repeat(array, 4)
    fours = array.reshape(-1, 4, array.shape[1])
    return jnp.stack([jnp.roll(fours, turn, 1) for turn in range(4)], -1).reshape(len(array), -1)

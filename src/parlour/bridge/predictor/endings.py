"""Endings: short deals, which teach much the same play and solve many times as fast.

An ending is a row of owners in which each suit's remaining cards have moved up to the top
ranks, and the ranks below are `GONE`. A full deal is an ending of 13 cards a hand.
"""

from contextlib import suppress
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

from parlour.bridge.deals import Int8Array
from parlour.bridge.predictor.trick_net import GONE
from parlour.bridge.solver import solve_endings
from parlour.study.arrays import Array
from parlour.study.errors import DataError
from parlour.study.files import array_checksum, load_arrays, save_arrays
from parlour.study.parallel import parallel_map
from parlour.study.paths import cache_folder

_BATCH = 500  # endings a task, which is all that a kill can lose
_SUIT = np.arange(52) // 13  # of each card


def solved_endings(n: int, n_cards: int) -> tuple[Int8Array, Int8Array]:
    """The owners and tricks of `n` random endings of `n_cards` a hand, each solved only once."""
    keys = (jax.random.fold_in(jax.random.key(n_cards), start) for start in range(0, n, _BATCH))
    owners = np.concatenate([random_endings(key, _BATCH, n_cards) for key in keys])[:n]
    batches = np.split(owners, range(_BATCH, n, _BATCH))
    return owners, np.concatenate(parallel_map(_solved, batches, -1, "Solving endings"))


@partial(jax.jit, static_argnames="n")
def random_endings(key: Array, n: int, n_cards: int) -> Array:
    """`n` random deals, played at random down to `n_cards` a hand."""

    def play(trick: Array, owners: Array) -> Array:
        luck = jax.random.uniform(jax.random.fold_in(key, trick), (2, n, 52))
        led = jnp.where(owners[:, 12::13] == GONE, -1, luck[0, :, :4]).argmax(-1)
        urge = luck[1] + (led[:, None] == _SUIT)
        held = owners[:, None] == np.arange(4)[:, None]
        return _without(owners, jnp.where(held, urge[:, None], -1).argmax(-1))

    deals = jax.random.permutation(key, jnp.tile(_SUIT, (n, 1)), axis=1, independent=True)
    return jax.lax.fori_loop(n_cards, 13, play, deals.astype(jnp.int8))


def _without(owners: Array, cards: Array) -> Array:
    gone = (owners == GONE) | (cards[..., None] == np.arange(52)).any(1)
    in_order = jnp.sort(jnp.where(gone, GONE, 8 * np.arange(1, 53) + owners).reshape(-1, 13))
    return (in_order % 8).reshape(-1, 52).astype(jnp.int8)


def _solved(owners: Int8Array) -> Int8Array:
    path = cache_folder() / "endings" / f"{array_checksum(owners)[:32]}.npz"
    with suppress(OSError, DataError):
        return load_arrays(path, "endings", 1)[0]["tricks"]
    tricks = solve_endings(owners)
    save_arrays(path, "endings", 1, {"tricks": tricks}, {})
    return tricks

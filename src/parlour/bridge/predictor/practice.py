"""The last stage of training: one strain at a time, and most often where the network is unsure."""

from collections.abc import Iterator
from functools import wraps
from typing import Any

import jax
import numpy as np

from parlour.bridge.deals import Int8Array
from parlour.bridge.predictor.model import Predictor
from parlour.bridge.predictor.recipe import Recipe
from parlour.bridge.predictor.seat_sharing import every_seat, first_seat
from parlour.bridge.predictor.trick_net import table_inputs
from parlour.bridge.predictor.unsure_deals import UNSOLVED
from parlour.study.arrays import Array, Weights
from parlour.study.descent import Loss, Schedule, descend
from parlour.study.files import array_checksum

_STEPS, _BATCH = 100, (8, 128)  # a batch comes in parts that fit the processor's cache


def practise(
    start: Weights, owners: Int8Array, tricks: Int8Array, recipe: Recipe, loss: Loss
) -> dict[str, Array]:
    """The weights after more training. It learns a change, so weight decay favours `start`."""
    parts = np.array_split(owners, len(owners) // 500 + 1)
    inputs = np.concatenate([table_inputs(start, part) for part in parts])
    doubt = Predictor(start).doubt(owners)
    odds = (np.sqrt(doubt, dtype=float) * (tricks[..., 0] != UNSOLVED)).ravel()

    def batches(rng: np.random.Generator) -> Iterator[tuple[Array, ...]]:
        for rows in rng.choice(odds.size, (_STEPS, *_BATCH), p=odds / odds.sum()):
            deal, strain = np.divmod(rows, 5)
            yield inputs[deal], tricks[deal, strain, None].astype(np.float32), strain[:, None]

    def changed(change: Weights) -> dict[str, Array]:
        return {**start, **{name: start[name] + by for name, by in every_seat(change).items()}}

    @wraps(loss)  # its name tells checkpoints apart
    def gradient(change: Weights, *batch: Array) -> Any:
        of_part = jax.value_and_grad(lambda change, part: loss(changed(change), *part))
        return jax.tree.map(lambda x: x.mean(0), jax.lax.map(lambda p: of_part(change, p), batch))

    table = {n: 0 * start[n] for n in start if not n.startswith(("reader", "spread", "n_views"))}
    optimiser = recipe.practice_rate, recipe.weight_decay, recipe.muon, recipe.seed
    schedule = Schedule(recipe.practice_epochs, _STEPS, *optimiser)
    checksum = array_checksum(owners, tricks, *start.values())
    change = descend(jax.jit(gradient), first_seat(table), batches, schedule, checksum, "Practice")
    return dict(jax.device_get(changed(change)))

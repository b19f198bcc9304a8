"""Seeded gradient descent in JAX that resumes after a kill. JAX takes a GPU if it finds one."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import jax
import numpy as np
import optax
from tqdm.auto import trange

from parlour.study.arrays import Array, Floats, Weights
from parlour.study.errors import DataError
from parlour.study.files import array_checksum, load_arrays, save_arrays
from parlour.study.parallel import is_interactive
from parlour.study.paths import cache_folder

Loss = Callable[[Weights, Array, Array], Array]
Batches = Callable[[np.random.Generator], Iterable[tuple[Array, Array]]]
_WARM_UP_STEPS = 50


@dataclass(frozen=True)
class Schedule:
    """The learning rate climbs to `rate`, then falls in a line to zero at the last step."""

    epochs: int
    steps_per_epoch: int
    rate: float
    weight_decay: float
    muon: bool
    seed: int

    def rate_at(self, step: int) -> float:
        remaining = 1 - step / (self.epochs * self.steps_per_epoch)
        return self.rate * min((step + 1) / _WARM_UP_STEPS, remaining)


def descend(
    loss: Loss,
    start: Weights,
    batches: Batches,
    schedule: Schedule,
    data_checksum: str,
    title: str,
    judge: Callable[[Weights], float] | None = None,
) -> dict[str, Floats]:
    """Minimise `loss` from the weights `start`; `batches(rng)` gives an epoch's inputs and targets.

    Returns the last epoch's weights, or those that a `judge` marks lowest. Every epoch is saved in
    the cache folder, under a name made from the arguments.
    """
    optimiser, step = _stepper(loss, schedule.muon, schedule.weight_decay)
    state = (dict(start), optimiser.init(dict(start)))
    best: Any = (np.inf, dict(start)) if judge else None
    identity = (loss.__name__, schedule, data_checksum, array_checksum(*start.values()), not judge)
    name = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
    path, done = cache_folder() / "training" / f"{name}.npz", 0
    with suppress(FileNotFoundError, DataError):
        saved, meta = load_arrays(path, "checkpoint", 1)
        state, best = jax.tree.unflatten(jax.tree.structure((state, best)), list(saved.values()))
        done = meta["epochs"]
    look: Any = {"desc": title, "unit": "epoch", "disable": not is_interactive()}
    epochs = trange(done, schedule.epochs, initial=done, total=schedule.epochs, **look)
    for epoch in epochs:
        losses = []
        rng = np.random.default_rng([schedule.seed, epoch])
        for count, batch in enumerate(batches(rng), epoch * schedule.steps_per_epoch):
            state, value = step(state, schedule.rate_at(count), *batch)
            losses.append(value)
            jax.block_until_ready(losses[-2:-1])  # one step ahead: a GPU is busy, and Ctrl-C quick
        if not np.isfinite(mean := np.mean(jax.device_get(losses))):
            raise ValueError(f"training diverged in epoch {epoch + 1}: lower the learning rate")
        epochs.set_postfix(loss=mean)
        if judge and (mark := judge(state[0])) < best[0]:
            best = (mark, state[0])
        leaves = {f"{place:04}": leaf for place, leaf in enumerate(jax.tree.leaves((state, best)))}
        save_arrays(path, "checkpoint", 1, leaves, {"epochs": epoch + 1})
    return {name: np.asarray(array) for name, array in (best[1] if judge else state[0]).items()}


@cache
def _stepper(loss: Loss, muon: bool, weight_decay: float) -> tuple[Any, Any]:
    # The rate is an argument of the step, so that runs of any length share one compilation.
    rule = optax.contrib.muon if muon else optax.adamw
    optimiser = optax.chain(optax.clip_by_global_norm(1), rule(1.0, weight_decay=weight_decay))

    def step(state: Any, rate: float, inputs: Array, targets: Array) -> tuple[Any, Array]:
        weights, memory = state
        value, gradient = jax.value_and_grad(loss)(weights, inputs, targets)
        change, memory = optimiser.update(gradient, memory, weights)
        return (jax.tree.map(lambda old, by: old + rate * by, weights, change), memory), value

    return optimiser, jax.jit(step)

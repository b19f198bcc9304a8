"""Seeded gradient descent in JAX that resumes after a kill. JAX takes a GPU if it finds one."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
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

Loss = Callable[..., Array]  # of the weights and a batch
Gradient = Callable[..., tuple[Array, Weights]]
Batches = Callable[[np.random.Generator], Iterable[tuple[Array, ...]]]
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
    bias_share: float = 1.0  # of the rate, for the biases, which Muon leaves to Adam

    def rate_at(self, step: int) -> float:
        remaining = 1 - step / (self.epochs * self.steps_per_epoch)
        return self.rate * min((step + 1) / _WARM_UP_STEPS, remaining)


def descend(
    gradient: Gradient,
    start: Weights,
    batches: Batches,
    schedule: Schedule,
    data_checksum: str,
    title: str,
    judge: Callable[[Weights], float] | None = None,
) -> dict[str, Floats]:
    """Minimise a loss from the weights `start`.

    `gradient(weights, inputs, targets)` gives the loss and its slopes, and `batches(rng)` an
    epoch's inputs and targets.

    Returns the last epoch's weights, or those that a `judge` marks lowest. Every epoch is saved in
    the cache folder, under a name made from the arguments.
    """
    optimiser, step = _stepper(schedule.muon, schedule.weight_decay, schedule.bias_share)
    state = (dict(start), optimiser.init(dict(start)))
    best: Any = (np.inf, dict(start)) if judge else None
    sources = data_checksum, array_checksum(*start.values())
    identity = (gradient.__name__, schedule, *sources, not judge)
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
            value, slopes = gradient(state[0], *batch)
            state = step(state, schedule.rate_at(count), slopes)
            losses.append(value)
            jax.device_get(losses[-2:-1])  # one step ahead: a GPU is busy, and Ctrl-C quick
        if not np.isfinite(mean := np.mean(jax.device_get(losses))):
            raise ValueError(f"training diverged in epoch {epoch + 1}: lower the learning rate")
        epochs.set_postfix(loss=mean)
        if judge and (mark := judge(state[0])) < best[0]:
            best = (mark, state[0])
        leaves = {f"{place:04}": leaf for place, leaf in enumerate(jax.tree.leaves((state, best)))}
        save_arrays(path, "checkpoint", 1, leaves, {"epochs": epoch + 1})
    return {name: np.asarray(array) for name, array in (best[1] if judge else state[0]).items()}


@cache
def gradient_of(loss: Loss) -> Gradient:
    """The compiled `gradient` for a loss that JAX can differentiate."""
    return jax.jit(jax.value_and_grad(loss))


@cache
def _stepper(muon: bool, weight_decay: float, bias_share: float) -> tuple[Any, Any]:
    # The rate is an argument of the step, so that runs of any length share one compilation.
    rule = partial(optax.contrib.muon, adam_learning_rate=bias_share) if muon else optax.adamw
    optimiser = optax.chain(optax.clip_by_global_norm(1), rule(1.0, weight_decay=weight_decay))

    def step(state: Any, rate: float, slopes: Weights) -> Any:
        weights, memory = state
        change, memory = optimiser.update(slopes, memory, weights)
        return jax.tree.map(lambda old, by: old + rate * by, weights, change), memory

    return optimiser, jax.jit(step)

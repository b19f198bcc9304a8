"""Training the predictor: the suit reader on single suits, then the table network on deals."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
from scipy.optimize import minimize_scalar

from parlour.bridge.deals import Deals, Int8Array, random_deals
from parlour.bridge.predictor import trick_net
from parlour.bridge.predictor.model import Predictor, chances
from parlour.bridge.predictor.recipe import Recipe
from parlour.bridge.predictor.single_suit import N_VALUES, suit_values
from parlour.bridge.predictor.trick_net import VIEWS
from parlour.study.arrays import Array, Floats, Weights
from parlour.study.descent import Schedule, descend
from parlour.study.files import array_checksum

_READER_BATCH = 256  # suits, each seen from four seats
_READER_SEED = 1_000_003  # a stream of deals apart from the shipped one


def train_predictor(train: Deals, validation: Deals, recipe: Recipe) -> Predictor:
    """Fit a predictor on `train`, and calibrate its chances on `validation`."""
    tricks = train.solved_tricks.astype(np.float32)
    size = min(recipe.batch_size, len(train))
    reader = train_reader(recipe.n_suits, recipe.reader_width, recipe.reader_epochs)
    parts = np.array_split(train.owners, 1 + len(train) // 256)
    inputs = np.concatenate([trick_net.table_inputs(reader, part) for part in parts])

    def batches(rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
        for rows in _shuffled(rng, len(train), size):
            seats = VIEWS[rng.integers(4, size=size)]  # each deal from a random seat's view
            yield (
                np.take_along_axis(inputs[rows], seats[:, None, :, None], axis=2),
                np.take_along_axis(tricks[rows], seats[:, None, :], axis=2),
            )

    rng = np.random.default_rng(recipe.seed)
    start = trick_net.new_table_network(rng, inputs[0, 0].size, recipe.width, recipe.depth)
    optimiser = recipe.rate, recipe.weight_decay, recipe.muon, recipe.seed
    schedule = Schedule(recipe.epochs, len(train) // size, *optimiser)
    loss = _ordinal_loss if recipe.ordinal else _squared_loss
    checksum = train.checksum + array_checksum(*reader.values())
    weights = reader | descend(loss, start, batches, schedule, checksum, "Deals")
    raw = Predictor(weights | {"spread": np.ones(2, np.float32)})
    meta = {"recipe": asdict(recipe), "n_train": len(train), "train_checksum": train.checksum}
    return Predictor(weights | {"spread": _fit_spread(raw, validation)}, meta)


@cache
def train_reader(n_suits: int, width: int, epochs: int) -> dict[str, Floats]:
    """Teach the suit reader the exact values of `n_suits` random suits. It sees no solved deal."""
    if not n_suits:
        return {}
    suits = random_deals(-(-n_suits // 4), _READER_SEED).owners.reshape(-1, 13)
    values = suit_values(suits)
    size = min(_READER_BATCH, len(suits))

    def batches(rng: np.random.Generator) -> Iterator[tuple[Floats, Int8Array]]:
        for rows in _shuffled(rng, len(suits), size):
            inputs = trick_net.holding_inputs(suits[rows])[:, VIEWS]
            yield inputs.reshape(4 * size, 4, -1), values[rows].reshape(4 * size, -1)

    start = trick_net.new_reader(np.random.default_rng(0), width, N_VALUES)
    schedule = Schedule(epochs, len(suits) // size, rate=0.01, weight_decay=0.02, muon=True, seed=0)
    return descend(_reader_loss, start, batches, schedule, array_checksum(values), "Single suits")


def _shuffled(rng: np.random.Generator, n: int, size: int) -> Array:
    return rng.permutation(n)[: n - n % size].reshape(-1, size)


def _reader_loss(weights: Weights, inputs: Array, values: Array) -> Array:
    return jnp.square(trick_net.read_suit(weights, inputs, jnp) - values).mean()


def _squared_loss(weights: Weights, inputs: Array, tricks: Array) -> Array:
    return jnp.square(trick_net.read_table(weights, inputs, jnp)[0] - tricks).mean()


def _ordinal_loss(weights: Weights, inputs: Array, tricks: Array) -> Array:
    """Minus the log of `chances` at the true tricks, in a form that can't underflow."""
    centre, log_scale = trick_net.read_table(weights, inputs, jnp)
    sharpness = jnp.exp(-log_scale)
    not_more = (tricks < 13) * jax.nn.log_sigmoid((tricks + 0.5 - centre) * sharpness)
    not_fewer = (tricks > 0) * jax.nn.log_sigmoid((centre - tricks + 0.5) * sharpness)
    between = ((tricks > 0) & (tricks < 13)) * jnp.log(-jnp.expm1(-sharpness))
    return -(not_more + not_fewer + between).mean()


def _fit_spread(predictor: Predictor, validation: Deals) -> Floats:
    centre, scale = predictor.curves(validation)
    tricks = validation.solved_tricks[..., None]

    def log_loss(spread: float, strains: slice) -> float:
        table = chances(centre[:, strains], spread * scale[:, strains])
        return float(-np.log(np.take_along_axis(table, tricks[:, strains], -1) + 1e-7).mean())

    kinds = (slice(0, 4), slice(4, 5))
    best = [minimize_scalar(log_loss, bounds=(0.2, 5), args=(strains,)).x for strains in kinds]
    return np.array(best, np.float32)

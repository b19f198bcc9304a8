"""Training the predictor: on single suits, then on endings that it labels itself, then on deals."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache, partial

import jax
import jax.numpy as jnp
import numpy as np
from scipy.optimize import minimize_scalar

from parlour.bridge.deals import Deals, Int8Array, random_deals
from parlour.bridge.predictor import trick_net
from parlour.bridge.predictor.lookahead import look_ahead, random_endings
from parlour.bridge.predictor.model import Predictor, chances
from parlour.bridge.predictor.recipe import Recipe
from parlour.bridge.predictor.single_suit import N_VALUES, suit_values
from parlour.bridge.predictor.trick_net import VIEWS
from parlour.study.arrays import Array, Floats, Weights
from parlour.study.descent import Schedule, descend, gradient_of
from parlour.study.files import array_checksum

_READER_BATCH = 256  # suits, each seen from four seats
_READER_SEED = 1_000_003  # a stream of deals apart from the shipped one
_ON_GPU = jax.default_backend() == "gpu"
_AT_ONCE = 1024 if _ON_GPU else 8  # endings labelled in one call, which Ctrl-C must wait for
_CALLS_AN_EPOCH = 512


def train_predictor(train: Deals, validation: Deals, recipe: Recipe) -> Predictor:
    """Fit a predictor on `train`, and calibrate its chances on `validation`."""
    tricks = train.solved_tricks.astype(np.float32)
    reader = train_reader(
        recipe.n_suits, recipe.reader_width, recipe.reader_epochs, bool(recipe.n_endings)
    )
    n_inputs = trick_net.table_inputs(reader, train.owners[:1], recipe.top_cards)[0, 0].size
    rng = np.random.default_rng(recipe.seed)
    start = trick_net.new_table_network(rng, n_inputs, recipe.width, recipe.depth)
    for n_cards in range(1, 14 if recipe.n_endings else 0):
        start = learn_endings(reader, start, n_cards, recipe)

    size = min(recipe.batch_size, len(train))
    batches = partial(_batches, reader, train.owners, tricks, size, recipe.top_cards)
    optimiser = recipe.rate, recipe.weight_decay, recipe.muon, recipe.seed
    schedule = Schedule(recipe.epochs, len(train) // size, *optimiser)
    loss = _ordinal_loss if recipe.ordinal else _squared_loss
    checksum = train.checksum + array_checksum(*reader.values())
    weights = descend(gradient_of(loss), start, batches, schedule, checksum, "Deals")

    fixed = reader | {"top_cards": np.array(recipe.top_cards), "n_views": np.array(recipe.n_views)}
    raw = fixed | {"spread": np.ones(2, np.float32)}
    meta = {"recipe": asdict(recipe), "n_train": len(train), "train_checksum": train.checksum}
    if recipe.n_endings:
        right = np.rint(Predictor(raw | start).predict(validation)) == validation.tricks
        meta["self_taught"] = {"suits": right[:, :4].mean(), "no-trump": right[:, 4].mean()}
    spread = _fit_spread(Predictor(raw | weights), validation)
    return Predictor(fixed | weights | {"spread": spread}, meta)


@cache
def train_reader(n_suits: int, width: int, epochs: int, in_endings: bool) -> dict[str, Floats]:
    """Teach the suit reader the exact values of `n_suits` random suits. It sees no solved deal."""
    if not n_suits:
        return {}
    if in_endings:
        keys = {n_cards: jax.random.key(n_cards) for n_cards in range(7, 14)}
        n = -(-n_suits // (4 * len(keys)))
        owners = np.concatenate([random_endings(key, n, n_cards) for n_cards, key in keys.items()])
    else:
        owners = random_deals(-(-n_suits // 4), _READER_SEED).owners
    suits = owners.reshape(-1, 13)
    values = suit_values(suits)
    size = min(_READER_BATCH, len(suits))

    def batches(rng: np.random.Generator) -> Iterator[tuple[Floats, Int8Array]]:
        for rows in _shuffled(rng, len(suits), size):
            inputs = trick_net.holding_inputs(suits[rows])[:, VIEWS]
            yield inputs.reshape(4 * size, 4, -1), values[rows].reshape(4 * size, -1)

    start = trick_net.new_reader(np.random.default_rng(0), width, N_VALUES)
    schedule = Schedule(epochs, len(suits) // size, rate=0.01, weight_decay=0.02, muon=True, seed=0)
    gradient, checksum = gradient_of(_reader_loss), array_checksum(values)
    return descend(gradient, start, batches, schedule, checksum, "Single suits")


def learn_endings(
    reader: Weights, teacher: Weights, n_cards: int, recipe: Recipe
) -> dict[str, Floats]:
    """From a table network that knows endings a card shorter, one that knows those of `n_cards`."""
    shares = np.arange(1, 14) ** 2 + 10  # long endings are harder
    n_calls = recipe.n_endings * shares[n_cards - 1] / shares.sum() / _AT_ONCE
    epochs = int(np.ceil(n_calls / _CALLS_AN_EPOCH))
    n_calls = int(np.ceil(n_calls / epochs))
    size = min(recipe.ending_batch_size, n_calls * _AT_ONCE)
    judge = jax.device_put({**reader, **teacher})

    def batches(rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        label = partial(_labelled_endings, judge, n_cards, recipe.top_cards, recipe.doubt)
        parts = [jax.device_get(label(seed)) for seed in rng.integers(2**31, size=n_calls)]
        owners, tricks = map(np.concatenate, zip(*parts, strict=True))
        for _ in range(recipe.ending_passes):
            yield from _batches(judge, owners, tricks, size, recipe.top_cards, rng)

    steps = recipe.ending_passes * (n_calls * _AT_ONCE // size)
    optimiser = recipe.ending_rate, recipe.weight_decay, recipe.muon, 14 * recipe.seed + n_cards
    checksum = array_checksum(*reader.values(), n_calls, size, recipe.doubt)
    schedule, title = Schedule(epochs, steps, *optimiser), f"Endings of {n_cards}"
    return descend(gradient_of(_ordinal_loss), teacher, batches, schedule, checksum, title)


@partial(jax.jit, static_argnames="top_cards")
def _labelled_endings(
    weights: Weights, n_cards: int, top_cards: int, doubt: float, seed: int
) -> tuple[Array, Array]:
    weights = {name: w.astype("float16" if _ON_GPU else "float32") for name, w in weights.items()}

    def judge(owners: Array) -> Array:
        inputs = trick_net.table_inputs(weights, owners, top_cards, jnp, weights["out"].dtype)
        centre, log_scale = trick_net.read_table(weights, inputs, jnp)
        beyond = centre[..., None] - np.arange(0.5, 13)
        return jax.nn.sigmoid(beyond / (doubt * jnp.exp(log_scale)[..., None])).sum(-1)

    owners = random_endings(jax.random.key(seed), _AT_ONCE, n_cards)
    return owners, look_ahead(judge, owners, n_cards)


def _batches(
    reader: Weights,
    owners: Int8Array,
    tricks: Floats,
    size: int,
    top_cards: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Array, Array]]:
    """One pass over the positions, each seen from a random seat."""
    reader = jax.device_put(reader)
    for rows in _shuffled(rng, len(owners), size):
        yield _seen_from(rng.integers(4, size=size), reader, owners[rows], tricks[rows], top_cards)


@partial(jax.jit, static_argnames="top_cards")
def _seen_from(
    seat: Array, reader: Weights, owners: Array, tricks: Array, top_cards: int
) -> tuple[Array, Array]:
    inputs = trick_net.table_inputs(reader, owners, top_cards, jnp)
    seats = jnp.asarray(VIEWS)[seat, None]
    return jnp.take_along_axis(inputs, seats[..., None], 2), jnp.take_along_axis(tricks, seats, 2)


def _shuffled(rng: np.random.Generator, n: int, size: int) -> Array:
    return rng.permutation(n)[: n - n % size].reshape(-1, size)


def _reader_loss(weights: Weights, inputs: Array, values: Array) -> Array:
    return jnp.square(trick_net.read_suit(weights, inputs, jnp) - values).mean()


def _squared_loss(weights: Weights, inputs: Array, tricks: Array) -> Array:
    return jnp.square(trick_net.read_table(weights, inputs, jnp)[0] - tricks).mean()


def _ordinal_loss(weights: Weights, inputs: Array, tricks: Array) -> Array:
    """Minus the log of `chances` at the true tricks, in a form that can't underflow.

    A label of 7.25 stands for 7 tricks three times in four, and otherwise 8.
    """
    centre, log_scale = trick_net.read_table(weights, inputs, jnp)
    sharpness = jnp.exp(-log_scale)

    def log_chance(whole: Array) -> Array:
        not_more = (whole < 13) * jax.nn.log_sigmoid((whole + 0.5 - centre) * sharpness)
        not_fewer = (whole > 0) * jax.nn.log_sigmoid((centre - whole + 0.5) * sharpness)
        between = ((whole > 0) & (whole < 13)) * jnp.log(-jnp.expm1(-sharpness))
        return not_more + not_fewer + between

    whole, part = jnp.divmod(tricks, 1)
    return -((1 - part) * log_chance(whole) + part * log_chance(whole + 1)).mean()


def _fit_spread(predictor: Predictor, validation: Deals) -> Floats:
    centre, scale = predictor.curves(validation)
    tricks = validation.solved_tricks[..., None]

    def log_loss(spread: float, strains: slice) -> float:
        table = chances(centre[:, strains], spread * scale[:, strains])
        return float(-np.log(np.take_along_axis(table, tricks[:, strains], -1) + 1e-7).mean())

    kinds = (slice(0, 4), slice(4, 5))
    best = [minimize_scalar(log_loss, bounds=(0.2, 5), args=(strains,)).x for strains in kinds]
    return np.array(best, np.float32)

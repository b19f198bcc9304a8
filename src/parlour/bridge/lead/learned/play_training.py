"""Fitting the network for the choice of card by likelihood, with JAX and Optax."""

from collections.abc import Iterator

import numpy as np
import optax

from parlour.bridge.lead.declarer_play import Turns, in_suit
from parlour.bridge.lead.holdings import Ints
from parlour.bridge.lead.learned.play_model import N_TRAITS, encode, option_scores
from parlour.study.arrays import Array, Weights
from parlour.study.descent import Schedule, descend, gradient_of
from parlour.study.files import array_checksum

EPOCHS, BATCH, WIDTH = 8, 2048, 256
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.05


def fit_choice(turns: Turns, leaders: Ints, seed: int) -> Weights:
    """Fit on each suit at each turn. `leaders` are the sets of cards that the leader was dealt."""
    by_suit = [turns.free_in(suit) for suit in range(4)]
    rows, suits = np.concatenate(by_suit), np.arange(4).repeat([len(each) for each in by_suit])
    held = turns.at(rows).holding(suits, in_suit(leaders[rows], suits))
    cases = np.flatnonzero(held)
    steps, rng = -(-len(cases) // BATCH), np.random.default_rng(seed)

    def batches(rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        for batch in np.resize(rng.permutation(cases), (steps, BATCH)):
            yield encode(turns.at(rows[batch]), suits[batch], held[batch])

    start: dict[str, Array] = {"traits": np.zeros((WIDTH, N_TRAITS), np.float32)}
    for depth, size in enumerate([next(batches(rng))[0][0].shape[1], WIDTH]):
        start[f"layer{depth}"] = rng.normal(0, size**-0.5, (size, WIDTH)).astype(np.float32)
        start[f"bias{depth}"] = np.zeros(WIDTH, np.float32)
    schedule = Schedule(EPOCHS, steps, LEARNING_RATE, WEIGHT_DECAY, muon=True, seed=seed)
    checksum = array_checksum(*turns, held)
    fitted = descend(gradient_of(_choice_loss), start, batches, schedule, checksum, "Play model")
    return {name: array.astype(np.float16) for name, array in fitted.items()}


def _choice_loss(weights: Weights, inputs: Array, taken: Array) -> Array:
    scores = option_scores(weights, *inputs)
    return optax.softmax_cross_entropy_with_integer_labels(scores, taken).mean()

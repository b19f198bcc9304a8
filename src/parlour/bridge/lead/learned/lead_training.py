"""Fitting the network by the likelihood of the leader's whole hand."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.lead.declarer_view import View, hands_of
from parlour.bridge.lead.holdings import Floats, Ints
from parlour.bridge.lead.learned.features import (
    SUIT_AUCTION_WIDTH,
    TABLE_AUCTION_WIDTH,
    Flags,
    encode,
    encode_other_seat,
    suit_order,
)
from parlour.bridge.lead.learned.lead_net import (
    N_BLOCKS,
    N_POINT_SCORES,
    NOT_LED,
    Array,
    Parameters,
    context,
    each_suit,
    forward,
    trait_table,
)
from parlour.bridge.lead.learned.likelihood import hand_losses

WIDTH = 160
BATCH = 256
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.3
DROPOUT = 0.25
AUCTION_DROPOUT = 0.2  # the share of boards shown without their auction, so that both cases work


class Examples(NamedTuple):
    """Boards as arrays, the led suit first: the features, the cards hidden and those held."""

    suits: Flags
    table: Flags
    hidden: Ints
    held: Ints
    ranks: Ints

    @classmethod
    def of(cls, boards: Sequence[Board]) -> Self:
        rows = []
        for board in boards:
            view = View.of(board)
            masks = np.array([view.hidden, hands_of(board.deal)[view.seat.left]])
            rows.append((*encode(view), *masks[:, suit_order(view)], view.lead.rank))
        return cls(*map(np.array, zip(*rows, strict=True)))

    @classmethod
    def from_other_seats(cls, boards: Sequence[Board]) -> Self:
        """Each board three more times, with no lead: to guess the hand on the left of each seat.

        A call means much the same whoever makes it, and the declaring side makes most of them.
        """
        rows = []
        for board in boards:
            view, hands = View.of(board), hands_of(board.deal)
            hands = hands[view.seat :] + hands[: view.seat]
            for turn in (1, 2, 3):
                held, other = np.array([hands[(turn + 1) % 4], hands[turn - 1]])
                rows.append((*encode_other_seat(view, hands, turn), held | other, held, NOT_LED))
        return cls(*map(np.array, zip(*rows, strict=True)))

    def followed_by(self, other: "Examples") -> "Examples":
        pairs: Iterable[Any] = zip(self, other, strict=True)
        return Examples._make(np.concatenate(pair) for pair in pairs)

    def take(self, rows: Ints) -> "Examples":
        return Examples._make(array[rows] for array in self)


def fit_network(
    train: Examples,
    other_seats: Examples,
    validation: Examples,
    epochs: int,
    seed: int | list[int],
    log: Callable[[str], object] = lambda line: None,
) -> Parameters:
    """Run AdamW on a cosine schedule, and keep the epoch that does best on `validation`.

    Half of every batch is drawn from `other_seats`.
    """
    rng = np.random.default_rng(seed)
    parameters = initial_parameters(train, rng)
    moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in parameters.items()}
    n_batches = -(-len(train.ranks) // BATCH)
    best, best_loss = parameters, np.inf
    for epoch in range(epochs):
        batches = np.array_split(rng.permutation(len(train.ranks)), n_batches)
        for step, rows in enumerate(batches, start=epoch * n_batches + 1):
            batch = train.take(rows)
            silent = rng.random(len(rows)) < AUCTION_DROPOUT
            batch.suits[silent, :, :SUIT_AUCTION_WIDTH] = 0
            batch.table[silent, :TABLE_AUCTION_WIDTH] = 0
            extra = other_seats.take(rng.integers(len(other_seats.ranks), size=len(rows)))
            batch = batch.followed_by(extra)
            progress = (step - 1) / (epochs * n_batches)
            rate = LEARNING_RATE * min(step / 100, 1) * float(1 + np.cos(np.pi * progress)) / 2
            kept = rng.random((N_BLOCKS + 1, len(batch.ranks), 1, WIDTH), np.float32) >= DROPOUT
            gains = list(kept.astype(np.float32) / (1 - DROPOUT))
            for name, gradient in gradients_of(parameters, batch, gains).items():
                _adamw(parameters[name], gradient, moments[name], rate, step)
        loss = mean_loss(parameters, validation)
        log(f"epoch {epoch + 1} of {epochs}: validation loss {loss:.4f} nats a hand")
        if loss < best_loss:
            best, best_loss = {name: array.copy() for name, array in parameters.items()}, loss
    return best


def initial_parameters(examples: Examples, rng: np.random.Generator) -> Parameters:
    """Random layers under outputs of zero, so that fitting starts from vacant places."""

    def random(n_inputs: int) -> Floats:
        return rng.normal(0, 0.7 / np.sqrt(n_inputs), (n_inputs, WIDTH))

    n_traits = int(trait_table().max()) + 1
    parameters = {
        "suit": random(examples.suits.shape[-1]),
        "table": random(examples.table.shape[-1]),
        "input_bias": np.zeros(WIDTH),
        "traits": np.zeros((WIDTH, n_traits)),
        "trait_bias": np.zeros(n_traits),
        "points": np.zeros((WIDTH, N_POINT_SCORES)),
    }
    for block in range(N_BLOCKS):
        parameters[f"own{block}"] = random(WIDTH)
        parameters[f"context{block}"] = random(2 * WIDTH)
        parameters[f"bias{block}"] = np.zeros(WIDTH)
    return {name: array.astype(np.float32) for name, array in parameters.items()}


def mean_loss(parameters: Parameters, examples: Examples) -> float:
    """The mean negative log-likelihood of the leaders' hands."""
    scores = forward(parameters, *_inputs(examples))
    losses, _, _ = hand_losses(scores.trait_scores, scores.point_scores, *examples[2:])
    return float(losses.mean())


def gradients_of(parameters: Parameters, batch: Examples, gains: Sequence[Array]) -> Parameters:
    """The gradient of the mean loss, by backpropagation through `network.forward`."""
    suits, table = _inputs(batch)
    trait_scores, point_scores, layers, updates = forward(parameters, suits, table, gains)
    losses, d_traits, d_points = hand_losses(trait_scores, point_scores, *batch[2:])
    gradients = {
        "traits": _outer(layers[-1], d_traits),
        "trait_bias": d_traits.sum(axis=(0, 1)),
        "points": layers[-1].mean(axis=1).T @ d_points,
    }
    d_layer = each_suit(d_traits, parameters["traits"].T)
    d_layer += (d_points @ parameters["points"].T / 4)[:, None]
    for block in reversed(range(N_BLOCKS)):
        d_update = d_layer * (updates[block] > 0) * gains[block + 1]
        d_shared = d_update.sum(axis=1)
        gradients[f"own{block}"] = _outer(layers[block], d_update)
        gradients[f"context{block}"] = context(layers[block]).T @ d_shared
        gradients[f"bias{block}"] = d_shared.sum(axis=0)
        d_led, d_mean = np.split(d_shared @ parameters[f"context{block}"].T, 2, axis=1)
        d_layer += each_suit(d_update, parameters[f"own{block}"].T) + (d_mean / 4)[:, None]
        d_layer[:, 0] += d_led
    d_layer *= (layers[0] > 0) * gains[0]
    d_shared = d_layer.sum(axis=1)
    gradients["suit"] = _outer(suits, d_layer)
    gradients["table"] = table.T @ d_shared
    gradients["input_bias"] = d_shared.sum(axis=0)
    return {name: array / len(losses) for name, array in gradients.items()}


def _inputs(examples: Examples) -> tuple[Array, Array]:
    return examples.suits.astype(np.float32), examples.table.astype(np.float32)


def _outer(inputs: Array, d_outputs: Array) -> Array:
    return inputs.reshape(-1, inputs.shape[-1]).T @ d_outputs.reshape(-1, d_outputs.shape[-1])


def _adamw(parameter: Array, gradient: Array, moments: Array, rate: float, step: int) -> None:
    mean, square = moments
    # The small constants keep the moments of unused weights from decaying into slow subnormals.
    mean += 0.1 * (gradient + 1e-20 - mean)
    square += 0.01 * (gradient * gradient + 1e-20 - square)
    parameter *= 1 - rate * WEIGHT_DECAY
    parameter -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)

"""The learned model's network: from declarer's view to a score for each trait of a holding.

A holding's log-weight is the sum of the scores of its traits: its length, its honours and, in the
led suit, where the lead stands in it. All four suits pass through the same layers.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.lead.holdings import BITS, LENGTH, WHOLE_SUIT, Floats

Array = NDArray[np.float32]
Parameters = dict[str, Array]

NOT_LED = 13  # in place of the lead's rank, for the other three suits
N_BLOCKS = 2
_ALL_UNITS = [np.ones(1, np.float32)] * (N_BLOCKS + 1)
N_PARTNER_LENGTHS = 14  # a suit's first scores are for the length that the other defender has
_POINT_KNOTS = np.arange(0, 25, 3)
N_POINT_SCORES = 2 * len(_POINT_KNOTS)


@cache
def trait_table() -> NDArray[np.int16]:
    """``[lead rank, holding]`` lists the places of that holding's traits among a suit's scores."""
    masks, lead = np.arange(WHOLE_SUIT + 1), np.arange(NOT_LED + 1)[:, None]
    best = (BITS[:, 8:] * np.arange(1, 6)).max(axis=1)  # 0 for no honour, 1 the ten, 5 the ace
    above = np.minimum(LENGTH[masks >> lead + 1], 4)
    below = np.minimum(LENGTH[masks & (1 << lead) - 1], 4)
    neighbours = (masks >> lead + 1 & 1) * 4 + (masks << 2 >> lead & 3)
    every_suit = [LENGTH, masks >> 8, 6 * np.minimum(LENGTH, 4) + best]
    every_suit.append(16 * np.clip(LENGTH - 2, 0, 2) + (masks >> 9))
    led_suit = [
        5 * above + below,
        6 * above + best,
        12 * np.minimum(LENGTH[masks >> 9], 2) + 3 * np.minimum(above, 3) + np.minimum(below, 2),
        8 * np.clip(LENGTH - 1, 0, 3) + neighbours,
        8 * (best > 0) + (masks >> 5 & 7),  # the nine, eight and seven
    ]
    table = np.empty((NOT_LED + 1, len(masks), len(every_suit) + len(led_suit)), dtype=np.int16)
    start = N_PARTNER_LENGTHS
    for column, trait in enumerate(every_suit + led_suit):
        table[:, :, column] = start + trait
        if column >= len(every_suit):
            table[NOT_LED, :, column] = start  # alike for every holding, and so of no effect
        start += int(trait.max()) + 1
    return table


@cache
def point_basis() -> Floats:
    """``[hidden points, leader's points]`` holds smooth bumps over each defender's points."""
    hidden, leader = np.mgrid[:41, :41]
    points = np.stack([leader, hidden - leader], axis=-1)[..., None]
    bumps: Floats = np.exp(-0.5 * ((points - _POINT_KNOTS) / 2.0) ** 2)
    return bumps.reshape(41, 41, N_POINT_SCORES)


class Pass(NamedTuple):
    """Scores for n boards, (n, 4, traits) and (n, bumps), and the layers that gave them."""

    trait_scores: Array
    point_scores: Array
    layers: list[Array]
    updates: list[Array]


def forward(
    parameters: Parameters, suits: Array, table: Array, gains: Sequence[Array] = _ALL_UNITS
) -> Pass:
    """Run the network on batches of `features.Features`. `gains` are dropout's, layer by layer."""
    shared = table @ parameters["table"] + parameters["input_bias"]
    layers: list[Array] = [
        np.maximum(each_suit(suits, parameters["suit"]) + shared[:, None], 0) * gains[0]
    ]
    updates: list[Array] = []
    for block in range(N_BLOCKS):
        shared = context(layers[-1]) @ parameters[f"context{block}"] + parameters[f"bias{block}"]
        own = each_suit(layers[-1], parameters[f"own{block}"])
        updates.append(np.maximum(own + shared[:, None], 0) * gains[block + 1])
        layers.append(layers[-1] + updates[-1])
    trait_scores = each_suit(layers[-1], parameters["traits"]) + parameters["trait_bias"]
    return Pass(trait_scores, layers[-1].mean(axis=1) @ parameters["points"], layers, updates)


def context(layer: Array) -> Array:
    """What each suit is told of the others: the led suit's state, and the mean of all four."""
    return np.concatenate([layer[:, 0], layer.mean(axis=1)], axis=1)


def each_suit(rows: Array, matrix: Array) -> Array:
    """``rows @ matrix``, as one matrix product in place of a slow stack of small ones."""
    return (rows.reshape(-1, rows.shape[-1]) @ matrix).reshape(len(rows), 4, -1)

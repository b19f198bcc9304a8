"""The learned model's network: from declarer's view to a score for each trait of a holding.

A holding's log-weight is the sum of the scores of its traits: its length, its honours and, in the
led suit, where the lead stands in it. All four suits pass through the same layers.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.lead.holdings import BITS, LENGTH, WHOLE_SUIT
from parlour.study.arrays import Array, Floats, Weights

NOT_LED = 13  # in place of the lead's rank, for the other three suits
N_BLOCKS = 2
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


def forward(
    weights: Weights, suits: Array, table: Array, gains: Array = (1,) * (N_BLOCKS + 1)
) -> tuple[Array, Array]:
    """The scores of each suit's traits and of the bumps over points, for a batch of features.

    It runs in NumPy or in JAX. `gains` are dropout's, layer by layer.
    """

    def each_suit(layer: Array, name: str) -> Array:
        return (layer.reshape(4 * len(table), -1) @ weights[name]).reshape(4, len(table), -1)

    layer = each_suit(suits.swapaxes(0, 1), "suit") + (
        table @ weights["table"] + weights["input_bias"]
    )
    layer = layer * (layer > 0) * gains[0]
    for block in range(N_BLOCKS):
        # Each suit is told the led suit's state, and the mean of all four.
        from_led, from_mean = weights[f"context{block}"].reshape(2, layer.shape[-1], -1)
        shared = layer[0] @ from_led + sum(layer) / 4 @ from_mean + weights[f"bias{block}"]
        update = each_suit(layer, f"own{block}") + shared
        layer = layer + update * (update > 0) * gains[block + 1]
    trait_scores = each_suit(layer, "traits") + weights["trait_bias"]
    return trait_scores.swapaxes(0, 1), sum(layer) / 4 @ weights["points"]

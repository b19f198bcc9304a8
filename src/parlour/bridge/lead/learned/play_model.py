"""A small network for a defender's choice of card, one suit at a time.

Given a holding, it shares the chances between that holding's cards and "a card of another suit".
The shipped weights depend on the layout of `encode`: after any change, raise `FORMAT` and refit.
"""

import numpy as np

from parlour.bridge.lead.declarer_play import Turns, in_suit
from parlour.bridge.lead.holdings import BITS, LENGTH, WHOLE_SUIT, Ints
from parlour.study.arrays import Array, Floats, Weights
from parlour.study.paths import DATA

SHIPPED_PLAY = DATA / "play_model.npz"
KIND, FORMAT = "play model", 1
N_TRAITS = 4 * 14
_ELSEWHERE = 13  # the option after the thirteen ranks
_BITS = BITS.astype(np.uint8)
_BELOW = BITS.cumsum(axis=1) - BITS
_FROM_TOP = 12 - np.argsort(-BITS[:, ::-1], axis=1, kind="stable")[:, :6]  # the six best ranks


def encode(turns: Turns, suit: Array, held: Ints) -> tuple[tuple[Array, Array, Array], Ints]:
    """For each turn: flags, the traits of the 14 options and which are legal; and the one taken."""
    hidden, declarer, dummy, own, others, leads, discards, table = in_suit(
        np.array(turns[9:]), suit
    )
    hands, live = np.array([held, hidden ^ held, declarer, dummy]), hidden | declarer | dummy
    to_beat = np.where(turns.best // 13 == suit, turns.best % 13, 12)
    ruffs = (suit == turns.strain) & (turns.best // 13 != suit) & (turns.led < 4)
    beats = np.where(ruffs, WHOLE_SUIT, WHOLE_SUIT >> to_beat + 1 << to_beat + 1)
    trumps = LENGTH[in_suit(np.array(turns[9:12]), turns.strain)]
    by_lead = LENGTH[in_suit(np.array(turns[9:12]), turns.led)]
    past = np.array([own, others, own & leads, others & leads, own & discards, others & discards])
    by_row = [
        _BITS[np.array([*hands, own, others, table])],
        hands[..., None] >> _FROM_TOP[live] & 1,
        LENGTH[hands, None] > np.arange(7),
        LENGTH[np.array([*past, leads, *hands & beats]), None] > np.arange(2),
        np.array([*trumps, *by_lead, turns.needed, turns.before // 8])[..., None] > np.arange(5),
        np.array([turns.before, turns.winner - turns.seat])[..., None] % 4 == np.arange(4),
        [np.equal(each, [turns.strain, turns.opening // 13]).T for each in (suit, turns.led)],
        [np.transpose([turns.seat == 1, turns.led == suit, turns.strain == 4, turns.before < 4])],
    ]
    flags = np.concatenate([each for rows in by_row for each in rows], axis=1, dtype=np.float32)
    # A card is scored by its rank, by its place from each end, and among those that would win.
    places = [np.arange(13), _BELOW[held], LENGTH[live, None] - _BELOW[live] - BITS[live]]
    places.append(BITS[beats] * (1 + _BELOW[held & beats]))
    traits = np.full((len(held), 14, 4), _ELSEWHERE)
    for column, place in enumerate(places):
        traits[:, :13, column] = 14 * column + place
    legal = np.column_stack([_BITS[held], (turns.led != suit) | (held == 0)]) > 0
    return (flags, traits, legal), np.where(turns.card // 13 == suit, turns.card % 13, _ELSEWHERE)


def option_scores(weights: Weights, flags: Array, traits: Array, legal: Array) -> Array:
    """The log-odds of each option, for a batch from `encode`. It runs in NumPy or in JAX."""
    layer = flags
    for depth in range(2):
        layer = layer @ weights[f"layer{depth}"] + weights[f"bias{depth}"]
        layer = layer * (layer > 0)
    scores = layer @ weights["traits"]
    return scores[np.arange(len(flags))[:, None, None], traits].sum(axis=2) - 1e4 * ~legal


def fitted_choice(weights: Weights, turns: Turns, suit: int, held: Ints) -> Floats:
    """The network as a `Choice`."""
    inputs, taken = encode(turns, suit, held)
    scores = option_scores(weights, *inputs).astype(np.float64)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds[np.arange(len(held)), taken] / odds.sum(axis=1)
    return chances

"""A distribution over the leader's whole hand, summed exactly without listing the hands.

A hand's weight is the product of one weight for its holding in each suit and one for its
*tally*, and is zero unless it has the right number of cards. The tally is the hand's points, to
which a limit on its shape adds a higher digit. The paper's model, auction constraints and the
learned model all take this form.

A holding's *key* is ``length * stride + tally``. Keys add over suits, so a sum over all the
hands is a few convolutions of short arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from parlour.bridge.lead.holdings import BITS, LENGTH, POINTS, Hand, Ints, hand_points, subsets
from parlour.study.arrays import Floats

_LONG_WINDOW = 1000  # a window this long comes from limits on shape, and is nearly all zeros


@dataclass(frozen=True, eq=False)
class HandDistribution:
    """How the `hidden` cards may be shared between one hand and the rest.

    Attributes
    ----------
    holdings, weights, tallies
        For each suit, the holdings that the hand may have, and the weight and tally of each.
    tally_weights
        The weight of each total of the four tallies.
    size
        The number of cards in the hand.
    """

    hidden: Hand
    holdings: tuple[Ints, ...]
    weights: tuple[Floats, ...]
    tallies: tuple[Ints, ...]
    tally_weights: Floats
    size: int = 13

    @classmethod
    def uniform(cls, hidden: Hand, size: int) -> Self:
        """Every hand as likely as the next."""
        holdings = tuple(subsets(mask) for mask in hidden)
        weights = tuple(np.ones(len(masks)) for masks in holdings)
        points = tuple(POINTS[masks] for masks in holdings)
        return cls(hidden, holdings, weights, points, np.ones(hand_points(hidden) + 1), size)

    def tallied(self, values: Sequence[Ints], factors: Floats) -> Self:
        """Multiply each hand's weight by `factors` at the sum of its four holdings' `values`."""
        digit = len(self.tally_weights)
        tallies = tuple(old + digit * new for old, new in zip(self.tallies, values, strict=True))
        return replace(self, tallies=tallies, tally_weights=np.kron(factors, self.tally_weights))

    def reweighted(self, suit: int, factors: Floats) -> Self:
        """Multiply the weights of one suit's holdings, as Bayes' rule does."""
        weights = list(self.weights)
        weights[suit] = weights[suit] * factors
        return replace(self, weights=tuple(weights))

    @property
    def weight(self) -> float:
        """The weight of all the hands together."""
        return float(self._completions[0][0])

    @property
    def possible(self) -> bool:
        """Whether any hand has weight. If none has, there are no chances to ask for."""
        return self.weight > 0

    def holding_chances(self, suit: int) -> Floats:
        """The chance of each of ``holdings[suit]``."""
        return self._chances[suit]

    def card_chances(self) -> Floats:
        """The chance that the hand holds each card, by suit and rank: shape (4, 13)."""
        held = [self._chances[suit] @ BITS[self.holdings[suit]] for suit in range(4)]
        return np.minimum(held, 1.0)

    def length_chances(self) -> Floats:
        """The chance of each length from 0 to 13 in each suit: shape (4, 14)."""
        lengths = [LENGTH[holdings] for holdings in self.holdings]
        return np.array([np.bincount(lengths[suit], self._chances[suit], 14) for suit in range(4)])

    def sample(self, n: int, rng: np.random.Generator) -> Ints:
        """Draw `n` independent hands, as masks of shape (n, 4)."""
        hands = np.empty((n, 4), dtype=np.int64)
        keys_so_far = np.zeros(n, dtype=np.int64)
        for suit, keys in enumerate(self._keys):
            live = np.flatnonzero(self.weights[suit])
            keys, weights = keys[live], self.weights[suit][live]
            completions = np.pad(self._completions[suit + 1], (0, keys.max()))
            choices, order = np.empty(n, dtype=np.int64), np.argsort(keys_so_far, kind="stable")
            met, starts = np.unique(keys_so_far[order], return_index=True)
            for key, rows in zip(met, np.split(order, starts[1:]), strict=False):
                odds = (weights * completions[key:][keys]).cumsum()
                choices[rows] = (odds / odds[-1]).searchsorted(rng.random(len(rows)), "right")
            hands[:, suit] = self.holdings[suit][live[choices]]
            keys_so_far += keys[choices]
        return hands

    @cached_property
    def _keys(self) -> list[Ints]:
        pairs = zip(self.holdings, self.tallies, strict=True)
        return [LENGTH[holdings] * len(self.tally_weights) + tallies for holdings, tallies in pairs]

    @cached_property
    def _by_key(self) -> list[Floats]:
        """Each suit's weights, summed by key."""
        pairs = zip(self._keys, self.weights, strict=True)
        return [np.asarray(np.bincount(keys, weights), np.float64) for keys, weights in pairs]

    @cached_property
    def _completions(self) -> list[Floats]:
        """``[s][key]``: the weight of all ways for suits s and up to complete a hand of `key`."""
        too_short = np.zeros(self.size * len(self.tally_weights))
        completions = [np.concatenate([too_short, self.tally_weights])]
        for by_key in reversed(self._by_key):
            completions.append(_slide(completions[-1], by_key, len(completions[-1])))
        return completions[::-1]

    @cached_property
    def _chances(self) -> list[Floats]:
        chances = []
        beginnings: Floats = np.ones(1)  # by key, the weight of all holdings in earlier suits
        for suit, by_key in enumerate(self._by_key):
            rest = _slide(self._completions[suit + 1], beginnings, len(by_key))
            odds = self.weights[suit] * rest[self._keys[suit]]
            chances.append(odds / odds.sum())
            beginnings = np.convolve(beginnings, by_key)
        return chances


def _slide(values: Floats, window: Floats, size: int) -> Floats:
    """``result[i] = sum(values[i + j] * window[j])`` for i below `size`; zero past the end."""
    padded = np.zeros(size + len(window) - 1)
    padded[: len(values)] = values[: len(padded)]
    if len(window) < _LONG_WINDOW:
        return np.correlate(padded, window)
    terms = (window[j] * padded[j : j + size] for j in np.flatnonzero(window))
    return sum(terms, np.zeros(size))

"""A distribution over the leader's whole hand, summed exactly without listing the hands.

A hand's weight is the product of one weight for its holding in each suit and one for its total
of points, and is zero unless it has half of the hidden cards. The paper's model, auction
constraints and the learned model all take this form.

A holding's *key* is ``length * stride + points``. Keys add over suits, so a sum over all the
10,400,600 hands is a few convolutions of short arrays.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from parlour.bridge.lead.holdings import (
    BITS,
    LENGTH,
    POINTS,
    Hand,
    Ints,
    hand_points,
    hand_size,
    subsets,
)
from parlour.study.arrays import Floats


@dataclass(frozen=True, eq=False)
class HandDistribution:
    """How the `hidden` cards may be shared between the leader and the leader's partner.

    Attributes
    ----------
    holdings, weights
        For each suit, the holdings that the leader may have and the weight of each.
    point_weights
        The weight of each total of points, from none to all those hidden.
    """

    hidden: Hand
    holdings: tuple[Ints, ...]
    weights: tuple[Floats, ...]
    point_weights: Floats

    @classmethod
    def uniform(cls, hidden: Hand) -> Self:
        """Every hand as likely as the next."""
        holdings = tuple(subsets(mask) for mask in hidden)
        weights = tuple(np.ones(len(masks)) for masks in holdings)
        return cls(hidden, holdings, weights, np.ones(hand_points(hidden) + 1))

    def reweighted(self, suit: int, factors: Floats) -> Self:
        """Multiply the weights of one suit's holdings, as Bayes' rule does."""
        weights = list(self.weights)
        weights[suit] = weights[suit] * factors
        return replace(self, weights=tuple(weights))

    @property
    def possible(self) -> bool:
        """Whether any hand has weight. If none has, there are no chances to ask for."""
        return bool(self._completions[0][0] > 0)

    def holding_chances(self, suit: int) -> Floats:
        """The chance of each of ``holdings[suit]``."""
        return self._chances[suit]

    def card_chances(self) -> Floats:
        """The chance that the leader holds each card, by suit and rank: shape (4, 13)."""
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
            completions = np.pad(self._completions[suit + 1], (0, keys.max()))
            choices = np.empty(n, dtype=np.int64)
            for key in np.unique(keys_so_far):
                rows = np.flatnonzero(keys_so_far == key)
                odds = self.weights[suit] * completions[key + keys]
                choices[rows] = rng.choice(len(keys), len(rows), p=odds / odds.sum())
            hands[:, suit] = self.holdings[suit][choices]
            keys_so_far += keys[choices]
        return hands

    @cached_property
    def _keys(self) -> list[Ints]:
        stride = len(self.point_weights)
        return [LENGTH[holdings] * stride + POINTS[holdings] for holdings in self.holdings]

    @cached_property
    def _by_key(self) -> list[Floats]:
        """Each suit's weights, summed by key."""
        pairs = zip(self._keys, self.weights, strict=True)
        return [np.asarray(np.bincount(keys, weights), np.float64) for keys, weights in pairs]

    @cached_property
    def _completions(self) -> list[Floats]:
        """``[s][key]``: the weight of all ways for suits s and up to complete a hand of `key`."""
        too_short = np.zeros(hand_size(self.hidden) // 2 * len(self.point_weights))
        completions = [np.concatenate([too_short, self.point_weights])]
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
    return np.correlate(padded, window)

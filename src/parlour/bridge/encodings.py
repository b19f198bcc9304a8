"""Deals and tricks as numbers for a network, after Dharmalingam's sections 5.1 to 6.3.

Each encoding takes `Deals` or an (n, 52) array of owners and returns one row a deal.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from parlour.bridge.deals import Deals, DealsLike, as_deals, holding_masks
from parlour.bridge.points import POINT_COUNTS, called

Inputs = NDArray[np.float32]
Part = str | Callable[[Deals], ArrayLike]

_SEAT_VALUES = np.array([1.0, -0.8, 0.8, -1.0], dtype=np.float32)  # N, E, S, W
_CARD_VALUES = np.column_stack(
    [np.tile(np.linspace(0.1, 0.9, 13), 4), np.repeat([0.3, 0.5, 0.7, 0.9], 13)]
).astype(np.float32)
_NO_TRICKS = 0.1
TRICK_STEP = 0.8 / 13  # one trick on the paper's output scale


def owner(deals: DealsLike) -> Inputs:
    """52 inputs, 2♠ to A♣: 1.0 for North's cards, 0.8 South's, -0.8 East's, -1.0 West's."""
    return _SEAT_VALUES.take(as_deals(deals).owners)


def rank_suit(deals: DealsLike) -> Inputs:
    """104 inputs: (rank, suit) for each card of North, East, South and West, 2♠ to A♣.

    Ranks run from 0.1 to 0.9; the suits ♠ ♥ ♦ ♣ are 0.3, 0.5, 0.7 and 0.9.
    """
    cards_by_hand = np.argsort(as_deals(deals).owners, axis=1, kind="stable")
    return _CARD_VALUES.take(cards_by_hand, axis=0).reshape(-1, 104)


def one_hot(deals: DealsLike) -> Inputs:
    """208 inputs: for each card, 2♠ to A♣, 1 for its holder among N, E, S, W and 0 for the rest."""
    return np.eye(4, dtype=np.float32).take(as_deals(deals).owners, axis=0).reshape(-1, 208)


def lengths(deals: DealsLike) -> Inputs:
    """16 inputs: the lengths of ♠ ♥ ♦ ♣ in North's hand, then East's, South's and West's."""
    masks = holding_masks(as_deals(deals).owners)
    return np.bitwise_count(masks).reshape(-1, 16).astype(np.float32)


ENCODINGS: Mapping[str, Callable[[DealsLike], Inputs]] = {
    encoding.__name__: encoding for encoding in (owner, rank_suit, one_hot, lengths)
}


def encode(deals: DealsLike, *parts: Part) -> Inputs:
    """Set encodings and point counts side by side.

    Parameters
    ----------
    deals : Deals, Deal or array of shape (n, 52)
    *parts : str, PointCount or function
        The name of an encoding or of a built-in count; a count, which gives the points of North,
        East, South and West; or a function from `Deals` to an array with a row a deal.
    """
    if not parts:
        raise ValueError("name at least one encoding or point count")
    deals = as_deals(deals)
    return np.hstack([_columns(deals, part) for part in parts])


def _columns(deals: Deals, part: Part) -> Inputs:
    known: dict[str, Part] = {**ENCODINGS, **POINT_COUNTS}
    function = known.get(part) if isinstance(part, str) else part
    if not callable(function):
        raise ValueError(
            f"unknown encoding {part!r}: give a function, a PointCount or one of {', '.join(known)}"
        )
    values = called(function, np.float32, deals)
    if values.shape[:1] != (len(deals),):
        raise ValueError(
            f"encoding {getattr(part, '__name__', part)!r} must give a row for each of the "
            f"{len(deals)} deals, not the shape {values.shape}"
        )
    return values.reshape(len(deals), math.prod(values.shape[1:]))


class DealEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`encode` as a step of a scikit-learn pipeline, whose X is an (n, 52) array of owners.

    Parameters
    ----------
    parts : str, PointCount, function or a sequence of them, default "owner"
    """

    def __init__(self, parts: Part | Sequence[Part] = "owner") -> None:
        self.parts = parts

    def fit(self, X: DealsLike, y: object = None) -> Self:
        """Check the parts and the deals. There is nothing to learn."""
        self.transform(as_deals(X)[:1])
        return self

    def transform(self, X: DealsLike) -> Inputs:
        """Return the inputs of each deal."""
        if isinstance(self.parts, str) or callable(self.parts):
            return encode(X, self.parts)
        return encode(X, *self.parts)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


def scale_tricks(tricks: ArrayLike) -> NDArray[np.float64]:
    """Map 0..13 tricks onto the paper's output range, 0.1..0.9."""
    return _NO_TRICKS + TRICK_STEP * np.asarray(tricks, dtype=np.float64)


def unscale_tricks(outputs: ArrayLike) -> NDArray[np.float64]:
    """Map network outputs back to tricks, without rounding or clipping."""
    return (np.asarray(outputs, dtype=np.float64) - _NO_TRICKS) / TRICK_STEP

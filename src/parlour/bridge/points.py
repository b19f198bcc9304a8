"""Point counts as data: each system is a table of weights fed to one function."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour.bridge.deals import Deals, DealsLike, as_deals, holding_masks

# A `PointCount`, or any function like it: from deals and their strain to each hand's points.
Count = Callable[[Deals, int], NDArray[np.float64]]
AnyCount = TypeVar("AnyCount", bound=Count)

_RANKS_FROM_ACE = "AKQJT98765432"
# Row h says which cards, ace first, are in the holding whose bit mask is h.
_HELD = (np.arange(1 << 13)[:, None] >> np.arange(12, -1, -1) & 1).astype(bool)
_LENGTH = _HELD.sum(axis=1)


@dataclass(frozen=True)
class PointCount:
    """A way to value a bridge hand. Call it on deals to get each hand's points.

    Parameters
    ----------
    name : str
    honours : sequence of float
        The value of each rank from the ace down; ranks left out are worth nothing.
    lengths : sequence of float, optional
        The value of a void, a singleton, a doubleton and so on. Longer suits repeat the last.
    pattern : sequence of float, optional
        Points for each card of the longest suit, of the second longest and so on.
    guarded : bool, default False
        Whether a king counts only in a suit of two or more cards, a queen in three, and so on.
    trump_honours : sequence of float, optional
        Replaces `honours` in the trump suit.
    per_trump : float, optional
        Points for each trump. Replaces `lengths` in the trump suit.

    Examples
    --------
    >>> controls = PointCount("Controls", honours=(2, 1))
    >>> controls(np.repeat([0, 1, 2, 3], 13)[None]).tolist()
    [[3.0, 3.0, 3.0, 3.0]]
    """

    name: str
    honours: tuple[float, ...]
    _: KW_ONLY
    lengths: tuple[float, ...] = ()
    pattern: tuple[float, ...] = ()
    guarded: bool = False
    trump_honours: tuple[float, ...] = ()
    per_trump: float | None = None

    def __post_init__(self) -> None:
        for field, most in ("honours", 13), ("lengths", 14), ("pattern", 4), ("trump_honours", 13):
            object.__setattr__(self, field, self._weights(field, getattr(self, field), most))
        if self.per_trump is not None:
            self._weights("per_trump", [self.per_trump], 1)

    def __call__(self, deals: DealsLike, trumps: int | None = None) -> NDArray[np.float64]:
        """Count every hand.

        Parameters
        ----------
        deals : Deals, Deal or array of shape (n, 52)
        trumps : int, optional
            The strain: 0 to 3 for ♠ ♥ ♦ ♣, and 4 or None for no-trump. It matters only to a
            count with `trump_honours` or `per_trump`.

        Returns
        -------
        array of shape (n, 4)
            The points of North, East, South and West.
        """
        if trumps is not None and trumps not in range(5):
            raise ValueError(f"trumps must be 0 to 3 for a suit, or 4 or None, not {trumps!r}")
        masks = holding_masks(as_deals(deals).owners)
        tables = [_holding_values(self, suit == trumps) for suit in range(4)]
        points = np.asarray(sum(tables[suit].take(masks[..., suit]) for suit in range(4)))
        if self.pattern:
            points += -np.sort(-np.bitwise_count(masks).astype(np.int8)) @ _padded(self.pattern, 4)
        return points

    def weights(self) -> dict[str, float]:
        """Return every weight that isn't zero, under a label fit for a table."""
        lengths = [f"length {n}" for n in range(len(self.lengths) - 1)]
        labelled = [
            *zip(_RANKS_FROM_ACE, self.honours, strict=False),
            *zip([f"trump {rank}" for rank in _RANKS_FROM_ACE], self.trump_honours, strict=False),
            ("each trump", self.per_trump or 0.0),
            *zip([*lengths, f"length {len(lengths)}+"], self.lengths, strict=False),
            *zip(["longest", "2nd longest", "3rd longest", "shortest"], self.pattern, strict=False),
        ]
        return {label: value for label, value in labelled if value}

    def _weights(self, field: str, values: ArrayLike, most: int) -> tuple[float, ...]:
        weights = np.asarray(values)
        numbers = weights.ndim == 1 and weights.dtype.kind in "iuf"
        if not (numbers and len(weights) <= most and np.isfinite(weights).all()):
            raise ValueError(
                f"point count {self.name!r}: {field} must be at most {most} finite numbers, "
                f"not {values!r}"
            )
        return tuple(weights.astype(float).tolist())


@lru_cache(maxsize=64)
def _holding_values(count: PointCount, is_trumps: bool) -> NDArray[np.float64]:
    """The value of each of the 8,192 holdings in one suit."""
    honours = count.trump_honours if is_trumps and count.trump_honours else count.honours
    counted = _HELD & (np.arange(13) < _LENGTH[:, None]) if count.guarded else _HELD
    values: NDArray[np.float64] = counted @ _padded(honours, 13)
    if is_trumps and count.per_trump is not None:
        values += count.per_trump * _LENGTH
    elif count.lengths:
        values += np.take(count.lengths, _LENGTH, mode="clip")
    return values


def named_counts(counts: Iterable[AnyCount]) -> dict[str, AnyCount]:
    """Counts by their names, which must differ. A function goes by its own name."""
    named: dict[str, AnyCount] = {}
    for count in counts:
        if not callable(count):
            raise ValueError(f"a count must be a PointCount or a function, not {count!r}")
        if (name := _name(count)) in named:
            raise ValueError(f"two counts share the name {name!r}")
        named[name] = count
    return named


def counted(count: Count, deals: Deals, trumps: int) -> NDArray[np.float64]:
    """Each hand's points by anyone's count, which is shown the cards and never the results."""
    points = called(count, np.float64, Deals(deals.owners), trumps=trumps)
    if (misshapen := points.shape != (len(deals), 4)) or not np.isfinite(points).all():
        found = f"the shape {points.shape}" if misshapen else "NaN or infinity"
        raise ValueError(f"count {_name(count)!r} must give (n, 4) numbers, not {found}")
    return points


def called(function: Callable[..., Any], kind: type, deals: Deals, **more: int) -> NDArray[Any]:
    """What anyone's count or encoding gives, or an error that says how it was called."""
    try:
        return np.asarray(function(deals, *more.values()), dtype=kind)
    except (TypeError, ValueError) as error:
        given = ", ".join([repr(deals), *more])
        raise ValueError(f"{_name(function)!r} gave no numbers for ({given}): {error}") from error


def _name(count: object) -> str:
    return str(getattr(count, "name", getattr(count, "__name__", type(count).__name__)))


def _padded(weights: tuple[float, ...], size: int) -> NDArray[np.float64]:
    return np.array(weights + (0.0,) * (size - len(weights)))


WORK = PointCount("Work", (4, 3, 2, 1))
BAMBERGER = PointCount("Bamberger", (7, 5, 3, 1))
# With suit lengths a ≥ b ≥ c ≥ d, Zar adds (a + b) + (a − d).
ZAR = PointCount("Zar", (6, 4, 2, 1), pattern=(2, 1, 0, -1))

_BUILT_IN = (
    WORK,
    BAMBERGER,
    PointCount("Four Aces", (3, 2, 1, 0.5)),
    # These two are as given in table VIII of Mossakowski and Mańdziuk (2009).
    PointCount("Collet", (4, 3, 2, 0.5, 0.5)),
    PointCount("Polish", (7, 4, 3)),
    PointCount("Reith", (6, 4, 3, 2, 1)),
    PointCount("Robertson", (7, 5, 3, 2, 1)),
    PointCount("Work with shortness", (4, 3, 2, 1), lengths=(3, 2, 1, 0)),
    ZAR,
    # Each of a suit's first three cards loses unless it is the ace, king or queen.
    PointCount("Losing tricks", (-1, -1, -1), lengths=(0, 1, 2, 3), guarded=True),
)
POINT_COUNTS: Mapping[str, PointCount] = MappingProxyType({each.name: each for each in _BUILT_IN})

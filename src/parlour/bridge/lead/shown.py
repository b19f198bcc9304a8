"""What the auction showed about a defender's hand, as hard limits."""

from dataclasses import dataclass, fields, replace
from numbers import Integral

import numpy as np

from parlour.bridge.lead.distribution import HandDistribution
from parlour.bridge.lead.holdings import LENGTH, Ints
from parlour.study.arrays import Floats

Limits = int | tuple[int, int] | None


@dataclass(frozen=True, kw_only=True)
class Shown:
    """Limits on one defender's suit lengths and high card points (4-3-2-1).

    Each is an exact number or an inclusive range.

    Examples
    --------
    >>> print(Shown(hearts=6, points=(5, 10)))  # a weak two
    6 hearts, 5-10 points
    """

    spades: Limits = None
    hearts: Limits = None
    diamonds: Limits = None
    clubs: Limits = None
    points: Limits = None

    def __post_init__(self) -> None:
        self.ranges()

    def ranges(self) -> dict[str, tuple[int, int]]:
        """The lowest and highest value of each thing that is limited."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: _range(name, limits) for name, limits in given.items() if limits is not None}

    def __str__(self) -> str:
        parts = [
            f"{low} {name}" if low == high else f"{low}-{high} {name}"
            for name, (low, high) in self.ranges().items()
        ]
        return ", ".join(parts) or "nothing"


def _range(name: str, limits: object) -> tuple[int, int]:
    top = 40 if name == "points" else 13
    pair = tuple(limits) if isinstance(limits, tuple | list) else (limits, limits)
    if len(pair) == 2 and all(isinstance(limit, Integral) for limit in pair):
        low, high = map(int, pair)
        if 0 <= low <= high <= top:
            return low, high
    raise ValueError(
        f"{name} must be a whole number or a range (low, high) within 0 to {top}, not {limits!r}"
    )


_SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")


def constrain(
    hands: HandDistribution, leader: Shown | None, partner: Shown | None
) -> HandDistribution:
    """Rule out the hands that contradict what the leader or the leader's partner has shown."""
    for role, shown in (("leader", leader), ("partner", partner)):
        if shown is None:
            continue
        if not isinstance(shown, Shown):
            raise TypeError(f"{role} must be a Shown, such as Shown(hearts=6), not {shown!r}")
        for name, limits in shown.ranges().items():
            if name == "points":
                points = np.arange(len(hands.point_weights))
                allowed = _within(points if role == "leader" else points[::-1], limits)
                hands = replace(hands, point_weights=hands.point_weights * allowed)
            else:
                suit = _SUIT_NAMES.index(name)
                held = hands.holdings[suit] ^ (0 if role == "leader" else hands.hidden[suit])
                hands = hands.reweighted(suit, _within(LENGTH[held], limits))
    return hands


def _within(values: Ints, limits: tuple[int, int]) -> Floats:
    return ((limits[0] <= values) & (values <= limits[1])).astype(np.float64)

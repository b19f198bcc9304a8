"""Whether any deal fits several seats' limits at once, and if none does, which are to blame."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from parlour.bridge.cards import Seat
from parlour.bridge.lead.holdings import BITS, LENGTH, Hand, hand_points
from parlour.bridge.lead.shown import SUIT_NAMES, Shown

Limit = tuple[Seat, str, Any]
_INFEASIBLE = 2  # a status of scipy's milp


def refuse_conflicts(left: Hand, seats: Sequence[Seat], shown: Mapping[Seat, Shown]) -> None:
    """Raise a `ValueError` if the cards `left` can't be dealt to `seats` within their limits.

    It names a set of limits that conflict, and from which none can be spared.
    """
    limits: list[Limit] = [
        (seat, name, value)
        for seat, each in shown.items()
        for name, value in (each.ranges() | {"balanced": each.balanced}).items()
        if value is not None
    ]
    if _can_hold(left, seats, limits):
        return
    for limit in list(limits):
        if not _can_hold(left, seats, fewer := [other for other in limits if other != limit]):
            limits = fewer
    blamed = {seat: {name: value for s, name, value in limits if s == seat} for seat in seats}
    parts = [f"{seat.full_name} with {Shown(**own)}" for seat, own in blamed.items() if own]
    lengths = ", ".join(f"{LENGTH[m]} {name}" for m, name in zip(left, SUIT_NAMES, strict=True))
    raise ValueError(
        f"no deal has {' and '.join(parts)}: each hand has 13 cards, and those that aren't known "
        f"share {lengths} and {hand_points(left)} points"
    )


def _can_hold(left: Hand, seats: Sequence[Seat], limits: Sequence[Limit]) -> bool:
    """Solve an integer program over what each seat has in each suit."""
    from scipy.optimize import milp

    # The unknowns: the spot cards, jack, queen, king and ace; then flags for at most 2 and 1 cards.
    unknowns = np.eye(len(seats) * 28).reshape(len(seats), 4, 7, -1)
    cards, short, shorter = unknowns[:, :, :5], unknowns[:, :, 5], unknowns[:, :, 6]
    lengths, points = cards.sum(axis=2), (np.arange(5) @ cards).sum(axis=1)
    stock = np.array([[LENGTH[mask & 511], *BITS[mask, 9:]] for mask in left]).ravel()
    rows: list[Any] = [
        (cards.sum(axis=0).reshape(20, -1), stock, stock),
        (lengths.sum(axis=1), 13, 13),
        (np.vstack([*lengths + 11 * short, *lengths + 12 * shorter]), 0, 13),
    ]
    for seat, name, value in limits:
        own = seats.index(seat)
        if name == "points":
            rows.append((points[own], *value))
        elif name in SUIT_NAMES:
            rows.append((lengths[own, SUIT_NAMES.index(name)], *value))
        elif value:
            rows += [(lengths[own] + short[own], 3, 13), (short[own].sum(axis=0), 0, 1)]
        else:
            rows.append(((short[own] + shorter[own]).sum(axis=0), 2, 8))
    answer = milp(np.zeros(unknowns.shape[-1]), integrality=1, constraints=rows)
    return bool(answer.status != _INFEASIBLE)

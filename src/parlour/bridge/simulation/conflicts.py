"""Whether any deal fits several seats' limits at once, and if none does, which are to blame."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from parlour.bridge.cards import Seat
from parlour.bridge.deal import card_indices
from parlour.bridge.lead.holdings import BITS, LENGTH, Hand, hand_points
from parlour.bridge.lead.shown import SUIT_NAMES, Shown

Limit = tuple[Seat, Shown]
_INFEASIBLE = 2  # a status of scipy's milp
_SLACK = 40  # no limited sum can be larger


def refuse_conflicts(left: Hand, seats: Sequence[Seat], shown: Mapping[Seat, Shown]) -> None:
    """Raise a `ValueError` if the cards `left` can't be dealt to `seats` within their limits.

    It names a set of limits that conflict, and from which none can be spared.
    """
    limits: list[Limit] = [(seat, part) for seat, each in shown.items() for part in _parts(each)]
    if _can_hold(left, seats, limits):
        return
    for limit in list(limits):
        if not _can_hold(left, seats, fewer := [other for other in limits if other is not limit]):
            limits = fewer
    blamed = {seat: ", ".join(str(part) for s, part in limits if s == seat) for seat in seats}
    parts = [f"{seat.full_name} with {own}" for seat, own in blamed.items() if own]
    lengths = ", ".join(f"{LENGTH[m]} {name}" for m, name in zip(left, SUIT_NAMES, strict=True))
    raise ValueError(
        f"no deal has {' and '.join(parts)}: each hand has 13 cards, and those that aren't known "
        f"share {lengths} and {hand_points(left)} points"
    )


def _parts(shown: Shown) -> list[Shown]:
    given = [{name: value} for name, value in vars(shown).items() if value not in (None, "", ())]
    return [shown] if shown.others else [Shown(**limit) for limit in given]


def _can_hold(left: Hand, seats: Sequence[Seat], limits: Sequence[Limit]) -> bool:
    """Solve an integer program over what each seat has in each suit."""
    from scipy.optimize import milp

    # The unknowns: in each suit its 13 cards, and flags for at most 2 and 1 of them; then a flag
    # for each option of a limit, which must be kept to if the flag is set.
    size = len(seats) * 4 * 15
    unknowns = np.eye(size + sum(len(shown.options) for _, shown in limits))
    hands, flags = unknowns[:size].reshape(len(seats), 4, 15, -1), iter(unknowns[size:])
    cards, stock = hands[:, :, :13], BITS[list(left)].ravel()
    lengths = cards.sum(axis=2)
    rows: list[Any] = [
        (cards.sum(axis=0).reshape(52, -1), stock, stock),
        (lengths.sum(axis=1), 13, 13),
        (np.vstack([*lengths + 11 * hands[:, :, 13], *lengths + 12 * hands[:, :, 14]]), 0, 13),
    ]
    for seat, shown in limits:
        chosen = [next(flags) for _ in shown.options]
        rows.append((sum(chosen), 1, 1))
        for option, flag in zip(shown.options, chosen, strict=True):
            for total, low, high in _sums(option, hands[seats.index(seat)]):
                rows += [(total - low * flag, 0), (total + _SLACK * flag, 0, high + _SLACK)]
    # Fractions of the cards below the jack can always be made whole, and spare the search.
    whole = ~cards[:, :, :9].any(axis=(0, 1, 2))
    answer = milp(np.zeros(len(unknowns)), integrality=whole, bounds=(0, 1), constraints=rows)
    return bool(answer.status != _INFEASIBLE)


def _sums(shown: Shown, hand: Any) -> Iterator[tuple[Any, int, int]]:
    """The sums of one seat's unknowns that are limited, each with its least and greatest value."""
    lengths, short, shorter = hand[:, :13].sum(axis=1), hand[:, 13], hand[:, 14]
    totals = dict(zip(SUIT_NAMES, lengths, strict=True))
    totals["points"] = (np.arange(1, 5) @ hand[:, 9:13]).sum(axis=0)
    yield from ((totals[name], *limits) for name, limits in shown.ranges().items())
    yield from ((hand[divmod(card, 13)], 1, 1) for card in card_indices(shown.cards))
    if shown.balanced:
        yield from [(lengths + short, 3, 13), (short.sum(axis=0), 0, 1)]
    elif shown.balanced is not None:
        yield (short + shorter).sum(axis=0), 2, 8

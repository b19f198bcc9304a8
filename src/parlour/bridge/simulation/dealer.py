"""Dealing around known hands, within limits on the others.

The seat whose limits are rarest is drawn exactly from the hands that fit. The other cards are
shuffled, and a deal that breaks another seat's limits is thrown away whole, which keeps it uniform.
"""

import time
from collections.abc import Mapping

import numpy as np

from parlour.bridge.cards import Seat
from parlour.bridge.deal import DealError, read_hand
from parlour.bridge.deals import Deals, Int8Array, holding_masks
from parlour.bridge.lead.distribution import HandDistribution
from parlour.bridge.lead.holdings import BITS, Hand
from parlour.bridge.lead.shown import Shown, constrain
from parlour.bridge.simulation.conflicts import refuse_conflicts
from parlour.study.errors import require_int

_UNDEALT = -1
_BATCH = 100_000  # the most deals tried at once: a fraction of a second


def simulate_deals(
    n: int,
    seed: int = 0,
    *,
    north: str | Shown | None = None,
    east: str | Shown | None = None,
    south: str | Shown | None = None,
    west: str | Shown | None = None,
    timeout: float = 10.0,
) -> Deals:
    """Draw `n` independent deals, uniformly from those that fit what is known of each seat.

    Parameters
    ----------
    north, east, south, west
        A hand such as ``"AK52.K3.QJ94.A72"`` or ``"♠AK52 ♥K3 ♦QJ94 ♣A72"``, or the limits that it
        has `Shown`. Leave out a seat of which nothing is known.
    timeout
        Seconds after which to give up on limits that are seldom met together.

    Raises
    ------
    ValueError
        If a hand is mistyped, if no deal fits, or if too few turn up in time.

    Examples
    --------
    >>> simulate_deals(100, north="AK52.K3.QJ94.A72", south=Shown(points=(8, 9), balanced=True))
    <100 unsolved deals>
    """
    require_int("n", n)
    if not (isinstance(timeout, int | float) and timeout > 0):
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    rng, deadline = np.random.default_rng(require_int("seed", seed)), time.monotonic() + timeout
    known, limits = _read_seats(dict(zip(Seat, (north, east, south, west), strict=True)))
    unknown = [seat for seat in Seat if seat not in known]
    left: Hand = tuple(((known == _UNDEALT).reshape(4, 13) @ (1 << np.arange(13))).tolist())
    first, hands, unchecked = _rarest(left, unknown, limits)
    kept, found, tried = [np.empty((0, 52), np.int8)], 0, 0
    while found < n:
        if unchecked and tried and time.monotonic() > deadline:
            rate = f"1 in {tried / found:,.0f}" if found else "none"
            raise ValueError(
                f"these limits are too rare: {found:,} of the {n:,} deals turned up in "
                f"{timeout:g} seconds, a rate of {rate} of {tried:,} tried. Widen the limits, ask "
                "for fewer deals or raise timeout"
            )
        size = min((n - found) * (tried + 1) // (found + 1) + 5000 * bool(unchecked), _BATCH)
        owners = np.tile(known, (size, 1))
        if first is not None and hands is not None:
            owners[BITS.astype(bool)[hands.sample(size, rng)].reshape(size, 52)] = first
        _shuffle_rest(owners, [seat for seat in unknown if seat != first], rng)
        for seat, shown in unchecked.items():
            owners = owners[shown.allows(holding_masks(owners)[:, seat])]
        if not tried and not len(owners):
            refuse_conflicts(left, unknown, limits)
        kept.append(owners)
        found, tried = found + len(owners), tried + size
    return Deals(np.concatenate(kept)[:n])


def _read_seats(seats: Mapping[Seat, object]) -> tuple[Int8Array, dict[Seat, Shown]]:
    """The owner of each known card, and the limits of each seat that has some."""
    owners, limits = np.full(52, _UNDEALT, np.int8), {}
    for seat, given in seats.items():
        if isinstance(given, Shown):
            limits[seat] = given
        elif isinstance(given, str):
            for card in read_hand(given, seat.full_name):
                if owners[card.index] != _UNDEALT:
                    holders = f"{Seat(owners[card.index]).full_name} and to {seat.full_name}"
                    raise DealError(f"{card} is dealt twice, to {holders}")
                owners[card.index] = seat
        elif given is not None:
            raise ValueError(
                f"{seat.full_name.lower()} must be a hand such as 'AK52.K3.QJ94.A72', or limits "
                f"such as Shown(points=(15, 17)), not {given!r}"
            )
    return owners, limits


def _rarest(
    left: Hand, unknown: list[Seat], limits: Mapping[Seat, Shown]
) -> tuple[Seat | None, HandDistribution | None, dict[Seat, Shown]]:
    """The seat to draw exactly, its hands, and the limits that remain to be checked."""
    if not limits:
        return None, None, {}
    every_hand = HandDistribution.uniform(left, 13)
    if len(unknown) == 2:  # one hand settles the other
        choices = {unknown[0]: constrain(every_hand, *map(limits.get, unknown))}
    else:
        choices = {seat: constrain(every_hand, shown, None) for seat, shown in limits.items()}
    first = min(choices, key=lambda seat: choices[seat].weight)
    if not choices[first].possible:
        refuse_conflicts(left, unknown, limits)
    others = [seat for seat in limits if seat != first and len(unknown) > 2]
    return first, choices[first], {seat: limits[seat] for seat in others}


def _shuffle_rest(owners: Int8Array, seats: list[Seat], rng: np.random.Generator) -> None:
    places = np.tile(np.repeat(seats, 13), (len(owners), 1))
    owners[owners == _UNDEALT] = rng.permuted(places, axis=1).ravel()

"""One deal: who holds each of the 52 cards."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.cards import DECK, RANKS, Card, Seat


class DealError(ValueError):
    """The cards don't make a deal of four hands of thirteen."""


@dataclass(frozen=True, slots=True, repr=False)
class Deal:
    """An immutable deal. `str(deal)` is its PBN string, and Jupyter draws it as a diagram.

    `seats` has one byte for each card, 2♠..A♠, 2♥..A♥, 2♦..A♦, 2♣..A♣: the seat that holds it.
    """

    seats: bytes

    def __post_init__(self) -> None:
        if len(self.seats) != 52:
            raise DealError(f"a deal has 52 cards, not {len(self.seats)}")
        for seat in range(4):
            if (count := self.seats.count(seat)) != 13:
                raise DealError(f"{Seat(seat).full_name} holds {count} cards, not 13")

    @classmethod
    def from_owners(cls, owners: Iterable[int]) -> "Deal":
        """The deal in one row of `Deals.owners`."""
        return cls(bytes(map(int, owners)))

    @classmethod
    def from_pbn(cls, text: str) -> "Deal":
        """The deal written as `N:AKQ.JT9.876.5432 ...`, four hands clockwise from that seat."""
        first, _, hands = text.partition(":")
        seats = bytearray([255] * 52)
        for offset, hand in enumerate(hands.split()):
            for suit, holding in enumerate(hand.split(".")):
                for rank in holding:
                    seats[13 * suit + RANKS.index(rank)] = (Seat[first] + offset) % 4
        return cls(bytes(seats))

    @property
    def owners(self) -> NDArray[np.int8]:
        """Each card's seat, as a read-only array of 52."""
        return np.frombuffer(self.seats, dtype=np.int8)

    def owner(self, card: Card) -> Seat:
        """Who holds the card."""
        return Seat(self.seats[card.index])

    def hand(self, seat: Seat) -> tuple[Card, ...]:
        """A player's cards, in deck order."""
        return tuple(card for card, owner in zip(DECK, self.seats, strict=True) if owner == seat)

    def holding(self, seat: Seat, suit: int) -> str:
        """A player's ranks in one suit, from the top: `KJ4`."""
        held = self.seats[13 * suit : 13 * suit + 13]
        return "".join(RANKS[rank] for rank in range(12, -1, -1) if held[rank] == seat)

    def __str__(self) -> str:
        hands = (".".join(self.holding(seat, suit) for suit in range(4)) for seat in Seat)
        return "N:" + " ".join(hands)

    def __repr__(self) -> str:
        return f"Deal.from_pbn({str(self)!r})"

    def _repr_svg_(self) -> str:
        from parlour.bridge.diagram import deal_svg

        return deal_svg(self)

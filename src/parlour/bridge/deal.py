"""One deal: who holds each of the 52 cards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parlour.bridge.cards import DECK, RANKS, SEATS, Card, Seat

_TIDY_HAND = rb"(?=[^ ]{16}(?: |\Z))" + rb"\.".join([rb"([2-9TJQKA]*+)"] * 4)
_TIDY = re.compile(rb"[NESW]:" + b" ".join([_TIDY_HAND] * 4))
# For each holding in turn, a table that gives each rank its card's code: 128 plus its index.
_CODE_TABLES = 4 * [
    bytes.maketrans(RANKS.encode(), bytes(range(code, code + 13))) for code in range(128, 180, 13)
]
_SEATS_FROM = [bytes((seat + card // 13) % 4 for card in range(52)) for seat in Seat]
_LEFT_OUT = "..."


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
        """The deal written as `N:AKQ.JT9.876.5432 ...`: hands clockwise from any first seat.

        Either case will do, as will `10` for `T`, `-` for a void and stray spaces. One hand may
        be left out: write `-` in its place, or nothing if it comes last.
        """
        if not isinstance(text, str):
            raise TypeError(f"a deal is written as text, not {type(text).__name__}")
        if tidy := _TIDY.fullmatch(text.encode("ascii", "replace")):  # as programs write it
            codes = b"".join(map(bytes.translate, tidy.groups(), _CODE_TABLES))
            owners = bytes.maketrans(codes, _SEATS_FROM[SEATS[text[0]]])[128:180]
            if owners.isascii():  # a card that nobody holds would have kept its code
                deal = object.__new__(cls)  # four hands of 13 already: don't count them again
                object.__setattr__(deal, "seats", owners)
                return deal
        first, _, rest = text.upper().replace("10", "T").partition(":")
        if (seat := SEATS.get(first.strip())) is None:
            raise DealError("a deal starts with the seat of its first hand: N:, E:, S: or W:")
        hands = _split_hands(rest.replace("—", "-").replace("–", "-").replace(",", " "))
        return cls(_typed_owners([hand.replace("-", "") for hand in hands], seat))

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


def _split_hands(text: str) -> list[str]:
    """Four strings of three dots each."""
    words = [_LEFT_OUT if word == "-" else word for word in text.split()]
    if len(words) == 3:
        words.append(_LEFT_OUT)
    if [word.count(".") for word in words] == [3, 3, 3, 3]:
        return words
    dots = text.count(".")
    if dots not in (9, 12):
        raise DealError("a deal is four hands (or three), each four suits with dots between")
    return _join_hands(text.split(), one_left_out=dots == 9)


def _join_hands(words: list[str], one_left_out: bool) -> list[str]:
    """Hands with spaces inside them: each one ends at its third dot and thirteenth card."""
    hands: list[str] = []
    gaps: list[int] = []  # where a lone dash stands between hands
    hand = ""
    for word in words:
        if word == "-" and not hand:
            gaps.append(len(hands))
            continue
        hand += word
        if hand == _LEFT_OUT == word or len(hand.replace("-", "")) >= 16 or len(hand) > 20:
            hands.append(hand)
            hand = ""
    if hand:
        hands.append(hand)
    if [hand.count(".") for hand in hands] != [3] * (4 - one_left_out):
        raise DealError("the cards don't divide into hands of 13, each with four suits")
    if one_left_out:
        gap = gaps[0] if gaps else 3
        before, after = ["", *hands, ""][gap : gap + 2]
        if len(gaps) > 1 or (gaps and (before.endswith(".") or after.startswith("."))):
            raise DealError("a lone - may be a void or the hand left out: remove the stray spaces")
        hands.insert(gap, _LEFT_OUT)
    return hands


def _typed_owners(hands: list[str], first: Seat) -> bytes:
    """Each card's seat, or the first thing that is wrong with the hands."""
    seats = [Seat((first + offset) % 4) for offset in range(4)]
    owners: dict[int, Seat] = {}
    for seat, hand in zip(seats, hands, strict=True):
        for suit, holding in enumerate(hand.split(".")):
            for rank in holding:
                if rank not in RANKS:
                    raise DealError(f"{seat.full_name}'s hand has {rank!r}, which is not a rank")
                if (index := 13 * suit + RANKS.index(rank)) in owners:
                    holders = f"{owners[index].full_name} and to {seat.full_name}"
                    raise DealError(f"{DECK[index]} is dealt twice, to {holders}")
                owners[index] = seat
        if len(hand) not in (3, 16):
            raise DealError(f"{seat.full_name} holds {len(hand) - 3} cards, not 13")
    if len(owners) < 39:
        raise DealError("more than one hand is left out")
    left_out = seats[hands.index(_LEFT_OUT)] if _LEFT_OUT in hands else first
    return bytes(owners.get(index, left_out) for index in range(52))

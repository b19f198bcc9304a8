"""What declarer knows once dummy is down. Models see only this, so they cannot peek."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from parlour.bridge.board import Board, Contract
from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.deal import Deal
from parlour.bridge.deals import holding_masks
from parlour.bridge.formats.auction import outcome
from parlour.bridge.formats.notation import CALLS, CONTRACTS
from parlour.bridge.formats.problems import RecordError
from parlour.bridge.lead.holdings import WHOLE_SUIT, Hand, card_names, hand_size, parse_hand

T = TypeVar("T")
Calls = tuple[tuple[int, str], ...]


@dataclass(frozen=True, slots=True)
class View:
    """The two visible hands, the contract, the lead and, if known, the auction.

    Attributes
    ----------
    calls
        Each call with its seat, counted clockwise from declarer. Empty when the auction is unknown.
    seat
        Where declarer sits at the table.
    """

    declarer: Hand
    dummy: Hand
    contract: Contract
    lead: Card
    calls: Calls = ()
    seat: Seat = Seat.S

    def __post_init__(self) -> None:
        for name, hand in (("declarer", self.declarer), ("dummy", self.dummy)):
            if hand_size(hand) != 13:
                raise ValueError(f"{name} holds {hand_size(hand)} cards, not 13")
            if hand[self.lead.suit] >> self.lead.rank & 1:
                raise ValueError(f"the lead, {self.lead}, is a card that {name} holds")
        for suit in range(4):
            if shared := self.declarer[suit] & self.dummy[suit]:
                raise ValueError(f"declarer and dummy both hold {card_names(suit, shared)[0]}")

    @classmethod
    def of(cls, board: Board) -> Self:
        """Hide the defenders' cards. An auction that doesn't reach the contract is left out."""
        place = f"{board.source}: " if board.source else ""
        if board.contract is None or board.declarer is None or board.lead is None:
            needed = ("contract", "declarer", "lead")
            missing = [name for name in needed if getattr(board, name) is None]
            raise ValueError(f"{place}the board has no {' and no '.join(missing)}")
        try:
            calls = _seat_calls(board.auction, board.contract)
        except ValueError:
            calls = ()
        if calls and board.dealer not in (None, (board.declarer + calls[0][0]) % 4):
            calls = ()
        hands = hands_of(board.deal)
        declarer, dummy = hands[board.declarer], hands[board.declarer.partner]
        try:
            return cls(declarer, dummy, board.contract, board.lead, calls, board.declarer)
        except ValueError as error:
            raise ValueError(f"{place}{error}") from None

    @classmethod
    def parse(
        cls,
        declarer: str,
        dummy: str,
        contract: str | Contract,
        lead: str | Card,
        auction: str | Sequence[str],
    ) -> Self:
        """Read the arguments of `infer_lead`."""
        reached = _read(CONTRACTS, contract, "a contract: write it like 3NT, 4S or 2HX")
        words = auction.split() if isinstance(auction, str) else auction
        calls = [_read(CALLS, word, "a call: write it like 1C, 3NT, Pass or X") for word in words]
        hands = parse_hand("declarer", declarer), parse_hand("dummy", dummy)
        return cls(*hands, reached, Card.parse(str(lead)), _seat_calls(calls, reached))

    @property
    def hidden(self) -> Hand:
        """The defenders' 26 cards, the lead among them."""
        pairs = zip(self.declarer, self.dummy, strict=True)
        return tuple(WHOLE_SUIT ^ own ^ dummy for own, dummy in pairs)

    @property
    def notrump(self) -> bool:
        return self.contract.strain == Strain.NT


def usable(board: Board) -> bool:
    """Whether a board has a contract, a declarer and a lead from the hand on declarer's left."""
    if board.contract is None or board.declarer is None or board.lead is None:
        return False
    return board.deal.owner(board.lead) == board.declarer.left


def hands_of(deal: Deal) -> list[Hand]:
    """The four hands as masks, from North on."""
    return [tuple(hand) for hand in holding_masks(deal.owners).tolist()]


def _read(spellings: Mapping[str, T], text: object, what: str) -> T:
    if (key := "".join(str(text).upper().split())) not in spellings:
        raise ValueError(f"{text!r} is not {what}")
    return spellings[key]


def _seat_calls(auction: Sequence[str], contract: Contract) -> Calls:
    """Seat the calls from declarer, whom the auction itself names."""
    if not auction:
        return ()
    try:
        reached, declarer, _, _ = outcome(auction, Seat.N)
    except RecordError as error:
        raise ValueError(f"auction: {error}") from None
    if declarer is None or reached != contract:
        raise ValueError(f"auction: it gives {reached or 'no contract'}, not {contract}")
    return tuple(((turn - declarer) % 4, call) for turn, call in enumerate(auction))

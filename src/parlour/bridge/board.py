"""A deal as it was played at one table."""

from dataclasses import dataclass, field

from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.deal import Deal


@dataclass(frozen=True, slots=True)
class Contract:
    """A level from 1 to 7, a strain, and 0, 1 or 2 for plain, doubled or redoubled."""

    level: int
    strain: Strain
    doubled: int = 0

    def __str__(self) -> str:
        return f"{self.level}{self.strain}{'X' * self.doubled}"


@dataclass(frozen=True, slots=True)
class Board:
    """A deal and whatever is known of its bidding and play.

    Attributes
    ----------
    auction : tuple of str
        The calls from the dealer on: `Pass`, `X`, `XX`, or a bid such as `1C` or `3NT`.
    tricks : 5 tuples of 4 ints, or None
        The double dummy table: the declarer's tricks, strain ♠ ♥ ♦ ♣ NT by declarer N E S W.
    vulnerability : str or None
        `None`, `NS`, `EW` or `All`.
    source : str
        Where the board came from, as `file:line`.
    """

    deal: Deal
    dealer: Seat | None = None
    auction: tuple[str, ...] = ()
    contract: Contract | None = None
    declarer: Seat | None = None
    lead: Card | None = None
    tricks: tuple[tuple[int, ...], ...] | None = None
    vulnerability: str | None = None
    source: str = field(default="", compare=False)

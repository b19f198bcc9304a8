"""A deal as it was played at one table."""

from dataclasses import dataclass, field

from parlour.bridge.cards import Card, Seat, Strain
from parlour.bridge.deal import Deal

PASSED_OUT = ("Pass",) * 4
Table = tuple[tuple[int, ...], ...]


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
    """A deal and whatever is known of its bidding and play. Jupyter draws it as a diagram.

    Attributes
    ----------
    auction : tuple of str
        The calls from the dealer on: `Pass`, `X`, `XX`, or a bid such as `1C` or `3NT`.
    contract : Contract or None
        None if it is unknown, or if the board was `passed_out`.
    lead : Card or None
        The opening lead, by the player on the declarer's left.
    tricks : 5 tuples of 4 ints, or None
        The double dummy table: the declarer's tricks, strain ♠ ♥ ♦ ♣ NT by declarer N E S W.
    vulnerability : str or None
        `None`, `NS`, `EW` or `All`.
    source : str
        Where the board came from, as `file:line`. It plays no part in comparing boards.
    result : int or None
        The tricks that the declarer took at the table: as recorded, claimed or played out.
    event, number : str, int or None
        The name of the event, and the board's number in it.
    play : tuple of Card
        The cards in the order played, from `lead` on, as far as they are known and legal.
        Boards that differ only in this, or in the fields below, compare equal.
    players : 4 str
        The names from North on. Here and below, what is unknown is "".
    room : str
        In a team match, `Open` or `Closed`. The first team sits North-South in the open room.
    teams, pairs : 2 str
        The team, and the pair's number, of North-South and of East-West at this table.
    score : int or None
        North-South's score as the file states it, which a ruling may have changed.
    awarded : 2 floats, or None
        An artificial score, as North-South's and East-West's shares of the top: (0.6, 0.4).
    """

    deal: Deal
    dealer: Seat | None = None
    auction: tuple[str, ...] = ()
    contract: Contract | None = None
    declarer: Seat | None = None
    lead: Card | None = None
    tricks: Table | None = None
    vulnerability: str | None = None
    source: str = field(default="", compare=False)
    result: int | None = None
    event: str = ""
    number: int | None = None
    play: tuple[Card, ...] = field(default=(), compare=False)
    players: tuple[str, ...] = field(default=("", "", "", ""), compare=False)
    room: str = field(default="", compare=False)
    teams: tuple[str, ...] = field(default=("", ""), compare=False)
    pairs: tuple[str, ...] = field(default=("", ""), compare=False)
    score: int | None = field(default=None, compare=False)
    awarded: tuple[float, ...] | None = field(default=None, compare=False)

    @property
    def passed_out(self) -> bool:
        """Whether all four players passed."""
        return self.auction == PASSED_OUT

    def _repr_svg_(self) -> str:
        from parlour.bridge.diagram import board_svg

        return board_svg(self)

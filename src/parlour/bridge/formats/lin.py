"""Boards from Bridge Base Online: LIN text and hand viewer links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote_plus

from parlour.bridge.board import PASSED_OUT, Board, Contract
from parlour.bridge.cards import CARDS, SEATS, Card, Seat
from parlour.bridge.deal import Deal, DealError
from parlour.bridge.formats import notation
from parlour.bridge.formats.auction import check_lead, settle
from parlour.bridge.formats.notation import CALLS, CONTRACTS, read_lead, read_number, read_tricks
from parlour.bridge.formats.problems import RecordError, Report, quoted

LINK = re.compile(r"handviewer\.html\?([^\n\"<>]*+)|[?&](lin=[^\n\"<>]*+)", re.IGNORECASE)

_DEALERS = {"1": Seat.S, "2": Seat.W, "3": Seat.N, "4": Seat.E}
_VULNERABILITIES = {"O": "None", "0": "None", "-": "None", "N": "NS", "E": "EW", "B": "All"}
# A line that starts a board, after one that has lost its last bar.
_UNFINISHED_LINE = re.compile(r"(?<=[^|\s])(?=\s++(?<=\n)(?:pn|qx|md|vg)\|)", re.IGNORECASE)
_CALL = re.compile(r"[1-7](?:NT|[SHDCN])|PASS|XX|RDBL|DBL|[PDRX]|[^!?*-]")
_HOLDING = re.compile(r"([SHDC])([^SHDC]*+)")
_LISTED_RESULT = re.compile(r"([1-7](?:NT|[SHDCN]))([NESW])(X{0,2})(=|[+-][0-9]+|)")


@dataclass
class _Record:
    line: int
    event: str
    listed_result: str = ""
    values: dict[str, str] = field(default_factory=dict)
    calls: list[str] = field(default_factory=list)
    cards: list[str] = field(default_factory=list)

    def ends_at(self, key: str) -> bool:
        if key in ("qx", "vg"):
            return True
        if key == "pn":  # in a match, players change in mid-board
            return "md" in self.values and "qx" not in self.values
        return key in self.values and (key == "md" or (key in ("ah", "sv") and bool(self.calls)))


def read_lin(text: str, report: Report) -> list[Board]:
    """Every good board in the text; the bad records go to `report`."""
    boards = []
    for record in _records(_UNFINISHED_LINE.sub("|", _without_links(text))):
        if record.values.get("md", "").strip("01234,") or record.calls:
            try:
                boards.append(_board(record, report.place(record.line)))
            except (RecordError, DealError) as error:
                report.add(record.line, error)
    return boards


def _without_links(text: str) -> str:
    """The text with each link replaced by the LIN that it carries."""
    if not LINK.search(text):
        return text
    return "\n".join(
        "".join(_link_as_lin(a or b) for a, b in LINK.findall(line)) or unquote_plus(line)
        for line in text.split("\n")
    )


def _link_as_lin(query: str) -> str:
    if lin := re.search(r"(?:^|[&;])lin=(.*)", query, re.IGNORECASE):
        carried = re.sub(r"(?<=\|)&.*", "", unquote_plus(lin[1]).replace("\n", " "))
        return carried.replace("\r", " ")
    given = {key: re.sub(r"[|\s]", "", value) for key, value in parse_qsl(query.lower())}
    dealer = {seat.name.lower(): digit for digit, seat in _DEALERS.items()}.get(given.get("d", ""))
    hands = ",".join(given.get(seat, "") for seat in "swne")
    calls, play = (re.sub(r"\([^()]*+\)|\{[^{}]*+\}", "", given.get(key, "")) for key in "ap")
    cards = "".join(f"pc|{card}|" for card in re.findall(r"[shdc][^shdc]*+", play))
    listed = ""
    if bare := re.fullmatch(r"-([1-7][shdcn])(x{0,2})([nesw])", calls):  # a contract, no auction
        listed, calls = f"{bare[1]}{bare[3]}{bare[2]}", ""
    return (
        f"vg|,,,0|rs|{listed}|qx|0|md|{dealer or ''}{hands}|sv|{given.get('v', '')}|"
        f"ah|{given.get('b', '')}|mb|{calls}|{cards}mc|{given.get('c', '')}|"
    )


def _pairs(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line, key and value. Text that can't be a key is passed over, to get back in step."""
    line, key, key_line = 1, "", 1
    for token in text.split("|"):
        line += token.count("\n")
        word = token.replace("\n", "").strip()
        if key:
            yield key_line, key, word
            key = ""
        elif len(word) == 2 and word.isalpha():
            key, key_line = word.lower(), line


def _records(text: str) -> Iterator[_Record]:
    record, match = _Record(1, ""), _Match("")
    for line, key, value in _pairs(text):
        if record.ends_at(key):
            yield match.complete(record)
            record = _Record(line, match.event)
        if key == "vg":
            match = _Match(value)
            record.event = match.event
        elif key == "rs":
            match.results = value.split(",")
        elif key == "mb":
            record.calls += _CALL.findall("".join(value.upper().split()))
        elif key == "pc" and value:
            record.cards.append(value.upper())
        elif key in ("qx", "md", "sv", "ah", "mc"):
            if not record.values:
                record.line = line
            record.values[key] = value
    yield match.complete(record)


class _Match:
    """What a Vugraph file says once for all its boards."""

    def __init__(self, heading: str) -> None:
        fields = heading.split(",")
        self.event = fields[0].strip()
        self.first_board = read_number(fields[3].strip()) if len(fields) > 3 else None
        self.results: list[str] = []
        self.hands: dict[int, str] = {}

    def complete(self, record: _Record) -> _Record:
        room = record.values.get("qx", "").lower()
        if (number := _number_in(room)) is None:
            return record
        if "md" in record.values:
            self.hands[number] = record.values["md"][:200]
        elif number in self.hands:
            record.values["md"] = self.hands[number]
        if self.first_board is not None:
            index = 2 * (number - self.first_board) + room.startswith("c")
            if 0 <= index < len(self.results):
                record.listed_result = self.results[index][:20].strip().upper()
        return record


def _board(record: _Record, source: str) -> Board:
    values = record.values
    hands = values.get("md", "")
    deal, dealer = _deal(hands.lstrip("01234")), _DEALERS.get(hands[:1])
    calls = tuple(CALLS.get(call, call) for call in record.calls)
    if record.cards and calls:
        calls += PASSED_OUT  # the play shows that any passes left out were made
    calls, contract, declarer = settle(calls, dealer)
    tricks = values.get("mc", "")
    if listed := _LISTED_RESULT.fullmatch(record.listed_result):
        stated = CONTRACTS[listed[1] + listed[3]], SEATS[listed[2]]
        if not calls:
            contract, declarer = stated
        if stated == (contract, declarer):
            tricks = tricks or listed[4]
    result = read_tricks(tricks, contract)
    lead = read_lead(record.cards[0]) if record.cards else None
    if lead is not None and not calls and declarer is None:
        declarer = deal.owner(lead).right
    check_lead(deal, declarer, lead)
    if result is None and contract is not None and declarer is not None:
        result = _tricks_won(deal, contract, declarer, record.cards)
    at_risk = notation.look_up(_VULNERABILITIES, values.get("sv", ""), "a vulnerability", "")
    number = _number_in(values.get("ah") or values.get("qx", "")) or None
    game = dealer, calls, contract, declarer, lead
    return Board(deal, *game, None, at_risk, source, result, record.event, number)


def _deal(text: str) -> Deal:
    """Hands from South on, each with its suits' letters before their ranks."""
    if not text.strip(","):
        raise RecordError("the record has no deal")
    hands = []
    for hand in "".join(text.upper().split()).rstrip(",").split(","):
        if hand and hand[0] not in "SHDC":
            raise RecordError(f"the hand {quoted(hand)} doesn't start with a suit")
        holdings = _HOLDING.findall(hand)
        hands.append(".".join("".join(r for s, r in holdings if s == suit) for suit in "SHDC"))
    return Deal.from_pbn("S:" + " ".join(hands + ["-"] * (4 - len(hands))))


def _number_in(text: str) -> int | None:
    digits = re.search(r"[0-9]+", text)
    return read_number(digits[0]) if digits else None


def _tricks_won(deal: Deal, contract: Contract, declarer: Seat, names: list[str]) -> int | None:
    """The declarer's tricks, if all 52 cards were played."""
    cards = [CARDS[name] for name in names if name in CARDS]
    if not len(cards) == len(set(cards)) == 52:
        return None
    winners = (_winner(cards[start : start + 4], contract) for start in range(0, 52, 4))
    return sum(deal.owner(card) % 2 == declarer % 2 for card in winners)


def _winner(trick: list[Card], contract: Contract) -> Card:
    return max(trick, key=lambda c: (c.suit == contract.strain, c.suit == trick[0].suit, c.rank))

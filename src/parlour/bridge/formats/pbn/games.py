"""Boards from Portable Bridge Notation, in its import format."""

import gc
import re
from dataclasses import replace

from parlour.bridge.board import Board, Table
from parlour.bridge.cards import CARDS, Card, Seat
from parlour.bridge.deal import Deal, DealError
from parlour.bridge.formats.auction import Calls
from parlour.bridge.formats.game import read_bidding, read_play
from parlour.bridge.formats.notation import (
    CONTRACTS,
    NO_CONTRACT,
    UNKNOWN,
    VULNERABILITIES,
    look_up,
    read_number,
    read_seat,
)
from parlour.bridge.formats.pbn import sections, syntax
from parlour.bridge.formats.pbn.syntax import OF_THE_DEAL, PLAYED, Record
from parlour.bridge.formats.pbn.trick_tables import TABLE_TAGS, read_table, without_makeable_tables
from parlour.bridge.formats.problems import Fault, RecordError, Report

CREATOR = "%Creator: Parlour"

Values = dict[str, str]

_LONGEST_INHERITED = 1000  # keeps one huge value, inherited many times, from taking quadratic time
_OF_A_ROW = ("contract", "declarer", "lead", "result")
_LEVEL_AND_MORE = re.compile(r"[0-9] *[^0-9%/,. ]")  # unlike 50% or 60/40
_ESCAPE = re.compile(r'\\(["\\])')


def read_pbn(text: str, report: Report) -> list[Board]:
    """Every good board in the text; the bad records go to `report`."""
    # Nothing here makes a cycle, and looking for some among the new boards takes much of the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        boards = _Reader(syntax.without_comments(text, report), report).boards()
    finally:
        if collecting:
            gc.enable()
    return boards if CREATOR in text[:100] else without_makeable_tables(boards)


class _Reader:
    """One pass over a file, remembering what later records may inherit."""

    def __init__(self, text: str, report: Report) -> None:
        self.text, self.report = text, report
        self.position, self.line = 0, 1  # a place in the text, and its line
        self.inherits = "#" in text
        self.latest: Values = {}  # for "#"
        self.standing: set[str] = set()  # the tags that "##" has made hold from there on
        self.dealt: Values = {}  # the last record with a Deal tag, good or bad
        self.last: tuple[str, Board] | None = None  # the last good board, and its deal as written

    def boards(self) -> list[Board]:
        boards: list[Board] = []
        faults: list[Fault] = []
        for record in syntax.records(self.text):
            values = self._values(record)
            if values.get("deal", "") in UNKNOWN:
                self.dealt, self.latest["deal"] = {}, ""
                if not _is_only_a_heading(record, values):
                    self.report.add(self._line(record, "deal"), "the record has no deal")
                continue
            try:
                board = self._board(record, values, faults)
            except DealError as error:
                self.report.add(self._line(record, "deal"), error)
                continue
            while faults:
                fault = faults.pop(0)
                self.report.add_fault(self._line(record, fault.part), fault)
            if "scoretable" in record:
                boards += self._tables(board, record, values["scoretable"])
            else:
                boards.append(board)
        return boards

    def _line(self, record: Record, part: str = "") -> int:
        """The line of that tag, or else of the record's first, counted from the last one asked."""
        before, start = self.position, (record.get(part) or next(iter(record.values()))).start()
        if start >= before:
            self.line += self.text.count("\n", before, start)
        else:
            self.line -= self.text.count("\n", start, before)
        self.position = start
        return self.line

    def _values(self, record: Record) -> Values:
        values = {}
        for name, tag in record.items():
            values[name] = (tag[2] or tag[3] or "").strip()
        if self.inherits:
            self._inherit(record, values)
        if "deal" in values:
            self.dealt = values
        elif self._is_another_table(record, values):
            shared = OF_THE_DEAL.intersection(self.dealt)
            values = {name: self.dealt[name][:_LONGEST_INHERITED] for name in shared} | values
        if self.inherits:
            self.latest |= values
        return values

    def _inherit(self, record: Record, values: Values) -> None:
        for name in self.standing.difference(record):
            values[name] = self.latest[name][:_LONGEST_INHERITED]
        for name, tag in record.items():
            if "#" not in values[name]:
                continue
            written = (tag[2] or tag[3]).rstrip()  # a space before the # makes it plain text
            if written.startswith("##"):
                self.standing.add(name)
                values[name] = written[2:].strip()
            if written in ("#", "##"):
                values[name] = self.latest.get(name, "")[:_LONGEST_INHERITED]

    def _is_another_table(self, record: Record, values: Values) -> bool:
        number = self.dealt.get("board")
        return not PLAYED.isdisjoint(record) and values.get("board", number) == number

    def _board(self, record: Record, values: Values, faults: list[Fault]) -> Board:
        deal, tricks = self._deal(record, values, faults)
        dealer, calls = _auction(record, values, faults)
        contract = declarer = result = leader = None
        play: tuple[Card, ...] = ()
        stated, named = values.get("contract", ""), values.get("declarer", "")
        if calls or stated or named or "play" in record:  # else it is a hand record
            cards = sections.read_cards(record["play"][4], faults) if "play" in record else []
            if cards:
                leader = read_seat(values["play"], "play", faults)
            first = leader if cards and isinstance(cards[0], Card) else None
            calls, contract, declarer = read_bidding(calls, dealer, stated, named, first, faults)
            if leader is None and declarer is not None:
                leader = declarer.left
            # After a +, play is to go on, and the Result tag has only the tricks so far.
            taken = values.get("result", "")
            if taken and "+" in cards:
                taken = ""
            play, result = read_play(deal, contract, declarer, cards, leader, taken, faults)
        event = values.get("event", "")
        board = Board(
            deal,
            dealer,
            calls,
            contract,
            declarer,
            play[0] if play else None,
            tricks,
            look_up(
                VULNERABILITIES,
                values.get("vulnerable", ""),
                "a vulnerability",
                "vulnerable",
                faults,
            ),
            self.report.place(self._line(record)),
            result,
            _ESCAPE.sub(r"\1", event) if "\\" in event else "" if event == "?" else event,
            read_number(values.get("board", "")),
            play,
        )
        self.last = values["deal"], board
        return board

    def _deal(
        self, record: Record, values: Values, faults: list[Fault]
    ) -> tuple[Deal, Table | None]:
        """The deal and its double dummy table, which another table of the deal inherits."""
        if self.last is None or self.last[0] != values["deal"]:
            deal, tricks = Deal.from_pbn(values["deal"]), None
        else:
            inherited = "deal" not in record or record["deal"][2] == "#"
            deal, tricks = self.last[1].deal, self.last[1].tricks if inherited else None
        if not values.keys().isdisjoint(TABLE_TAGS):
            try:
                tricks = read_table(record, values) or tricks
            except RecordError as error:
                faults.append(Fault(str(error), "optimumresulttable"))
        return deal, tricks

    def _tables(self, board: Board, record: Record, header: str) -> list[Board]:
        """A board for each row of a ScoreTable, after the record's own game if it has one."""
        columns, tag = sections.column_names(header), record["scoretable"]
        first_line = self._line(record, "scoretable") + tag[0].partition("]")[0].count("\n")
        tables = []
        for offset, row in sections.table_rows(tag[4], len(columns)):
            line, cells = first_line + offset, dict(zip(columns, row, strict=False))
            if len(row) != len(columns):
                if any(cell.upper() in CONTRACTS for cell in row):
                    self.report.add(
                        line, f"the row has {len(row)} cells for {len(columns)} columns"
                    )
            elif _was_played(cells):
                tables.append(self._table(board, cells, line))
        if tables and board.contract is None and not board.auction:
            return tables
        for index, table in enumerate(tables):
            if _same_game(table, board):
                own = board if board.play else replace(board, lead=table.lead, play=table.play)
                own = own if own.result is not None else replace(own, result=table.result)
                return [own, *tables[:index], *tables[index + 1 :]]
        return [board, *tables]

    def _table(self, board: Board, cells: Values, line: int) -> Board:
        faults: list[Fault] = []
        stated, named, led, taken = (cells.get(name, "") for name in _OF_A_ROW)
        lead = CARDS.get(led.upper(), led.upper())
        leader = board.deal.owner(lead) if isinstance(lead, Card) else None
        calls, contract, declarer = read_bidding((), None, stated, named, leader, faults)
        cards = [] if calls else [lead]
        play, result = read_play(board.deal, contract, declarer, cards, None, taken, faults)
        for fault in faults:
            self.report.add_fault(line, fault)
        board = replace(board, auction=calls, contract=contract, declarer=declarer, result=result)
        return replace(
            board, lead=next(iter(play), None), play=play, source=self.report.place(line)
        )


def _is_only_a_heading(record: Record, values: Values) -> bool:
    """Title pages and page breaks are records too, with no deal or an empty one."""
    if "deal" not in record:
        return PLAYED.isdisjoint(record) and "dealer" not in record and "board" not in record
    played = values.get("contract", "") not in UNKNOWN or "auction" in record
    return not played and record["deal"][2] != "#"


def _auction(record: Record, values: Values, faults: list[Fault]) -> tuple[Seat | None, Calls]:
    dealer = read_seat(values.get("dealer", ""), "dealer", faults)
    if "auction" not in record:
        return dealer, ()
    skipped, calls = sections.read_auction(record["auction"][4])
    first = read_seat(values["auction"], "auction", faults) if calls else None
    if first is None:
        return dealer, calls
    first = Seat((first + skipped) % 4) if skipped else first
    if dealer is None or dealer == first:
        return first, calls
    faults.append(Fault(f"{dealer.full_name} deals, but {first.full_name} calls first", "auction"))
    return dealer, ()


def _was_played(cells: Values) -> bool:
    """Whether a row of a ScoreTable is more than an adjusted score."""
    written = cells.get("contract", "").upper()
    is_bid = bool(_LEVEL_AND_MORE.match(written))
    return is_bid or written in NO_CONTRACT or cells.get("lead", "") not in UNKNOWN


def _same_game(table: Board, own: Board) -> bool:
    pairs = (table.lead, own.lead), (table.result, own.result)
    agree = all(None in pair or pair[0] == pair[1] for pair in pairs)
    return agree and (table.contract, table.declarer) == (own.contract, own.declarer)

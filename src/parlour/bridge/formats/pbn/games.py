"""Boards from Portable Bridge Notation, in its import format."""

import gc
import re
from dataclasses import replace

from parlour.bridge.board import PASSED_OUT, Board, Contract
from parlour.bridge.cards import Card, Seat
from parlour.bridge.deal import Deal, DealError
from parlour.bridge.formats import notation
from parlour.bridge.formats.auction import check_lead, settle
from parlour.bridge.formats.notation import UNKNOWN, read_contract, read_seat, read_tricks
from parlour.bridge.formats.pbn import sections, syntax
from parlour.bridge.formats.pbn.syntax import OF_THE_DEAL, PLAYED, UNCLOSED, Record
from parlour.bridge.formats.pbn.trick_tables import TABLE_TAGS, read_table, without_makeable_tables
from parlour.bridge.formats.problems import RecordError, Report

CREATOR = "%Creator: Parlour"

Values = dict[str, str]
Calls = tuple[str, ...]

_LONGEST_INHERITED = 1000  # keeps one huge value, inherited many times, from taking quadratic time
_ESCAPE = re.compile(r'\\(["\\])')
_SIDE_RESULT = re.compile(r"(NS|EW) *([0-9]{1,2})\b")
_VULNERABILITIES = (
    dict.fromkeys(("None", "NONE", "LOVE", "NEITHER", "NIL", "-", "0", "O"), "None")
    | dict.fromkeys(("NS", "N-S", "N/S"), "NS")
    | dict.fromkeys(("EW", "E-W", "E/W"), "EW")
    | dict.fromkeys(("All", "ALL", "BOTH"), "All")
)


def read_pbn(text: str, report: Report) -> list[Board]:
    """Every good board in the text; the bad records go to `report`."""
    # Nothing here makes a cycle, and looking for some among the new boards takes much of the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        boards = _Reader(syntax.without_comments(text), report).boards()
    finally:
        if collecting:
            gc.enable()
    return boards if CREATOR in text[:100] else without_makeable_tables(boards)


class _Reader:
    """One pass over a file, remembering what later records may inherit."""

    def __init__(self, text: str, report: Report) -> None:
        self.text, self.report, self.line_at = text, report, syntax.line_finder(text)
        self.latest: Values = {}  # for "#"
        self.standing: Values = {}  # from "##"
        self.dealt: Values = {}  # the last record with a Deal tag, good or bad
        self.last: tuple[str, Board] | None = None  # the last good board, and its deal as written

    def boards(self) -> list[Board]:
        boards: list[Board] = []
        for record in syntax.records(self.text):
            line = self.line_at(next(iter(record.values())).start())
            try:
                values = self._values(record)
                if board := self._board(record, values, self.report.place(line)):
                    boards += self._tables(board, record) if "scoretable" in record else [board]
            except (RecordError, DealError) as error:
                tag = record.get(error.part if isinstance(error, RecordError) else "deal")
                self.report.add(self.line_at(tag.start()) if tag else line, error)
        return boards

    def _values(self, record: Record) -> Values:
        values = self.standing.copy()
        for name, tag in record.items():
            value = tag[2] or tag[3] or ""
            if "#" in value:
                value = self._inherit(name, value)
            values[name] = value.strip()
        number = self.dealt.get("board")
        if "deal" in values:
            self.dealt = values
        elif not PLAYED.isdisjoint(record) and values.get("board", number) == number:
            shared = OF_THE_DEAL.intersection(self.dealt)  # this is another table of that deal
            values = {name: self.dealt[name][:_LONGEST_INHERITED] for name in shared} | values
        self.latest |= values
        return values

    def _inherit(self, name: str, value: str) -> str:
        if value.rstrip() in ("#", "##"):
            inherited = self.latest.get(name, "")[:_LONGEST_INHERITED]
        else:
            inherited = value.removeprefix("##")
        if value.startswith("##"):
            self.standing[name] = inherited[:_LONGEST_INHERITED].strip()
        return inherited

    def _forget_deal(self) -> None:
        self.dealt, self.latest["deal"] = {}, ""

    def _board(self, record: Record, values: Values, source: str) -> Board | None:
        if UNCLOSED in record:
            self._forget_deal()  # the comment may have swallowed a newer one
            raise RecordError("a comment opens with { and is never closed", UNCLOSED)
        written = values.get("deal", "")
        if written in UNKNOWN:
            self._forget_deal()
            if _is_only_a_heading(record, values):
                return None
            raise RecordError("the record has no deal", "deal")
        same = self.last[1] if self.last is not None and self.last[0] == written else None
        deal = same.deal if same else Deal.from_pbn(written)
        inherited = "deal" not in record or record["deal"][2] == "#"
        tricks = same.tricks if same and inherited else None
        if not TABLE_TAGS.isdisjoint(values):
            tricks = read_table(record, values) or tricks

        dealer, calls = _auction(record, values)
        calls, contract, declarer, lead = self._game(record, values, deal, dealer, calls)
        at_risk = values.get("vulnerable", "")
        vulnerability = notation.look_up(_VULNERABILITIES, at_risk, "a vulnerability", "vulnerable")
        result = _result(values.get("result", ""), contract, declarer)
        event, number = values.get("event", ""), notation.read_number(values.get("board", ""))
        event = _ESCAPE.sub(r"\1", event) if "\\" in event else "" if event == "?" else event
        game = dealer, calls, contract, declarer, lead
        board = Board(deal, *game, tricks, vulnerability, source, result, event, number)
        self.last = written, board
        return board

    def _game(
        self, record: Record, values: Values, deal: Deal, dealer: Seat | None, calls: Calls
    ) -> tuple[Calls, Contract | None, Seat | None, Card | None]:
        """The auction, contract, declarer and lead, each checked by the others."""
        if not (calls or values.get("contract") or values.get("declarer") or "play" in record):
            return (), None, None, None  # a hand record
        contract, passed_out = read_contract(values.get("contract", ""))
        if passed_out and set(calls) - {"Pass"}:
            raise RecordError("the contract is Pass, but the auction has a bid", "contract")
        calls, contract, rightful = settle(PASSED_OUT if passed_out else calls, dealer, contract)
        lead = sections.read_opening_lead(record["play"][4]) if "play" in record else None
        if calls == PASSED_OUT:
            if lead is not None:
                raise RecordError(f"{lead} is led, but the board was passed out", "play")
            return calls, None, None, None
        named = values.get("declarer", "")
        declarer = read_seat(named, "declarer")
        if declarer is None:
            declarer = rightful
        if lead is not None:
            leader = read_seat(values["play"], "play")
            if declarer is None:
                declarer = None if leader is None else leader.right
            elif leader is not None and leader != (declarer + 1) % 4:
                cause = f"{declarer.full_name} declares, but {leader.full_name} leads"
                raise RecordError(cause, "play")
            check_lead(deal, declarer, lead)
        if rightful is None or declarer is None or declarer == rightful:
            return calls, contract, declarer, lead
        if "^" in named and declarer == rightful.partner:  # dummy played the hand
            return calls, contract, declarer, lead
        cause = f"the auction makes {rightful.full_name} declarer, not {declarer.full_name}"
        if lead is None or named in UNKNOWN:
            raise RecordError(cause, "declarer")
        # The Declarer tag, the Play tag and the card led all agree, so the calls are at fault.
        self.report.add(self.line_at(record["auction"].start()), cause, "kept without its auction")
        return (), contract, declarer, lead

    def _tables(self, board: Board, record: Record) -> list[Board]:
        """A board for each row of a ScoreTable with leads, after the record's own game if any."""
        columns, tag = sections.column_names(self.latest["scoretable"]), record["scoretable"]
        if "lead" not in columns:
            return [board]
        first_line = self.line_at(tag.start(4))
        tables = []
        for offset, row in sections.table_rows(tag[4], len(columns)):
            line = first_line + offset
            try:
                if len(row) == len(columns):
                    cells = dict(zip(columns, row, strict=True))
                    tables += _table(board, cells, self.report.place(line))
                elif any(cell.upper() in notation.CONTRACTS for cell in row):
                    raise RecordError(f"the row has {len(row)} cells for {len(columns)} columns")
            except RecordError as error:
                self.report.add(line, error)
        if tables and board.contract is None and not board.auction:
            return tables
        for index, table in enumerate(tables):
            if _same_game(table, board):
                return [replace(board, lead=table.lead), *tables[:index], *tables[index + 1 :]]
        return [board, *tables]


def _is_only_a_heading(record: Record, values: Values) -> bool:
    """Title pages and page breaks are records too, with no deal or an empty one."""
    if "deal" not in record:
        return PLAYED.isdisjoint(record) and "dealer" not in record and "board" not in record
    played = values.get("contract", "") not in UNKNOWN or "auction" in record
    return not played and record["deal"][2] != "#"


def _auction(record: Record, values: Values) -> tuple[Seat | None, Calls]:
    dealer = read_seat(values.get("dealer", ""), "dealer")
    if "auction" not in record:
        return dealer, ()
    skipped, calls = sections.read_auction(record["auction"][4])
    first = read_seat(values["auction"], "auction") if calls else None
    if first is None:
        return dealer, calls
    first = Seat((first + skipped) % 4) if skipped else first
    if dealer is not None and dealer != first:
        cause = f"{dealer.full_name} deals, but {first.full_name} calls first"
        raise RecordError(cause, "auction")
    return first, calls


def _result(text: str, contract: Contract | None, declarer: Seat | None) -> int | None:
    if not text or contract is None:
        return None
    text = text.upper().lstrip("^")
    by_side = _SIDE_RESULT.match(text)
    if by_side is None:
        return read_tricks(text, contract)
    tricks = read_tricks(by_side[2], contract)
    if tricks is None or declarer is None:
        return None
    return tricks if declarer.name in by_side[1] else 13 - tricks


def _table(board: Board, cells: Values, source: str) -> list[Board]:
    """The board as one row of a ScoreTable played it; nothing for an adjusted score."""
    written = cells.get("contract", "")
    if not written[:1].isdigit() and cells["lead"] in UNKNOWN and written[:1].upper() != "P":
        return []
    contract, passed_out = read_contract(written)
    game = replace(board, source=source, contract=contract, declarer=None, lead=None, result=None)
    if passed_out:
        return [replace(game, auction=PASSED_OUT)]
    declarer = read_seat(cells.get("declarer", ""), "declarer")
    check_lead(board.deal, declarer, lead := notation.read_lead(cells["lead"]))
    result = _result(cells.get("result", ""), contract, declarer)
    return [replace(game, auction=(), declarer=declarer, lead=lead, result=result)]


def _same_game(table: Board, own: Board) -> bool:
    same_contract = (table.contract, table.declarer) == (own.contract, own.declarer)
    return same_contract and own.lead in (None, table.lead) and own.result in (None, table.result)

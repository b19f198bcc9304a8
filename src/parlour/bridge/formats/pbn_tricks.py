"""Double dummy tables, in each of the tags that PBN programs keep them in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from parlour.bridge.board import Board, Table
from parlour.bridge.cards import Seat, Strain
from parlour.bridge.formats.gib import STRAIN_ORDER, table_from_digits
from parlour.bridge.formats.notation import SEATS, STRAINS, UNKNOWN
from parlour.bridge.formats.pbn_sections import column_names, table_rows
from parlour.bridge.formats.pbn_syntax import Record
from parlour.bridge.formats.problems import RecordError, quoted

TABLE_TAGS = frozenset({"optimumresulttable", "doubledummytricks", "ability", "ddresults"})
DECLARER_ORDER = (Seat.N, Seat.S, Seat.E, Seat.W)

_Entries = Iterator[tuple[Strain, Seat, int]]
_DIGITS = {f"{tricks:X}": tricks for tricks in range(14)}
_NUMBERS = {f"{tricks:{form}}": tricks for tricks in range(14) for form in ("d", "02d")}
_USUAL_COLUMNS = ["declarer", "denomination", "result"]
_TWENTY_DIGITS = re.compile(r"[0-9A-D]{20}")


def read_table(record: Record, values: Mapping[str, str]) -> Table | None:
    """The record's table, if its tags give all 20 results between them."""
    found: list[list[int | None]] = [[None] * 4 for _ in range(5)]
    for strain, seat, tricks in _entries(record, values):
        known = found[strain][seat]
        if known is not None and known != tricks:
            raise RecordError(
                f"the double dummy results give {seat.full_name} both {known} and {tricks} "
                f"tricks in {strain.symbol}"
            )
        found[strain][seat] = tricks
    table = tuple(tuple(tricks for tricks in row if tricks is not None) for row in found)
    return table if sum(map(len, table)) == 20 else None


def without_makeable_tables(boards: list[Board]) -> list[Board]:
    """Drop tables that only list makeable contracts, with 0, 1 or 6 for every failure.

    A true table seldom looks like that, so a few among many are believed.
    """
    tables = {board.deal: board.tricks for board in boards if board.tricks is not None}
    suspects = {deal for deal, table in tables.items() if _hides_failures(table)}
    if 20 * len(suspects) <= len(tables):
        return boards
    return [replace(b, tricks=None) if b.deal in suspects else b for b in boards]


def _hides_failures(table: Table) -> bool:
    results = set().union(*table)
    failures = {tricks for tricks in results if tricks < 7}
    return failures in ({0}, {1}, {6}) and results != {0, 13}


def _entries(record: Record, values: Mapping[str, str]) -> _Entries:
    if "optimumresulttable" in record:
        yield from _rows(values["optimumresulttable"], record["optimumresulttable"][4])
    # Programs write F or other filler where they have no result.
    if len(digits := values.get("doubledummytricks", "").upper()) == 20:
        for place, seat in enumerate(DECLARER_ORDER):
            yield from _five_digits(seat, digits[5 * place : 5 * place + 5])
    for name, digits in re.findall(r"([NESW]):(\w{5})", values.get("ability", "").upper()):
        yield from _five_digits(SEATS[name], digits)
    if _TWENTY_DIGITS.fullmatch(digits := values.get("ddresults", "").upper()):
        table = table_from_digits(digits)
        yield from ((strain, seat, table[strain][seat]) for strain in Strain for seat in Seat)


def _five_digits(seat: Seat, digits: str) -> _Entries:
    for strain, digit in zip(STRAIN_ORDER, digits, strict=True):
        if digit in _DIGITS:
            yield strain, seat, _DIGITS[digit]


def _rows(header: str, section: str) -> _Entries:
    columns = column_names(header) if header else _USUAL_COLUMNS
    if not set(columns).issuperset(_USUAL_COLUMNS):
        return
    seat_at, strain_at, tricks_at = map(columns.index, _USUAL_COLUMNS)
    for _, row in table_rows(section.upper(), len(columns)):
        if len(row) != len(columns) or row[seat_at] not in SEATS or row[tricks_at] in UNKNOWN:
            continue
        try:
            yield STRAINS[row[strain_at]], SEATS[row[seat_at]], _NUMBERS[row[tricks_at]]
        except KeyError:
            cause = f"{quoted(' '.join(row))} is not a double dummy result"
            raise RecordError(cause, "optimumresulttable") from None

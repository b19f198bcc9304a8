"""The GIB library's text and binary forms, read and written as whole arrays.

A line of text is four hands from West, a colon, and twenty hex digits of North-South's tricks:
no-trump ♠ ♥ ♦ ♣, each with South, East, North and West on lead.
"""

import re
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from parlour.bridge.cards import RANKS, Seat, Strain
from parlour.bridge.deal import Deal, DealError
from parlour.bridge.deals import Deals, Int8Array
from parlour.bridge.formats.listing import Listing
from parlour.bridge.formats.problems import RecordError, Report, quoted

STRAIN_ORDER = (Strain.NT, Strain.S, Strain.H, Strain.D, Strain.C)

_Bytes = NDArray[np.uint8]
_Mask = NDArray[np.bool_]

_HAND_ORDER = (Seat.W, Seat.N, Seat.E, Seat.S)
_TEXT_LEADERS = (Seat.S, Seat.E, Seat.N, Seat.W)
_DEAL_WIDTH, _LINE_WIDTH = 67, 88
_BLOCK = 2**19  # characters at a time: the working arrays stay in the processor's cache
INVALID = 255
_DOT, _NO_RANK = 64, 65  # too large to shift a bit into a hand's 64
_HEX = b"0123456789ABCD"
_BINARY = np.dtype([("suits", "u1", (4, 4)), ("tricks", ">u2", 5)])
_DEAL_LINE = re.compile(
    r"^[ \t]*+(?:[NESW] *+:)?(?=(?:[^.\n]*+\.){9})[-. \t0-9TJQKA]{48,}+(?::|$)",
    re.IGNORECASE | re.MULTILINE,
)
_LINE = re.compile(r"(?P<seat>[NESW]\s*+:)?(?P<hands>[^:]*+)(?::(?P<digits>.*+))?")


def _decoder(values: dict[int, int], otherwise: int) -> bytes:
    """A table for `bytes.translate` that takes either case."""
    return bytes(values.get(letter, otherwise) for letter in bytes(range(256)).upper())


_RANK_VALUES = _decoder({ord(r): RANKS.index(r) for r in RANKS} | {ord("."): _DOT}, _NO_RANK)
DIGIT_VALUES = _decoder({digit: tricks for tricks, digit in enumerate(_HEX)}, INVALID)


def read_gib_text(text: str, report: Report) -> Listing | None:
    """One deal a line, with results or without; None unless one of the first lines is a deal."""
    if not (first_deal := _DEAL_LINE.search(text, 0, 2**16)):
        return None
    start = first_deal.start()
    # What comes before the first deal is a title, unless it has the dots of a damaged deal.
    opening = "\n".join(line * (line.count(".") >= 6) for line in text[:start].split("\n"))
    parts = [_read_block(opening, 1, report)]
    line = 1 + opening.count("\n")
    while start < len(text):
        block = text[start : text.find("\n", start + _BLOCK) + 1 or len(text)]
        parts.append(_read_block(block, line, report))
        start, line = start + len(block), line + block.count("\n")
    owners, tricks, solved, places = map(np.concatenate, zip(*parts, strict=True))
    if solved.any() and not solved.all():
        for place in places[~solved].tolist():
            report.add(place, "the line has no results, though others have")
        owners, tricks, places = owners[solved], tricks[solved], places[solved]
    return Listing(Deals(owners, tricks if solved.any() else None), report.file, places)


def _read_block(text: str, first_line: int, report: Report) -> list[NDArray[Any]]:
    """The owners, tricks, whether those mean anything, and the line of each deal in the text."""
    # The padding gives the last line a full row.
    data = np.frombuffer(text.encode("ascii", "replace") + b"\n" + b" " * _LINE_WIDTH, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    long = np.flatnonzero(ends - starts >= 48)  # three hands take that much room
    rows, widths = sliding_window_view(data, _LINE_WIDTH)[starts[long]], (ends - starts)[long]
    columns = np.ascontiguousarray(rows.T)

    owners, good = _regular_deals(columns)
    digits = _translated(columns[_DEAL_WIDTH + 1 :], DIGIT_VALUES).copy()
    solved = widths == _LINE_WIDTH
    has_results = (columns[_DEAL_WIDTH] == ord(":")) & (digits != INVALID).all(axis=0)
    good &= np.where(solved, has_results, widths == _DEAL_WIDTH)

    pending = ends > starts
    pending[long[good]] = False
    for index in np.flatnonzero(pending).tolist():
        line = text[starts[index] : ends[index]].strip()
        if not line or line.startswith(("#", "%", ";")):
            continue
        try:
            deal, results = _irregular_line(line)
        except (RecordError, DealError) as error:
            report.add(first_line + index, error)
            continue
        row = np.searchsorted(long, index)
        owners[row], good[row], solved[row] = deal.owners, True, bool(results)
        if results:
            digits[:, row] = list(results.encode().translate(DIGIT_VALUES))

    block = [owners, declarer_tricks(digits, _TEXT_LEADERS), solved, first_line + long]
    return block if good.all() else [array[good] for array in block]


def gib_text(deals: Deals) -> bytes:
    """The deals as GIB text, with results if they have them."""
    width = _DEAL_WIDTH if deals.tricks is None else _LINE_WIDTH
    lines = np.full((len(deals), width + 1), ord(" "), np.uint8)
    # Each hand picks its cards and the three dots out of the whole deck written as one hand.
    deck = np.frombuffer(".".join([RANKS[::-1]] * 4).encode(), np.uint8)
    high_first = deals.owners.reshape(-1, 4, 13)[:, :, ::-1].reshape(-1, 52)
    for place, seat in enumerate(_HAND_ORDER):
        picked = np.insert(high_first == seat, [13, 26, 39], True, axis=1)
        hands = np.broadcast_to(deck, picked.shape)[picked]
        lines[:, 17 * place : 17 * place + 16] = hands.reshape(-1, 16)
    if deals.tricks is not None:
        north_south = np.where([True, False, True, False], deals.tricks, 13 - deals.tricks)
        ordered = north_south[:, list(STRAIN_ORDER)][:, :, [s.right for s in _TEXT_LEADERS]]
        lines[:, _DEAL_WIDTH] = ord(":")
        lines[:, _DEAL_WIDTH + 1 : -1] = np.frombuffer(_HEX, np.uint8)[ordered.reshape(-1, 20)]
    lines[:, -1] = ord("\n")
    return lines.tobytes()


def read_gib_binary(data: bytes, report: Report) -> Listing | None:
    """Records of 26 bytes, numbered from 1; None for text, or if the first are mostly invalid."""
    head = data[: 100 * _BINARY.itemsize]
    _, _, dealt, scored = _binary_records(head)
    if not len(dealt) or min(head) >= 8 or (dealt & scored).mean() < 0.5:
        return None
    owners, digits, dealt, scored = _binary_records(data)
    good = dealt & scored
    for index in np.flatnonzero(~good).tolist():
        cause = "a result is over 13 tricks" if dealt[index] else "a hand doesn't hold 13 cards"
        report.add(index + 1, cause)
    if spare := len(data) % _BINARY.itemsize:
        report.add(len(good) + 1, f"the last record has {spare} of its {_BINARY.itemsize} bytes")
    tricks = declarer_tricks(digits[good].reshape(-1, 20).T, _HAND_ORDER)
    return Listing(Deals(owners[good], tricks), report.file, np.flatnonzero(good) + 1)


def _binary_records(data: bytes) -> tuple[Int8Array, _Bytes, _Mask, _Mask]:
    """Owners, North-South's tricks, and which records have valid hands and valid tricks."""
    records = np.frombuffer(data, _BINARY, len(data) // _BINARY.itemsize)
    pairs = np.unpackbits(records["suits"][..., ::-1], axis=2, count=26, bitorder="little")
    from_west = pairs[..., -2::-2] + 2 * pairs[..., ::-2]  # the ace has the lowest bits
    owners = ((from_west + 3) & 3).view(np.int8).reshape(-1, 52)
    digits = (records["tricks"][..., None] >> np.arange(0, 16, 4, dtype="u1") & 15).astype(np.uint8)
    dealt = np.all([np.count_nonzero(owners == seat, axis=1) == 13 for seat in range(4)], axis=0)
    return owners, digits, dealt, np.asarray((digits <= 13).all(axis=(1, 2)))


def declarer_tricks(north_south: _Bytes, leaders: tuple[Seat, ...]) -> Int8Array:
    """(n, 5, 4) tricks from (20, n) digits, with that order of leaders in each strain."""
    order = [
        4 * STRAIN_ORDER.index(strain) + leaders.index(declarer.left)
        for strain in Strain
        for declarer in Seat
    ]
    tricks = north_south[order].view(np.int8)
    tricks[1::2] = 13 - tricks[1::2]
    return np.ascontiguousarray(tricks.T).reshape(-1, 5, 4)


def _translated(characters: _Bytes, table: bytes) -> _Bytes:
    return np.frombuffer(characters.tobytes().translate(table), np.uint8).reshape(characters.shape)


def _regular_deals(columns: _Bytes) -> tuple[Int8Array, _Mask]:
    """Owners from lines whose hands are 16 characters each, and which lines really are such."""
    good = np.asarray((columns[16:_DEAL_WIDTH:17] == ord(" ")).all(axis=0))
    values = _translated(columns[: _DEAL_WIDTH + 1], _RANK_VALUES).reshape(4, 17, len(good))
    held = np.zeros((4, len(good)), np.uint64)  # a bit for each card, in the hands from West
    suit_start = np.zeros(held.shape, np.uint8)
    for place in range(16):
        held |= np.uint64(1) << (suit_start + values[:, place])
        suit_start += (values[:, place] == _DOT) * np.uint8(13)
    good &= ((suit_start == 39) & (np.bitwise_count(held) == 13)).all(axis=0)
    good &= np.bitwise_or.reduce(held) == 2**52 - 1
    octets = (held[0] | held[2:]).astype("<u8")[..., None].view(np.uint8)
    east_or_west, south_or_west = np.unpackbits(octets, axis=2, count=52, bitorder="little")
    return (east_or_west + 2 * south_or_west).view(np.int8), good


def _irregular_line(line: str) -> tuple[Deal, str]:
    parts = _LINE.fullmatch(line.upper())
    if parts is None or "." not in line:
        raise RecordError(f"{quoted(line)} is not a deal")
    deal = Deal.from_pbn((parts["seat"] or "W:") + parts["hands"])
    digits = "".join((parts["digits"] or "").split())
    if digits and not re.fullmatch(r"[0-9A-D]{20}", digits):
        raise RecordError(f"{quoted(digits)} is not 20 results, each a hex digit from 0 to D")
    return deal, digits

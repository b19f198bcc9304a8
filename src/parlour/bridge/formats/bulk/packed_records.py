"""Binary files with two bits a card and four a result: GIB's, Pavlicek's and pgx's."""

from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from parlour.bridge.cards import DECK, Seat, Strain
from parlour.bridge.deals import Deals, Int8Array, well_dealt
from parlour.bridge.formats.content import read_part
from parlour.bridge.formats.listing import Listing
from parlour.bridge.formats.problems import NoDealsError, Report
from parlour.study.errors import DataError

_Bytes = NDArray[np.uint8]
_Mask = NDArray[np.bool_]

_BLOCK = 2**13  # records at a time: the working arrays stay in the processor's cache
_SAMPLE = 2600  # the bytes that decide whether a file is of this kind


@dataclass(frozen=True)
class _Layout:
    """The bit at which each of `owners` and `tricks` starts, counting each byte from its lowest."""

    size: int
    cards: list[int]
    results: list[int]
    first_seat: Seat = Seat.W  # the one that is written as 0
    for_north_south: bool = False

    def records(self, data: bytes) -> _Bytes:
        count = len(data) // self.size
        return np.frombuffer(data, np.uint8, count * self.size).reshape(count, self.size)

    def unpack(self, records: _Bytes) -> tuple[Int8Array, Int8Array, _Mask]:
        """Owners, tricks, and which records are possible."""
        owners, tricks = np.empty((len(records), 52), "i1"), np.empty((len(records), 5, 4), "i1")
        good = np.empty(len(records), bool)
        for start in range(0, len(records), _BLOCK):
            rows = slice(start, start + _BLOCK)
            columns = np.ascontiguousarray(records[rows].T)
            owners[rows] = (_fields(columns, self.cards) + int(self.first_seat) & 3).T
            results = _fields(columns, self.results) & 15
            good[rows] = well_dealt(owners[rows]) & (results <= 13).all(axis=0)
            if self.for_north_south:
                results[1::2] = 13 - results[1::2]
            tricks[rows] = results.T.reshape(-1, 5, 4)
        return owners, tricks, good

    def fits(self, head: bytes) -> bool:
        """Whether a file's first bytes are not text, and most records in them are possible."""
        if head.isascii() or len(head) < self.size:
            return False
        return bool(self.unpack(self.records(head))[2].mean() >= 0.5)


def _in_big_endian(word: int, size: int, bit: int) -> int:
    return 8 * (size * (word + 1) - 1 - bit // 8) + bit % 8


_RESULTS = [(strain, seat) for strain in Strain for seat in Seat]
_GIB = _Layout(
    26,
    [_in_big_endian(card.suit, 4, 2 * (12 - card.rank)) for card in DECK],
    # No-trump comes first, and each strain goes by leader, from West.
    [_in_big_endian(8 + (strain + 1) % 5, 2, 4 * seat.partner) for strain, seat in _RESULTS],
    for_north_south=True,
)
_ZRD = _Layout(
    23,
    [2 * (13 * card.suit + 12 - card.rank) for card in DECK],
    [104 + 16 * ((strain + 1) % 5) + 4 * seat.left for strain, seat in _RESULTS],
)
_PGX = _Layout(  # a deal's four words of cards, then its four of results
    32,
    [32 * card.suit + 2 * (12 - (card.rank + 1) % 13) for card in DECK],
    [128 + 32 * seat + 4 * ((strain + 1) % 5) for strain, seat in _RESULTS],
    first_seat=Seat.N,
)


def read_packed(stream: IO[bytes], report: Report, n: int | None) -> Listing | None:
    """The deals of a binary file, or None if it is none of these. Records count from 1.

    Of a `.zrd` or `.npy` file, only what holds the first `n` deals is read.
    """
    head = stream.read(_SAMPLE)
    stream.seek(0)
    if head.startswith(b"\x93NUMPY"):
        return _read_pgx(stream, report, n)
    named_zrd = report.file.lower().endswith((".zrd", ".zrd.gz"))
    if not named_zrd and _GIB.fits(head):
        return _read_gib(read_part(stream, report.file), report)
    return _read_zrd(stream, report, n) if named_zrd or _ZRD.fits(head) else None


def _read_gib(data: bytes, report: Report) -> Listing:
    owners, tricks, good = _GIB.unpack(_GIB.records(data))
    for index in np.flatnonzero(~good).tolist():
        report.add(index + 1, _cause(owners[index]))
    if spare := len(data) % _GIB.size:
        report.add(len(good) + 1, f"the last record has {spare} of its {_GIB.size} bytes")
    return Listing(Deals(owners[good], tricks[good]), report.file, np.flatnonzero(good) + 1)


def _read_zrd(stream: IO[bytes], report: Report, n: int | None) -> Listing:
    data, size = b"", None if n is None else n * _ZRD.size
    while True:
        data += read_part(stream, report.file, size, len(data))
        records = _ZRD.records(data)
        places = np.flatnonzero(records[:, :4].any(axis=1))[:n]  # four zeros mark a separator
        if size is None or len(places) == n or len(data) < size:
            break
        size *= 2
    if (spare := len(data) % _ZRD.size) and len(places) != n:
        raise _refusal(report, len(records), f"the file ends after {spare} of its 23 bytes")
    records = records if len(places) == len(records) else records[places]
    return _listing(*_ZRD.unpack(records), places, report)


def _read_pgx(stream: IO[bytes], report: Report, n: int | None) -> Listing:
    try:
        is_first = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, fortran_order, dtype = read_header(stream)
    except Exception as error:  # NumPy's parser has many ways to fail
        raise DataError(f"{report.file}: a damaged NumPy file ({error})") from None
    if shape[::2] != (2, 4) or len(shape) != 3 or dtype.kind not in "iu" or dtype.itemsize < 4:
        raise NoDealsError(
            f"{report.file}: no deal found; the array is {dtype} of shape {shape}, and pgx's deals "
            "are int32 of shape (2, n, 4). For an array of owners, use Deals(np.load(path))"
        )
    if fortran_order or shape[1] < 0:
        raise DataError(f"{report.file}: save the array again, through np.ascontiguousarray")
    count, width = shape[1] if n is None else min(n, shape[1]), 4 * dtype.itemsize
    results_start = stream.tell() + shape[1] * width
    halves = [read_part(stream, report.file, count * width)]
    stream.seek(min(results_start, 2**40))
    halves.append(read_part(stream, report.file, count * width))
    if (whole := len(halves[1]) // width) < count:
        raise _refusal(report, whole, "the file ends before its results")
    cards, results = (np.frombuffer(half, dtype).reshape(-1, 4) for half in halves)
    words = np.concatenate([cards, results], axis=1, dtype="<u4", casting="unsafe")
    # Stray high bits make a record impossible: say so in the bits that are read.
    words[(cards >> 26).any(axis=1)], words[(results >> 20).any(axis=1), 4] = 0, 15
    return _listing(*_PGX.unpack(words.view(np.uint8)), np.arange(count), report)


def _listing(
    owners: Int8Array, tricks: Int8Array, good: _Mask, places: NDArray[np.intp], report: Report
) -> Listing:
    if not good.all():
        first = int(good.argmin())
        raise _refusal(report, int(places[first]), _cause(owners[first]))
    owners.flags.writeable = tricks.flags.writeable = False  # so that Deals needs no copy
    return Listing.partly_solved(Deals(owners, tricks), places + 1, report)


def _fields(columns: _Bytes, starts: list[int]) -> _Bytes:
    """A row for each field, with its bits lowest and those above it left in."""
    byte, bit = np.divmod(starts, 8)
    return np.asarray(columns[byte] >> bit.astype(np.uint8)[:, None])


def _cause(owners: Int8Array) -> str:
    dealt = well_dealt(owners[None])[0]
    return "a result is over 13 tricks" if dealt else "a hand doesn't hold 13 cards"


def _refusal(report: Report, index: int, cause: str) -> DataError:
    return DataError(f"{report.file}: record {index + 1}: {cause}")

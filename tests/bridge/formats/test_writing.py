import io
import re
from dataclasses import replace

import numpy as np
import pytest
from endplay.parsers import pbn as endplay_pbn
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.bridge import Board, Card, Contract, Deal, Deals, Seat, Strain, random_deals
from parlour.bridge.formats import read_boards, read_deals, write_gib, write_pbn
from parlour.bridge.formats.auction import BIDS, outcome
from parlour.bridge.formats.writing import pbn_text

DEALS = st.integers(0, 10**6).map(lambda seed: random_deals(1, seed)[0])
TABLES = st.tuples(*[st.tuples(*[st.integers(0, 13)] * 4)] * 5)
EVENTS = st.text('#?"\\[]{};%|“<=é a1', max_size=8).map(str.strip).filter("?".__ne__)


@st.composite
def boards(draw, irregular=True):
    board = Board(
        draw(DEALS),
        tricks=draw(st.none() | TABLES),
        vulnerability=draw(st.sampled_from([None, "None", "NS", "EW", "All"])),
        event=draw(EVENTS) if irregular else "Pairs",
        number=draw(st.none() | st.integers(1, 999)),
        dealer=draw(st.none() | st.sampled_from(Seat)),
    )
    if board.dealer is None:
        return board
    calls = []
    for choice in draw(st.lists(st.integers(0, 4), max_size=12)):
        if len(calls) < outcome(calls, board.dealer).length:
            legal = [c for c in ("Pass", "X", "XX", *BIDS) if not outcome([*calls, c], 0).fault]
            calls.append(legal[choice])
    contract, declarer, length, _ = outcome(calls, board.dealer)
    if len(calls) < length and draw(st.booleans()):
        return replace(board, auction=tuple(calls))
    board = replace(board, auction=(*calls, *["Pass"] * (length - len(calls))))
    if contract is None:
        return board
    if irregular and draw(st.booleans()):
        declarer = declarer.partner
    return replace(
        board,
        auction=draw(st.sampled_from([board.auction, ()])),
        contract=contract,
        declarer=declarer,
        lead=draw(st.none() | st.sampled_from(board.deal.hand(declarer.left))),
        result=draw(st.none() | st.integers(0, 13)),
    )


@given(st.lists(boards(), min_size=1, max_size=3))
def test_pbn_reads_back_as_written(read, written):
    assert read(pbn_text(written)) == written


@settings(max_examples=50)
@given(st.lists(boards(irregular=False), min_size=1, max_size=3))
def test_endplay_reads_our_pbn(written):
    theirs = endplay_pbn.load(io.StringIO(pbn_text(written)))
    assert [Deal.from_pbn(board.deal.to_pbn()) for board in theirs] == [
        board.deal for board in written
    ]
    assert [len(board.auction) for board in theirs] == [len(board.auction) for board in written]


@settings(max_examples=25)
@given(st.lists(st.tuples(DEALS, TABLES), min_size=1, max_size=3), st.booleans())
def test_gib_reads_back_as_written(saved, pairs, solved):
    deals = Deals([deal.owners for deal, _ in pairs], [t for _, t in pairs] if solved else None)
    assert read_deals(write_gib(saved(""), deals), strict=True).checksum == deals.checksum


@pytest.mark.parametrize("write", [write_pbn, write_gib])
def test_writers_take_deals_and_boards_and_gzip_by_name(tmp_path, write):
    deals = Deals(random_deals(2).owners, np.full((2, 5, 4), 6))
    path = write(tmp_path / "deals.gz", deals)
    assert path.read_bytes().startswith(b"\x1f\x8b")
    assert read_deals(write(path, read_boards(path))).checksum == deals.checksum
    assert read_boards(write(path, deals[0])) == [Board(deals[0])]
    with pytest.raises(TypeError, match="a path, then boards"):
        write(deals, path)


@pytest.mark.parametrize("dealer", Seat)
def test_export_format_starts_the_deal_from_the_dealer_and_has_every_tag(dealer):
    board = Board(random_deals(1)[0], dealer, number=1)
    text = pbn_text(board)
    hand = ".".join(board.deal.holding(dealer, suit) for suit in range(4))
    assert "% EXPORT" in text
    assert f'[Deal "{dealer}:{hand} ' in text
    assert " ".join(re.findall(r"^\[(\w+)", text, re.MULTILINE)) == (
        "Event Site Date Board West North East South Dealer Vulnerable Deal Scoring "
        "Declarer Contract Result"
    )
    assert "% EXPORT" not in pbn_text(replace(board, number=None))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.npz", b"PK"),
        ("a", b"PK"),
        ("a.PBN", b"% PBN"),
        ("a.gib", b"QJ7.A8543"),
        ("a.csv", b"north,east"),
        ("a.csv.gz", b"\x1f\x8b"),
    ],
)
def test_deals_are_saved_as_the_suffix_says(tmp_path, name, start):
    deals = Deals(random_deals(3).owners, np.arange(60).reshape(3, 5, 4) % 14)
    path = deals.save(tmp_path / name)
    assert path.read_bytes().startswith(start)
    assert Deals.load(path).checksum == read_deals(path).checksum == deals.checksum


@pytest.mark.parametrize("name", ["a.lin", "a.xlsx", "a.zrd", "a.npy", "a.npz.gz", "a.gz"])
def test_a_suffix_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=f"{name}: deals can be saved only as .npz, .pbn"):
        random_deals(1).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_event_cannot_add_tags(read):
    board = Board(random_deals(1)[0], event='x"]\n\n[Board "5"]')
    assert read(pbn_text(board)) == [replace(board, event='x"]  [Board "5"]')]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"contract": Contract(8, Strain.S)}, "8S is not a contract"),
        ({"vulnerability": "Both"}, "vulnerability must be"),
        ({"result": 14}, "a result is from 0 to 13"),
        ({"tricks": ((1, 2),)}, "5 rows of 4"),
        ({"lead": Card.parse("SA")}, "nobody is declarer"),
        ({"dealer": Seat.N, "auction": ("1Z",)}, "'1Z' is not a call"),
        ({"dealer": Seat.N, "auction": ("1S", *["Pass"] * 3), "declarer": Seat.E}, "makes North"),
    ],
)
def test_a_board_that_could_not_be_read_back_is_refused(tmp_path, fields, cause):
    with pytest.raises(ValueError, match=f"board 0 can't be written: .*{cause}"):
        write_pbn(tmp_path / "out.pbn", Board(random_deals(1)[0], **fields))
    assert not list(tmp_path.iterdir())

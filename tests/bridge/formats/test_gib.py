import struct

import numpy as np
import pytest

from parlour.bridge import Deal, Deals, Seat, Strain, random_deals, solve
from parlour.bridge.formats import read_deals, write_gib

HANDS = "K82.T.KQJ.KQJT32 AQT9543.A842.AT. J6.Q763.432.A974 7.KJ95.98765.865"
LINE = f"{HANDS}:7787BBBBBBCBA9A94444"
STRAINS = [Strain.NT, Strain.S, Strain.H, Strain.D, Strain.C]


def made_up(n):
    return Deals(random_deals(n, 3).owners, np.random.default_rng(0).integers(14, size=(n, 5, 4)))


def north_south(table, strain, leader):
    declarer = Seat[leader].right
    return int(table[strain][declarer] if declarer.name in "NS" else 13 - table[strain][declarer])


def as_line(deal, table):
    north, east, south, west = str(deal)[2:].split()
    digits = (f"{north_south(table, s, leader):X}" for s in STRAINS for leader in "SENW")
    return f"{west} {north} {east} {south}:{''.join(digits)}\n"


def as_record(deal, table):
    suits = [
        sum("WNES".index("NESW"[seat]) << 2 * place for place, seat in enumerate(owners[::-1]))
        for owners in deal.owners.reshape(4, 13)
    ]
    tricks = [
        sum(north_south(table, strain, leader) << 4 * place for place, leader in enumerate("WNES"))
        for strain in STRAINS
    ]
    return struct.pack(">4I5H", *suits, *tricks)


def test_a_line_means_what_the_solver_finds(saved):
    deals = read_deals(saved(LINE))
    assert deals[0] == Deal.from_pbn(f"W:{HANDS}")
    assert np.array_equal(deals.tricks, solve(deals, n_jobs=1))


def test_text_and_binary_agree_with_plain_encoders(saved, tmp_path, monkeypatch):
    monkeypatch.setattr("parlour.bridge.formats.bulk.gib_text._BLOCK", 1000)
    deals = made_up(50)
    text = "".join(map(as_line, deals, deals.tricks))
    assert write_gib(tmp_path / "out", deals).read_text() == text
    for content in (text, b"".join(map(as_record, deals, deals.tricks))):
        assert read_deals(saved(content), strict=True).checksum == deals.checksum


@pytest.mark.parametrize(
    "line",
    [
        LINE.lower(),
        f"  {LINE}\t",
        LINE.replace(" ", "\t"),
        LINE.replace(":", " : "),
        LINE.replace("T", "10"),
        LINE.replace("AT. ", "AT.- "),
        LINE.replace(".", ". "),
        f"W:{LINE}",
        f"# a comment\n{LINE}",
    ],
)
def test_untidy_lines(read, line):
    (board,) = read(LINE)
    assert read(line) == [board]
    assert read(f"{LINE}\n{line}\n{LINE}") == [board] * 3


@pytest.mark.parametrize("line", [HANDS, f"{HANDS}:", f"w:{HANDS}", f"W:{HANDS}:"])
def test_lines_without_results_are_unsolved_deals(saved, line):
    deals = read_deals(saved(f"{line}\n{line}\n"), strict=True)
    assert (list(deals), deals.tricks) == ([Deal.from_pbn(f"W:{HANDS}")] * 2, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE.replace("K82", "A82"), "SA is dealt twice, to West and to North"),
        (LINE.replace("K82", "KK2"), "West holds SK twice"),
        (LINE.replace("K82", "Z82"), "West's hand has 'Z'"),
        (LINE.replace("K82.", "K.2."), "four hands"),
        (LINE.replace("4444", "444E"), "is not 20 results"),
        (LINE[:-1], "is not 20 results"),
        (HANDS, "has no results, though others have"),
        (LINE[:20], "four hands"),
        ("oops", "'oops' is not a deal"),
    ],
)
@pytest.mark.parametrize("block", [1, 1000])
def test_a_bad_line_is_reported_and_the_rest_load(salvage, monkeypatch, block, line, cause):
    monkeypatch.setattr("parlour.bridge.formats.bulk.gib_text._BLOCK", block)
    boards, (problem,) = salvage(f"{LINE}\n\n{line}\n{LINE}\n")
    assert [board.source.rpartition(":")[2] for board in boards] == ["1", "4"]
    assert problem.startswith("3: ")
    assert cause in problem


def test_lists_that_name_or_imply_other_seats(read):
    (board,) = read(HANDS)
    west, north, east, south = HANDS.split()
    dealt = f"n {north} e {east} s {south} w {west} \n"
    assert read(f"{dealt}{dealt}Generated 2 hands\nTime needed 0.1 sec\n") == [board] * 2
    assert read(
        "W:" + " ".join("S{}.H{}.D{}.C{}".format(*h.split(".")) for h in HANDS.split())
    ) == [board]

    bens = f"{north} {east} {south} {west}\n"
    first, second, third = read(f"{bens}E N-S P 1N P P P\n{bens}S Both\n{bens}")
    assert first.deal == second.deal == third.deal == board.deal
    assert (str(first.contract), first.declarer, first.vulnerability) == ("1NT", Seat.S, "NS")
    assert (second.dealer, second.auction, third.source[-2:]) == (Seat.S, (), ":5")


def test_bad_binary_records(salvage):
    deals = made_up(6)
    records = list(map(as_record, deals, deals.tricks))
    records[1], records[2], records[5] = bytes(26), records[2][:-1] + b"\xff", records[5][:9]
    boards, problems = salvage(b"".join(records))
    assert [board.deal for board in boards] == list(deals[[0, 3, 4]])
    assert problems == [
        "2: a hand doesn't hold 13 cards (skipped)",
        "3: a result is over 13 tricks (skipped)",
        "6: the last record has 9 of its 26 bytes (skipped)",
    ]


# The first two have a void at the start and at the end of their line.
UNDOTTED = [
    Deal.from_pbn("N:.T85.T87543.K843 J962.J973.QJ.T65 543.AK2.AK92.QJ2 AKQT87.Q64.6.A97"),
    Deal.from_pbn("W:AQT9543.A842.AT. J6.Q763.432.A974 7.KJ95.98765.865 K82.T.KQJ.KQJT32"),
    *random_deals(30),
]


def undotted(deal, hand, between):
    return between.join(hand.format(*cards.split(".")) for cards in str(deal)[2:].split())


@pytest.mark.parametrize("tidy", [str, str.strip, str.lower, "  {}  ".format])
@pytest.mark.parametrize(
    ("hand", "between"),
    [
        ("♠{}♥{}♦{}♣{}", " "),
        ("♠ {} ♥ {} ♦ {} ♣ {}", "\t"),
        *(("{} {} {} {}", bar) for bar in ("|", " | ", "| ", " |")),
    ],
)
def test_lines_without_dots_start_from_north(read, hand, between, tidy):
    lines = [tidy(undotted(deal, hand, between)) for deal in UNDOTTED]
    assert [board.deal for board in read("\n".join([*lines, "Tries: 32"]))] == UNDOTTED


@pytest.mark.parametrize(("row", "bar"), [("{}|", "|"), ("| {} |", " | ")])
def test_bars_may_frame_the_hands_as_in_markdown(read, row, bar):
    lines = [row.format(undotted(deal, "{} {} {} {}", bar)) for deal in UNDOTTED]
    text = "\n".join(["```", "Monday|||", lines[0], "|---|---|---|---|", *lines[1:], "```"])
    assert [board.deal for board in read(text)] == UNDOTTED


def test_a_header_outranks_the_usual_first_seat(read):
    deal = random_deals(1)[0]
    (board,) = read("West|North|East|South\n" + undotted(deal, "{} {} {} {}", "|"))
    assert board.deal.hand(Seat.W) == deal.hand(Seat.N)


def test_a_damaged_first_line_without_dots_is_no_title(salvage):
    first, second = (undotted(deal, "{} {} {} {}", "|") for deal in UNDOTTED[:2])
    boards, (problem,) = salvage(f"{first.replace('K843', 'K84?')}\n{second}")
    assert (len(boards), problem[:16]) == (1, "1: North's hand ")

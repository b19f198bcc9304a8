import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.bridge import Deals, Seat, Strain, load_deals, random_deals
from parlour.study import DataError

DEALS = load_deals(n=4)
FRAME = DEALS.to_frame()
CSV = FRAME.to_csv(index=False)
HEADER, *ROWS = CSV.splitlines(keepends=True)


def test_the_columns_mean_what_they_say():
    assert list(FRAME.columns[:6]) == [
        "north",
        "east",
        "south",
        "west",
        "north_spades",
        "north_hearts",
    ]
    assert "N:" + " ".join(FRAME.iloc[1, :4]) == str(DEALS[1])
    assert FRAME["west_notrump"].tolist() == DEALS.tricks[:, Strain.NT, Seat.W].tolist()
    assert FRAME["east_diamonds"].tolist() == DEALS.tricks[:, Strain.D, Seat.E].tolist()


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(0, 4), st.booleans())
def test_a_frame_and_its_csv_read_back(tmp_path_factory, seed, n, solved):
    tricks = np.random.default_rng(seed).integers(14, size=(n, 5, 4)) if solved and n else None
    deals = Deals(random_deals(n, seed).owners, tricks)
    assert Deals.from_frame(deals.to_frame()).checksum == deals.checksum
    if n:
        path = deals.save(tmp_path_factory.getbasetemp() / "rows.csv")
        assert load_deals(path, strict=True).checksum == deals.checksum
        assert Deals.from_frame(pd.read_csv(path)).checksum == deals.checksum


FLOATS = FRAME.astype(dict.fromkeys(FRAME.columns[4:], float))
RESAVED = {
    "semicolons": CSV.replace(",", ";"),
    "tabs in UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "a mark of byte order": CSV.encode("utf-8-sig"),
    "upper case": CSV.upper(),
    "lower case": CSV.lower(),
    "headings in words": HEADER.replace("_", " ").title().replace("Notrump", "NT") + "".join(ROWS),
    "empty rows": CSV.replace("\n", "\n" + "," * 23 + "\n\n"),
    "a title": f'sep=,\n"Deal, north and all: 1.2.2024."{"," * 23}\n\n{CSV}',
    "a first column": CSV.replace("north,", "id,north,").replace("\n", "\n7,") + "," * 23,
    "the header again": CSV + HEADER,
    "padding": CSV.replace(",", " , "),
    "all quoted": FRAME.to_csv(quoting=1),
    "decimal commas": FLOATS.to_csv(sep=";", decimal=","),
    "columns in another order": FRAME.iloc[:, ::-1].to_csv(),
    "notes": FRAME.assign(deal=range(4), note="md|x,\nsee handviewer.html?lin=").to_csv(),
    "whole deals": FRAME.iloc[:, 4:].assign(Deal=list(map(str, DEALS))).to_csv(),
    "exponents": FLOATS.to_csv(float_format="%.2E"),
    "no-break spaces": CSV.replace(",", ",\xa0"),
    "tens": CSV.replace("T", "10"),
}


@pytest.mark.parametrize("content", RESAVED.values(), ids=RESAVED)
def test_a_table_saved_another_way_gives_the_same_deals(saved, content):
    assert load_deals(saved(content), strict=True).checksum == DEALS.checksum


def test_headings_say_whose_the_hands_of_a_list_are(saved):
    text = FRAME.iloc[:, :4].to_csv(sep=" ", index=False)
    assert list(load_deals(saved(text), strict=True)) == list(DEALS)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("south,", "sud,", "no columns are named south"),
        ("east_clubs", "ost_treff", "no columns are named east_clubs"),
        ("east_clubs", "east_hearts", "2 columns are named east_hearts"),
        (ROWS[1], ROWS[1].replace(",11,", ',"11,', 1), "boards:3: .*is a quote never closed"),
        (ROWS[1], ROWS[1][1:], "boards:3: North holds 12 cards"),
        (ROWS[1], ROWS[1].replace(",11,", ",1,1,", 1), "boards:3: the row has 25 cells for 24"),
        (ROWS[1], ROWS[1].replace(",11,", ",11.5,", 1), "boards:3: north_spades is '11.5', not"),
        (ROWS[1], ROWS[1].replace(",11,", ",,", 1), "boards:3: north_spades is '', not"),
    ],
)
def test_what_is_wrong_is_named(saved, old, new, cause):
    with pytest.raises(DataError, match=cause):
        load_deals(saved(CSV.replace(old, new)), strict=True)


def test_a_bad_result_costs_only_its_table(salvage):
    boards, problems = salvage(CSV.replace(ROWS[1], ROWS[1].replace(",11,", ",14,", 1)))
    assert [board.deal for board in boards] == list(DEALS)
    assert [board.tricks is None for board in boards] == [False, True, False, False]
    assert problems[0].startswith("3: north_spades is '14'")


def test_a_table_of_players_is_no_table_of_deals(saved):
    with pytest.raises(DataError, match="no deal found in"):
        load_deals(saved("North,East,South,West\nAnn,Bob,Cy,Di\n"))


def test_a_bad_frame_names_the_row_or_column():
    frame = FRAME.set_axis(list("abcd"))
    with pytest.raises(ValueError, match="the frame, row c: West holds 12 cards"):
        Deals.from_frame(frame.replace(frame.west["c"], frame.west["c"][1:]))
    with pytest.raises(ValueError, match="no columns are named north"):
        Deals.from_frame(frame.drop(columns="north"))
    with pytest.raises(ValueError, match="row b: no hands"):
        Deals.from_frame(frame.iloc[:, :4].drop("b").reindex(frame.index))
    with pytest.raises(TypeError, match="DataFrame"):
        Deals.from_frame("deals.csv")


def test_tables_of_zeros_are_unsolved(saved, salvage):
    zeros = FRAME.copy()
    zeros.iloc[:, 4:] = 0
    assert load_deals(saved(zeros.to_csv()), strict=True).tricks is None
    assert Deals.from_frame(zeros).tricks is None
    boards, (problem,) = salvage(pd.concat([FRAME[:3], zeros[3:]]).to_csv())
    assert [board.tricks is None for board in boards] == [False, False, False, True]
    assert problem.startswith("5: 1 of 4 deals have no results")


@pytest.mark.parametrize(
    "second",
    [
        FRAME[["west", "north", "east", "south", *FRAME.columns[4:]]],
        FRAME.iloc[:, ::-1].assign(table=1),
        FRAME.iloc[:, 4:].assign(deal=list(map(str, DEALS))),
    ],
)
def test_files_joined_together_each_keep_their_own_header(saved, second):
    text = FRAME[:2].to_csv(index=False) + second[2:].to_csv(index=False)
    assert load_deals(saved(text), strict=True).checksum == DEALS.checksum


@pytest.mark.parametrize("row", ["{},6,10,7", "12;{};9,5", '"{}"\t7', "Monday, {} ,"])
def test_deals_that_name_their_seats_need_no_header(read, row):
    text = "\n".join(row.format(deal.to_pbn(seat)) for deal, seat in zip(DEALS, Seat, strict=True))
    assert [board.deal for board in read(f"Our deals\n{text}")] == list(DEALS)


def test_with_no_header_a_damaged_first_row_is_no_title(salvage):
    boards, (problem,) = salvage(f"Our deals\n{str(DEALS[0])[2:]},6\n{DEALS[1]},7")
    assert [board.deal for board in boards] == [DEALS[1]]
    assert problem.startswith("2: a deal starts with the seat")


def test_the_reviews_double_dummy_table_loads_with_its_tricks(saved):
    tricks = {f"{seat} {s}": DEALS.tricks[:, s, seat] for seat in Seat for s in Strain}
    table = pd.DataFrame({"board": range(1, 5), "deal": list(map(str, DEALS))} | tricks)
    assert load_deals(saved(table.to_csv(index=False)), strict=True).checksum == DEALS.checksum
    assert load_deals(saved(FRAME.assign(NS=420).to_csv()), strict=True).checksum == DEALS.checksum

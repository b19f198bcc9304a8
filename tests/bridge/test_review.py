import csv
import io
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from parlour.bridge import Board, Contract, Deal, Deals, Seat, Strain, load_deals, random_deals
from parlour.bridge.formats import read_boards, write_pbn
from parlour.bridge.formats.auction import outcome
from parlour.bridge.points import WORK
from parlour.experiments.your_boards.board_review import (
    annotated_pbn,
    double_dummy_table,
    points_table,
    review_table,
    with_tables,
)
from parlour.experiments.your_boards.count_ranking import BASELINE, count_errors, ranking
from parlour.experiments.your_boards.review_pictures import (
    counts_figure,
    gallery_html,
    margins_figure,
)
from parlour.experiments.your_boards.sample_session import sample_boards
from parlour.study.files import csv_text

DEAL = Deal.from_pbn("N:AQT9543.A842.AT. J6.Q763.432.A974 7.KJ95.98765.865 K82.T.KQJ.KQJT32")
TABLE = ((11, 2, 11, 2), (11, 2, 11, 1), (9, 3, 9, 3), (4, 9, 4, 9), (7, 6, 7, 5))
RECORD = Board(DEAL, Seat.N, tricks=TABLE, vulnerability="EW")
PARTSCORE = replace(RECORD, contract=Contract(2, Strain.S), declarer=Seat.N, result=10)
SACRIFICE = replace(RECORD, contract=Contract(5, Strain.C, 1), declarer=Seat.W)


def test_contracts_are_judged_by_the_table_and_par():
    table = review_table([PARTSCORE, SACRIFICE, replace(RECORD, auction=("Pass",) * 4), RECORD])
    judged = table[["makeable", "margin", "NS score", "NS IMPs over par"]].astype(object)
    assert judged.where(judged.notna(), None).to_numpy().tolist() == [
        [11, 3, 200, -6],
        [9, -2, 500, 2],
        [None, None, 0, -10],
        [None, None, None, None],
    ]
    assert set(table["NS par score"]) == {450}
    assert table.loc[0, ["N points", "E points", "S points", "W points"]].tolist() == [14, 7, 4, 15]
    assert double_dummy_table([RECORD]).loc[0, ["E H", "W H", "N NT"]].tolist() == [2, 1, 7]
    assert points_table([RECORD]).loc[0, ["N Work", "W Bamberger"]].tolist() == [14, 23]


def test_only_deals_without_a_table_are_solved():
    other = Board(random_deals(1)[0], tricks=((1,) * 4,) * 5)  # wrong, so solving would show
    boards = with_tables([Board(DEAL), other, Board(other.deal), Board(DEAL)], n_jobs=1)
    assert [board.tricks for board in boards] == [TABLE, other.tricks, other.tricks, TABLE]


def test_annotated_pbn_reads_back(tmp_path):
    text = annotated_pbn([PARTSCORE, RECORD])
    assert text.count('[OptimumScore "NS 450"]') == 2
    (tmp_path / "out.pbn").write_text(text)
    assert read_boards(tmp_path / "out.pbn", strict=True) == [PARTSCORE, RECORD]


def test_the_sample_is_legal_and_sensible(tmp_path):
    boards = sample_boards(load_deals(n=200))
    assert read_boards(write_pbn(tmp_path / "sample.pbn", boards), strict=True) == boards
    assert not any(outcome(board.auction, board.dealer).fault for board in boards)
    assert all(board.passed_out or board.lead for board in boards)
    assert 0.5 < (review_table(boards)["margin"].dropna() >= 0).mean() < 0.95


def paid_by_work_points(deals):
    """Made-up results: a side takes a trick for every three points."""
    points = WORK(deals)
    tricks = np.round((points + np.roll(points, 2, axis=1)) / 3)
    return Deals(deals.owners, np.repeat(tricks[:, None], 5, axis=1))


def test_the_count_that_sets_the_tricks_ranks_first():
    deals = paid_by_work_points(random_deals(300))
    table = ranking(count_errors(deals[:100], deals, "no-trump"))
    assert (table.index[0], table.index[-1]) == ("Work", BASELINE)
    assert table.loc["Work", "error"] < 1 / 3
    assert table.loc[BASELINE, "behind low"] > 0


def test_the_deals_judged_do_not_fit_the_lines():
    deals = load_deals(n=60)
    apart = count_errors(deals[:30], deals[30:], "best suit")
    assert count_errors(deals[:30], deals, "best suit").equals(apart)
    with pytest.raises(ValueError, match="other than those being judged"):
        count_errors(deals, deals, "best suit")


def test_one_board_is_enough_to_draw():
    deals = load_deals(n=50)
    table = ranking(count_errors(deals[:1], deals, "no-trump"))
    assert table["low"].isna().all()
    counts = counts_figure({"no-trump": table})
    assert [label.get_text() for label in counts.axes[0].get_yticklabels()] == list(table.index)
    (bar,) = margins_figure(review_table([SACRIFICE])["margin"]).axes[0].patches
    assert bar.get_center()[0] == pytest.approx(-2)
    plt.close("all")


def test_an_event_stays_text_in_pages_and_csv():
    boards = [replace(SACRIFICE, event="<script>"), replace(RECORD, event="=1+1")]
    table = review_table(boards)
    page = gallery_html(boards, table)
    assert "5CX has a margin of -2" in page
    for html in (page, table._repr_html_()):
        assert "&lt;script&gt;" in html
        assert "<script>" not in html
    rows = csv.DictReader(io.StringIO(csv_text(table)))
    assert [row["event"] for row in rows] == ["<script>", "'=1+1"]

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from parlour.bridge import random_deals
from parlour.bridge.points import WORK
from parlour.experiments.deal_encoding.odds import (
    fit_chances,
    odds_table,
    pattern_chances,
    point_chances,
)
from parlour.study.paths import NOTEBOOKS


def test_chances_match_the_published_tables():
    patterns, points, fits = pattern_chances(), point_chances(), fit_chances()
    assert len(patterns) == 39
    assert patterns[4, 4, 3, 2] == pytest.approx(0.2155, abs=5e-5)
    assert patterns[4, 3, 3, 3] == pytest.approx(0.1054, abs=5e-5)
    assert points[10] == pytest.approx(0.09405, abs=5e-6)
    assert max(points) == 37
    assert fits[8] == pytest.approx(0.45745, abs=5e-5)
    assert [sum(table.values()) for table in (patterns, points, fits)] == pytest.approx([1, 1, 1])


def test_fair_deals_pass_and_hands_picked_for_strength_fail():
    deals = random_deals(2000, seed=4)
    fair, picked = odds_table(deals), odds_table(deals[WORK(deals)[:, 0] >= 5])
    assert fair["seen"].groupby("statistic").sum().tolist() == pytest.approx([1, 1, 1])
    assert picked["p"].min() < 0.001 / len(picked) < fair["p"].min()


@pytest.fixture
def shell():
    yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    InteractiveShell.clear_instance()


def test_any_one_cell_run_again_shows_the_new_example(shell):
    notebook = nbformat.read(NOTEBOOKS / "01_deal_encoding.ipynb", 4)
    cells = {cell.id: cell.source for cell in notebook.cells}

    def shown(source):
        with capture_output() as captured:
            outcome = shell.run_cell(source, store_history=True)
        outcome.raise_error()
        return str(outcome.result), [output.data for output in captured.outputs]

    for name in ("parameters", "imports", "deals"):
        shown(cells[name])
    pictures = ("deal", "results", "owner", "rank-suit", "one-hot", "points", "turned")
    before = {name: shown(cells[name]) for name in pictures}
    shown("example = 1")
    for name in reversed(pictures):
        assert shown(cells[name]) != before[name], name

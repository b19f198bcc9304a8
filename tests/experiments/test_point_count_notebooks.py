"""Notebooks 02 and 03, edited and run again as a reader would."""

import sys

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from parlour.study.paths import NOTEBOOKS

SMALL = "n_train = 200\nn_test = 100\nmax_hidden = 1\nn_seeds = 2\nn_jobs = 1"


class Notebook:
    def __init__(self, shell, name, settings=""):
        cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells
        self.cells = {cell.id: cell.source for cell in cells if cell.cell_type == "code"}
        self.cells["parameters"] += f"\n{SMALL}\n{settings}"
        self.shell = shell

    def run(self, *ids):
        for each in ids or self.cells:
            result = self.shell.run_cell(self.cells[each], cell_id=each)
            result.raise_error()
        return result.result


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    InteractiveShell.clear_instance()


def test_the_league_follows_my_honours(shell):
    notebook = Notebook(shell, "03_wpcs_vs_bpcs", "my_honours = [4, 3, 2, 1]")
    before = notebook.run("parameters", "imports", "deals", "fitted", "league")
    notebook.cells["parameters"] += "\nmy_honours = [7, 5, 3, 1]"
    after = notebook.run("parameters", "league")
    assert before.loc["Mine"].tolist() == before.loc["Work"].tolist()
    assert after.loc["Mine"].tolist() == after.loc["Bamberger"].tolist()
    assert after.loc["Mine"].tolist() != before.loc["Mine"].tolist()


def test_another_model_takes_an_edit_of_one_cell(shell, tmp_path):
    notebook = Notebook(shell, "02_ccnn_training")
    notebook.cells["models"] += (
        "\nfrom sklearn.linear_model import Ridge\nmodels['Ridge'] = Entry(Ridge())"
        "\ndel models['Gradient boosting']"
    )
    notebook.run()
    tables = tmp_path / "results/interactive/02_ccnn_training/tables"
    assert "suits,Ridge," in (tables / "cascade_gain.csv").read_text()

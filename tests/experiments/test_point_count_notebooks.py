"""Notebooks 02 and 03, edited and run again as a reader would."""

import sys

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from parlour.study.paths import NOTEBOOKS
from parlour.study.record.claims import load_claims

SMALL = "n_train = 200\nn_test = 100\nmax_hidden = 1\nn_seeds = 2\nn_jobs = 1"


class Notebook:
    def __init__(self, shell, name, settings=""):
        cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells
        self.cells = {cell.id: cell.source for cell in cells if cell.cell_type == "code"}
        self.cells["parameters"] += f"\n{SMALL}\n{settings}"
        self.shell = shell

    def run(self, *ids):
        for each in ids or self.cells:
            result = self.shell.run_cell(self.cells[each], store_history=True, cell_id=each)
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
    before = notebook.run("parameters", "imports", "deals", "rules", "fitted", "league")
    notebook.cells["parameters"] += "\nmy_honours = [7, 5, 3, 1]"
    after = notebook.run("parameters", "league")
    assert before.loc["Mine"].tolist() == before.loc["Work"].tolist()
    assert after.loc["Mine"].tolist() == after.loc["Bamberger"].tolist()
    assert after.loc["Mine"].tolist() != before.loc["Mine"].tolist()


def test_a_function_from_a_cell_joins_the_league_on_two_workers(shell):
    notebook = Notebook(shell, "03_wpcs_vs_bpcs", "n_jobs = 2")
    notebook.run("parameters", "imports", "deals", "rules", "fitted")
    shell.run_cell("def halved(deals, trumps):\n    return WORK(deals) / 2")
    notebook.cells["league"] = notebook.cells["league"].replace("*mine", "halved")
    league = notebook.run("league")
    assert league.loc["halved"].tolist() == league.loc["Work"].tolist()
    assert "Work" in notebook.run("weights")


def test_ten_test_deals_decide_nothing_about_bamberger(shell):
    notebook = Notebook(shell, "03_wpcs_vs_bpcs", "n_test = 10\nn_train = 1000\nn_seeds = 4")
    notebook.run("parameters", "imports", "deals", "duel", "rule", "paper")
    notebook.run("encodings", "networks", "control", "verdict", "kinds")
    experiment = shell.user_ns["experiment"]
    experiment.finish(partial=True)
    assert [claim.verdict for claim in load_claims(experiment.folder)] == ["inconclusive"] * 9


def test_another_model_takes_an_edit_of_one_cell(shell, tmp_path):
    notebook = Notebook(shell, "02_ccnn_training")
    notebook.cells["models"] += (
        "\nfrom sklearn.linear_model import Ridge\nmodels['Ridge'] = Ridge()"
        "\ndel models['Gradient boosting']"
    )
    notebook.run()
    tables = tmp_path / "results/interactive/02_ccnn_training/tables"
    assert "suits,Ridge," in (tables / "cascade_gain.csv").read_text()

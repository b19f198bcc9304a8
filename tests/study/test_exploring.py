"""Cells run again in any order, in a real IPython shell."""

import json
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from parlour.study.paths import ROOT
from parlour.study.record.claims import load_claims
from parlour.study.record.experiment import StaleResultsError

START = """
from parlour.study import Experiment, Interval, step

class Toy(Experiment):
    @step
    def report(self, name, value):
        self.finding(name, measured=name, value=Interval.exact(value))

experiment = Toy("toy", globals())
"""


class Notebook:
    def __init__(self, shell, out):
        self.shell, self.out = shell, out
        self.cells = {
            "parameters": f"n: int = 2\nunused: int = 0\nout_dir: str = {str(out)!r}",
            "start": START,
            "square": "value = n * n",
            "report": "experiment.report('square', value)",
            "reuse": "value = 7\nexperiment.finding('seven', measured='7', value=None)",
            "finish": "experiment.finish()",
        }

    def run(self, *names):
        for name in names or self.cells:
            self.shell.run_cell(self.cells[name], store_history=True, cell_id=name).raise_error()

    def edit(self, name, old, new):
        self.cells[name] = self.cells[name].replace(old, new)
        self.run(name)

    def saved(self):
        return {c.id: c.value and c.value.estimate for c in load_claims(self.out / "toy")}


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    yield Notebook(shell, tmp_path)
    InteractiveShell.clear_instance()


def test_rerunning_the_imports_and_then_the_last_cell_keeps_the_claims(notebook):
    notebook.run()
    notebook.run("start", "finish")
    assert notebook.saved() == {"square": 4, "seven": None}


def test_rerunning_a_cell_replaces_what_it_recorded(notebook):
    notebook.run()
    notebook.run("square")
    notebook.edit("report", "'square'", "'area'")
    notebook.run("finish")
    assert notebook.saved() == {"area": 4, "seven": None}


@pytest.mark.parametrize(
    "edit", [("parameters", "n: int = 2", "n: int = 3"), ("square", "n * n", "9")]
)
def test_outdated_results_are_refused_until_their_cells_run_again(notebook, edit):
    notebook.run()
    notebook.edit(*edit)
    with pytest.raises(StaleResultsError, match=r"experiment\.report\('square', value\)$"):
        notebook.run("finish")
    assert notebook.saved()["square"] == 4
    notebook.run("square", "report", "finish")
    assert notebook.saved()["square"] == 9


def test_a_change_that_no_result_depends_on_outdates_nothing(notebook):
    notebook.run()
    notebook.edit("parameters", "unused: int = 0", "unused: int = 1")
    notebook.run("square", "finish")
    assert json.loads((notebook.out / "toy/run.json").read_text())["parameters"]["unused"] == 1


def test_a_list_changed_in_place_goes_unseen_as_the_manual_says(notebook):
    notebook.cells["square"] = "values = [n * n]"
    notebook.cells["report"] = "experiment.report('square', sum(values))"
    notebook.run()
    notebook.cells["further"] = "values.append(1)"
    notebook.run("further", "finish")
    assert notebook.saved()["square"] == 4
    assert "counts.append(mine)" in (ROOT / "docs/running.md").read_text("utf-8")


def test_a_cell_that_failed_half_way_is_not_saved(notebook):
    notebook.run()
    with pytest.raises(ZeroDivisionError):
        notebook.edit("reuse", "value = 7", "value = 7 / 0")
    with pytest.raises(StaleResultsError, match="7 / 0"):
        notebook.run("finish")


def test_a_run_that_skipped_a_step_is_saved_only_as_partial(notebook):
    with pytest.raises(StaleResultsError, match="no cell has called report"):
        notebook.run("parameters", "start", "reuse", "finish")
    assert not (notebook.out / "toy").exists()
    notebook.edit("finish", "()", "(partial=True)")
    assert json.loads((notebook.out / "toy/run.json").read_text())["skipped"] == ["report"]


def test_a_run_with_other_parameters_is_kept(notebook, capsys):
    notebook.run()
    notebook.cells["parameters"] = notebook.cells["parameters"].replace("= 2", "= 5", 1)
    notebook.run()
    [earlier] = notebook.out.glob("earlier/toy-*")
    assert str(earlier) in capsys.readouterr().out
    assert (load_claims(earlier)[0].value.estimate, notebook.saved()["square"]) == (4, 25)


def test_a_run_from_top_to_bottom_without_cell_ids_is_never_refused(notebook):
    *first, last = notebook.cells.values()
    for code in [*first, "n", "n = 9", last]:
        notebook.shell.run_cell(code, store_history=True).raise_error()
    assert notebook.saved()["square"] == 4

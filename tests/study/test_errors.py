"""What a notebook shows of an error, in a real kernel."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

START = """
import numpy as np
from parlour.bridge import Deal, load_deals, random_deals
from parlour.congkak import Match
from parlour.study import mean_interval, parallel_map
"""
MISTAKES = {
    "load_deals('tuesday.pbn')": "tuesday.pbn",
    "Match.load('game.json')": "game.json",
    "Deal.from_pbn('N:AKQ.JT9')": "DealError",
    "random_deals(-1)": "must be a whole number",
}
BUGS = [
    "np.ones(2) + np.ones(3)",
    "raise ValueError('of my own')",
    "parallel_map(int, ['x'], n_jobs=1)",  # Python's own error, inside Parlour
    "open('mine.txt')",
]


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """Each cell's error as text. A cell that showed none would not stop papermill."""
    cells = [START, *MISTAKES, *BUGS, "random_deals(-2)", "%tb"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("errors"))}}
    NotebookClient(notebook, allow_errors=True, resources=folder).execute()
    return {
        cell.source: re.sub(r"\x1b\[[\d;]*m", "", "\n".join(output.traceback))
        for cell in notebook.cells
        for output in cell.outputs
        if output.output_type == "error"
    }


@pytest.mark.parametrize("cell", MISTAKES)
def test_a_mistake_is_one_sentence(shown, cell):
    pointer, sentence = filter(None, shown[cell].splitlines())
    assert "%tb" in pointer and MISTAKES[cell] in sentence


@pytest.mark.parametrize("cell", [*BUGS, "%tb"])
def test_a_bug_keeps_its_traceback_and_a_mistakes_can_be_asked_for(shown, cell):
    assert "Traceback" in shown[cell] and "Cell In[" in shown[cell]

from pathlib import Path

import nbformat
import pytest

from parlour.runner import fingerprint as fingerprints
from parlour.runner.notebooks import find_notebooks
from parlour.study.files import json_text, write_atomically
from parlour.study.record.results_folder import input_files, publish

FILES = {
    "package/_moved.py": "",
    "package/study/a.py": "",
    "package/ccnn/a.py": "from parlour.study import plots",
    "package/bridge/a.py": "import parlour.ccnn; 'deals.npz'",
    "package/congkak/a.py": "'seeds.npz'",
    "package/congkak/board.js": "",
    "package/experiments/cards/deep/a.py": "def f():\n    from parlour.bridge import a",
    "package/experiments/seeds.py": "from parlour import (\n    congkak,\n)",
    "package/experiments/growth.py": "",
    "data/deals.npz": "",
    "data/seeds.npz": "",
    "my_agent.py": "import parlour.experiments.growth",
}
ALWAYS = {"package/_moved.py", "package/study/a.py"}
BRIDGE = {"package/bridge/a.py", "package/ccnn/a.py", "data/deals.npz"}
CARDS = {"package/experiments/cards/deep/a.py", *BRIDGE}
GROWTH = {"package/experiments/growth.py"}
SEEDS = {"package/experiments/seeds.py", "data/seeds.npz"} | {f for f in FILES if "congkak" in f}


def digest(path, **values):
    return fingerprints.fingerprint(find_notebooks([path])[0], values)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import parlour.bridge", BRIDGE),
        ("from parlour.experiments.cards import Cards", CARDS),
        ("from parlour.experiments.seeds import Seeds", SEEDS),
        ("from parlour.experiments import exported", CARDS | SEEDS | GROWTH),
        ("from parlour.bridge.review import verdicts", CARDS),
        ("from parlour.bridge import review", CARDS),
        ("from parlour.study.both import x", CARDS | SEEDS),
        ("import my_agent", {"my_agent.py", *GROWTH}),
    ],
)
def test_an_edit_counts_only_if_the_notebook_uses_that_file(toy, monkeypatch, code, expected):
    for name, text in FILES.items():
        write_atomically(name, text)
    moved = {
        "bridge.review": "experiments.cards",
        "ccnn.plots": "experiments.growth",
        "study.both": "experiments.cards.deep experiments.seeds",
    }
    monkeypatch.setattr(fingerprints, "MOVED", moved)
    monkeypatch.setattr(fingerprints, "PACKAGE", Path("package"))
    monkeypatch.setattr(fingerprints, "DATA", Path("data"))
    notebook, noticed = toy(code), set()
    for name, text in FILES.items():
        before = digest(notebook)
        Path(name).write_text(text + "\n")
        if digest(notebook) != before:
            noticed.add(name)
    assert noticed == ALWAYS | expected


def test_cells_parameters_and_input_files_count_but_outputs_do_not(toy):
    path = toy("1")
    before = digest(path)
    notebook = nbformat.read(path, 4)
    notebook.cells[-1].outputs = [nbformat.v4.new_output("stream", text="done")]
    nbformat.write(notebook, path)
    assert digest(path) == before != digest(toy("2"))
    assert digest(path, rate=0.5) != digest(path, rate=0.6)

    before = digest(path, boards_path=str(write_atomically("club/a.pbn", "")))
    assert digest(path, boards_path=str(write_atomically("club/a.pbn", "%"))) != before


def test_a_bridge_notebook_does_not_depend_on_congkak_nor_the_reverse():
    for number, other in (("03", "congkak"), ("04", "bridge")):
        [notebook] = find_notebooks([number])
        folders = {
            path.relative_to(fingerprints.PACKAGE).parts[0]
            for path in fingerprints._sources(notebook.code)
        }
        assert "study" in folders and other not in folders


def test_a_path_from_the_home_folder_is_followed(toy, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    boards = write_atomically("club.pbn", "")
    values = find_notebooks([toy()])[0].settle("paper", {"boards_path": "~/club.pbn"})
    before = digest("toy.ipynb", **values)
    boards.write_text("%")
    assert digest("toy.ipynb", **values) != before


def test_results_under_an_input_folder_are_not_input(toy):
    boards = write_atomically("club.pbn", "")
    before = digest(toy(), boards_path=".")
    run = json_text("run", 1, {"parameters": {}, "tolerances": {}})
    publish(Path("results/paper/toy"), {"run.json": run, "exports/boards.pbn": ""})
    write_atomically("results/paper/toy.html", "")
    write_atomically("results/paper/failed/toy.txt", "")
    assert digest("toy.ipynb", boards_path=".") == before
    assert input_files(Path()) == [boards, Path("toy.ipynb")]


@pytest.mark.parametrize(
    "name", ["OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES", "NUMBA_CPU_NAME"]
)
def test_other_arithmetic_makes_results_stale(toy, monkeypatch, name):
    before = digest(toy())
    monkeypatch.setenv(name, "other")
    assert digest("toy.ipynb") != before

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import papermill
import pytest

from parlour.runner.notebooks import find_notebooks
from parlour.runner.verify import compare
from parlour.study.paths import REFERENCE, ROOT
from parlour.study.record.claims import load_claims

NOTEBOOKS = find_notebooks()
each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("quick") / "résultats 1"
    cache = {"PARLOUR_CACHE": str(tmp_path_factory.mktemp("cache"))}
    command = [sys.executable, "-m", "parlour", "run", "--profile", "quick", "--out", out]
    subprocess.run(command, check=True, cwd=out.parent, env=os.environ | cache)
    return out


@each_notebook
def test_a_notebook_is_committed_clean_with_documented_parameters(notebook):
    document = nbformat.read(notebook.path, 4)
    nbformat.validate(document)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in document.cells)
    assert all(parameter.comment for parameter in notebook.parameters.values())
    statements = ast.parse(notebook.code).body
    annotated = [line.target.id for line in statements if isinstance(line, ast.AnnAssign)]
    assert annotated == list(notebook.parameters)


@each_notebook
def test_plain_papermill_sees_every_parameter(notebook):
    assert list(papermill.inspect_notebook(str(notebook.path))) == list(notebook.parameters)


@each_notebook
def test_a_notebook_imports_only_its_experiment_and_documented_names(notebook):
    docs = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    own = f"parlour.experiments.{notebook.name[3:]}"
    for node in ast.walk(ast.parse(notebook.code)):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("parlour") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("parlour"):
            names = {alias.name for alias in node.names}
            if node.module == own:
                assert names <= set(import_module(own).__all__)
            else:
                assert not node.module.startswith(("parlour.experiments", "parlour.runner"))
                assert re.search(rf"{re.escape(node.module)}(?![\w.])", docs), node.module
                assert names <= set(re.findall(r"\w+", docs))


@each_notebook
def test_a_notebook_runs_quietly_on_the_quick_profile(notebook, results):
    folder = results / notebook.name
    cells = json.loads((folder / "executed.ipynb").read_bytes())["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert outputs
    assert not [output["text"] for output in outputs if output.get("name") == "stderr"]
    if "results_dir" not in notebook.parameters:
        found, expected = (load_claims(f) for f in (folder, REFERENCE / notebook.name))
        assert [claim.id for claim in found] == [claim.id for claim in expected]


def test_plain_papermill_gives_the_runners_tables(results, tmp_path):
    [notebook] = find_notebooks(["01"])
    parameters = json.loads((results / notebook.name / "run.json").read_bytes())["parameters"]
    command = [sys.executable, "-m", "papermill", notebook.path, "out.ipynb"]
    subprocess.run([*command, "-y", json.dumps(parameters)], check=True, cwd=tmp_path)
    assert not compare(results / notebook.name, tmp_path / "results/interactive" / notebook.name)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")
def test_the_report_reads_offline(results):

    from playwright.sync_api import sync_playwright

    pages = sorted(results.glob("*.html"))
    assert len(pages) == len(NOTEBOOKS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True).new_page()
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        for path in pages:
            page.goto(path.as_uri())
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), path
            assert not page.locator("details[open], script").count()
            assert "\\frac" not in (text := page.inner_text("main")) and "$$" not in text
            for link in page.evaluate("[...document.links].map(link => link.href)"):
                assert link.startswith("https:") or Path(url2pathname(urlsplit(link).path)).exists()
        assert len(requested) == len(pages)
        page.goto((results / "index.html").as_uri())
        assert "(reference)" not in page.inner_text("main")
        browser.close()

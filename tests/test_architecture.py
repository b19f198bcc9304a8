import ast
import runpy
import subprocess
import sys

import pytest

from parlour.study.paths import PACKAGE, ROOT

MAY_IMPORT = {
    "study": set(),
    "ccnn": {"study"},
    "bridge": {"ccnn", "study"},
    "congkak": {"ccnn", "study"},
    "experiments": {"bridge", "congkak", "ccnn", "study"},
    "runner": {"_moved", "experiments", "bridge", "congkak", "ccnn", "study"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    "folder", sorted(path.parent for path in PACKAGE.glob("*/__init__.py")), ids=lambda p: p.name
)
def test_imports_run_one_way(folder):
    allowed = MAY_IMPORT[folder.name] | {folder.name}
    for path in folder.rglob("*.py"):
        used = {name.split(".")[1] for name in imports(path) if name.startswith("parlour.")}
        assert used <= allowed, path


def test_one_module_talks_to_endplay():
    users = [p for p in PACKAGE.rglob("*.py") if any(n.startswith("endplay") for n in imports(p))]
    assert users == [PACKAGE / "bridge/solver/dds_server.py"]


def test_computing_loads_no_drawing_and_no_deep_learning():
    script = (
        "import sys, parlour.ccnn, parlour.congkak.agents;"
        "from parlour.bridge import predict_tricks, random_deals;"
        "predict_tricks(random_deals(1));"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "jax", "anywidget", "parlour.bridge.diagram"} & set(loaded)


def test_the_conda_environment_follows_the_lock():
    expected = runpy.run_path(ROOT / "scripts/conda_environment.py")["environment_text"]()
    assert (ROOT / "environment.yml").read_text() == expected, "run `make lock`"

"""`copy` gave users the notebooks of each release, so what they import must stay."""

from importlib import import_module
from pathlib import Path

import pytest

from parlour._moved import MOVED

LINES = Path(__file__).with_name("imports.txt").read_text().splitlines()


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.partition(":")[0])
def test_what_a_released_notebook_imports_is_still_there(line):
    module, _, names = line.partition(": ")
    namespace = {}
    exec(f"from {module} import {names}", namespace)
    assert set(names.split(", ")) <= namespace.keys()


@pytest.mark.parametrize("old", [old for old in MOVED if MOVED[old]])
def test_an_old_path_leads_to_the_same_objects_as_its_new_one(old):
    moved, new = (vars(import_module(f"parlour.{path}")) for path in (old, MOVED[old].split()[0]))
    new = {name: value for name, value in new.items() if name != "__annotate__"}  # Python 3.14's
    assert all(moved[name] is value for name, value in new.items() if callable(value))

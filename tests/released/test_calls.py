"""The calls that released notebooks make, and the parameters and results that they have."""

import inspect
import json
import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest

from parlour.runner.notebooks import find_notebooks
from parlour.study.paths import REFERENCE
from parlour.study.record.claims import load_claims

CALLS = Path(__file__).with_name("calls.txt").read_text().splitlines()
NOTEBOOKS = json.loads(Path(__file__).with_name("notebooks.json").read_text())


def named(text):
    module, _, name = text.partition(": ")
    return attrgetter(name)(import_module(module))


@pytest.mark.parametrize("call", CALLS)
def test_a_released_call_still_fits(call):
    name, _, arguments = call.partition("(")
    signature = inspect.signature(named(name))
    if arguments != "...)":  # the notebook unpacks them
        eval(f"bind({arguments}", {"bind": signature.bind, "_": None})


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_released_copy_skips_no_step(name):
    experiment = named(NOTEBOOKS[name]["experiment"])
    required = {n for n, method in inspect.getmembers(experiment) if getattr(method, "is_step", 0)}
    called = set(NOTEBOOKS[name]["steps"].split())
    sources = "".join(inspect.getsource(getattr(experiment, step)) for step in called)
    assert required <= called | set(re.findall(r"self\.(\w+)\(", sources))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_released_parameters_claims_and_tables_stay(name):
    [notebook], folder = find_notebooks([name]), REFERENCE / name
    found = {
        "parameters": notebook.parameters,
        "claims": [claim.id for claim in load_claims(folder)] if folder.exists() else [],
        "tables": [path.stem for path in folder.glob("tables/*.csv")],
    }
    for kind, names in found.items():
        assert set(NOTEBOOKS[name][kind].split()) <= set(names), kind

import runpy
from pathlib import Path

import pytest

from parlour.study.record.parameters import ParameterError, convert


@pytest.mark.parametrize(
    ("value", "kind", "expected"),
    [
        ("[1,2]", list[int], [1, 2]),
        ("(1, 2)", list[int], [1, 2]),
        ("1,2", list[float], [1.0, 2.0]),
        (3, list[int], [3]),
        ("[no, 010]", list[str], ["no", "010"]),
        ("false", bool, False),
        ("1e-3", float, 0.001),
        ("1e3", int, 1000),
        ("20_000", int, 20000),
        (2, float, 2.0),
        ("None", int | None, None),
        ("4", int | None, 4),
        (2024, str | None, "2024"),
        (Path("a.pbn"), str, "a.pbn"),
        ("a=b", str, "a=b"),
    ],
)
def test_values_take_the_declared_type(value, kind, expected):
    assert repr(convert("x", value, kind)) == repr(expected)


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("ten", int),
        (1.5, int),
        (True, int),
        (None, int),
        ("nan", float),
        ("maybe", bool),
        (1, bool),
        ("[1, x]", list[int]),
        ("[1", list[int]),
        ([1], int | None),
    ],
)
def test_ill_typed_values_are_refused_by_name(value, kind):
    with pytest.raises(ParameterError, match="parameter depth must be"):
        convert("depth", value, kind)


def test_a_scripts_annotations_are_found(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from parlour.study.record.parameters import annotations_in\n"
        "seed: int = 0\ndepths: list[int] = []\nfound = annotations_in(globals())\nlater: int = 1"
    )
    assert runpy.run_path(str(script))["found"] == {"seed": int, "depths": list[int]}

import numpy as np
import pandas as pd
import pytest

from parlour.study import Interval, Verdict
from parlour.study.record.claims import Claim
from parlour.study.record.latex import latex_text, verdicts_latex


def test_text_is_escaped_wherever_it_stands():
    frame = pd.DataFrame(
        {"50% & up": [-0.123456, np.nan], "a_b": [r"\input{x}", "♠K\n\n<3"], "n": [12345, 7]},
        pd.Index(["[mine]", "$5"], name="#"),
    )
    assert latex_text(frame).splitlines() == [
        r"\begin{tabular}{lrlr}",
        r"\toprule",
        r"\# & 50\% \& up & a\_b & n \\",
        r"\midrule",
        r"{[}mine{]} & $-$0.123 & \textbackslash{}input\{x\} & 12345 \\",
        r"\$5 &  & $\spadesuit$K $<$3 & 7 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_stacked_labels_are_joined():
    frame = pd.concat({"net": pd.DataFrame({"N": [1]}, ["♥"])}, axis=1).rename_axis("strain")
    assert r"strain & net N \\" in latex_text(frame)


def cells(frame):
    return [line.removesuffix(r" \\") for line in latex_text(frame).splitlines()[4:-2]]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ([1.45, 1.445, np.nan], ["1.450", "1.445", ""]),
        ([5.775e-05, -2e-05, 0], ["0.000058", "$-$0.000020", "0.000000"]),
        ([0.5, 0.25, -1e-9], ["0.500", "0.250", "0.000"]),
        ([76.84, 1234.5, 3], ["76.84", "1234.50", "3.00"]),
        ([3.0, 40.0], ["3", "40"]),
    ],
)
def test_a_column_has_fixed_decimals(numbers, expected):
    assert cells(pd.DataFrame({"x": numbers})) == expected


@pytest.mark.parametrize("names", [Interval._fields, ("gain", "gain low", "gain high")])
def test_an_interval_takes_one_cell(names):
    frame = pd.DataFrame([[0.054, -0.02, 0.1], [0.5, np.nan, np.nan]], columns=list(names))
    assert cells(frame.assign(n=[1, 2])) == ["0.054 [$-$0.020, 0.100] & 1", "0.500 & 2"]


def test_a_table_says_how_it_was_made_in_one_comment():
    frame = pd.DataFrame({"x": [1]})
    frame.attrs["provenance"] = {"seeds": [0, 1], "data": "a\nb"}
    assert latex_text(frame).startswith('% {"seeds": [0, 1], "data": "a\\nb"}\n\\begin')


def test_the_verdicts_leave_out_variations_and_findings():
    own = Claim("a", "Gain", Interval.exact(2), "§7", "50% more", Verdict.PARTLY, scope="Rarely.")
    variation = Claim("b", "m", None, "s", "x", Verdict.PARTLY, evidence_for="a")
    lines = verdicts_latex([own, variation, Claim("c", "ours", None)]).splitlines()
    assert lines[4:-2] == [r"50\% more (§7) & Gain: 2. Rarely. & partly \\"]

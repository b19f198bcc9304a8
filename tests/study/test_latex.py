import numpy as np
import pandas as pd

from parlour.study.record.latex import latex_text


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
        r"{[}mine{]} & $-$0.1235 & \textbackslash{}input\{x\} & 12345 \\",
        r"\$5 &  & $\spadesuit$K $<$3 & 7 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_stacked_labels_are_joined():
    frame = pd.concat({"net": pd.DataFrame({"N": [1]}, ["♥"])}, axis=1).rename_axis("strain")
    assert r"strain & net N \\" in latex_text(frame)

"""A table as LaTeX, for a paper that loads the booktabs package."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Pandas escapes too little: < > | print as other signs, and a row can't begin with [ or *.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "≤": r"$\le$", "≥": r"$\ge$", "−": "$-$"}
    | {"♠": r"$\spadesuit$", "♥": r"$\heartsuit$", "♦": r"$\diamondsuit$", "♣": r"$\clubsuit$"}
)


def latex_text(frame: pd.DataFrame) -> str:
    """The frame as a `tabular` in which all text stays text, with numbers to four digits."""
    labelled = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    flat = frame.reset_index(allow_duplicates=True) if labelled else frame
    levels = (flat.columns.get_level_values(level) for level in range(flat.columns.nlevels))
    headings = [_cell(" ".join(map(str, labels))) for labels in zip(*levels, strict=True)]
    sides = "".join("r" if dtype.kind in "iuf" else "l" for dtype in flat.dtypes)
    cells = flat.astype(object).where(flat.notna(), "").map(_cell).to_numpy().tolist()
    head, *rows = (" & ".join(row) + r" \\" for row in [headings, *cells])
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", head, r"\midrule", *rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _cell(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        digits = f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}"
        return digits.replace("-", "$-$")
    return " ".join(str(value).split()).translate(_ESCAPES)

"""A paper's claim, what we measured, and the verdict."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from html import escape
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from parlour.study.errors import DataError
from parlour.study.files import json_text, load_json
from parlour.study.stats import Interval

CLAIMS_FILE = "claims.json"


class Verdict(StrEnum):
    """How a paper's claim fared."""

    REPRODUCED = "reproduced"
    PARTLY = "partly"
    NOT_REPRODUCED = "not reproduced"
    INCONCLUSIVE = "inconclusive"
    NOT_TESTABLE = "not testable"

    @classmethod
    def of(cls, *checks: ArrayLike) -> "Verdict":
        """Reproduced if every check holds, partly if some do, and otherwise not reproduced.

        A list or array counts as one check for each of its items.
        """
        held = [item for check in checks for item in np.ravel(check)]
        if not all(isinstance(item, np.bool_ | np.integer) for item in held):
            raise ValueError(f"checks must be True or False, or lists of those, not {checks!r}")
        if held and all(held):
            return cls.REPRODUCED
        return cls.PARTLY if any(held) else cls.NOT_REPRODUCED


@dataclass(frozen=True)
class Criterion:
    """The rule that turns an interval into a verdict. Make one by `above`, `below` or `within`."""

    side: Literal["above", "below", "within"]
    bar: float
    effect: float

    @classmethod
    def above(cls, bar: float, smallest_effect: float = 0.0) -> "Criterion":
        """The claim is that the value exceeds `bar`, by at least the smallest effect that matters.

        Reproduced: the interval lies above `bar`, and the estimate clears it by that effect.
        Not reproduced: the interval rules such an effect out. Otherwise inconclusive.
        """
        return cls("above", bar, smallest_effect)

    @classmethod
    def below(cls, bar: float, smallest_effect: float = 0.0) -> "Criterion":
        """The mirror image of `above`."""
        return cls("below", bar, smallest_effect)

    @classmethod
    def within(cls, centre: float, margin: float) -> "Criterion":
        """The claim is that the value is `centre`, give or take a `margin` that doesn't matter.

        Reproduced: the interval lies inside that range. Not reproduced: it lies wholly outside.
        """
        return cls("within", centre, margin)

    def judge(self, value: Interval) -> Verdict:
        """The verdict on a measured value."""
        sign = -1 if self.side == "below" else 1
        low, estimate, high = sorted(sign * (number - self.bar) for number in value)
        if self.side == "within":
            holds, fails = max(-low, high) <= self.effect, max(low, -high) > self.effect
        else:
            holds, fails = low > 0 and estimate >= self.effect, high < self.effect or high <= 0
        if holds or fails:
            return Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED
        return Verdict.INCONCLUSIVE

    def words(self, number_format: str = ".4g") -> str:
        """What the claim needs, as a phrase."""
        bar, effect = (format(n, number_format.lstrip("+")) for n in (self.bar, self.effect))
        if self.side == "within":
            return f"within {effect} of {bar}"
        margin = f" by at least {effect}" if self.effect else ""
        return f"{self.side} {bar if self.bar else 0}{margin}"


@dataclass(frozen=True)
class Claim:
    """A measured result. One without a `verdict` is a finding of our own, past the papers."""

    id: str
    measured: str
    value: Interval | None
    source: str = ""
    says: str = ""
    verdict: Verdict | None = None
    note: str = ""
    timed: bool = False
    number_format: str = ".4g"
    threshold: str = ""  # what the claim needs of the value, in words
    evidence_for: str = ""  # the headline claim of which this is a variation

    @property
    def figure(self) -> str:
        """The value and its interval, as text."""
        return "" if self.value is None else format(self.value, self.number_format)

    @property
    def numbers(self) -> tuple[float | None, ...]:
        """The estimate and its limits as three cells of a table, empty if there is no value."""
        return self.value or (None,) * 3

    @property
    def result(self) -> str:
        """What was measured, with its figure."""
        return f"{self.measured}: {self.figure}" if self.value else self.measured


def claims_text(claims: list[Claim]) -> str:
    """The contents of a claims file."""
    records = [asdict(claim) | {"value": claim.value and claim.value._asdict()} for claim in claims]
    return json_text("claims", 2, {"claims": records})


def load_claims(folder: Path) -> list[Claim]:
    """The claims and findings that a notebook left in `folder`."""
    path = folder / CLAIMS_FILE
    document = load_json(path, "claims", 2)
    try:
        return [
            Claim(
                **record
                | {
                    "value": record["value"] and Interval(**record["value"]),
                    "verdict": record["verdict"] and Verdict(record["verdict"]),
                }
            )
            for record in document["claims"]
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(f"{path}: a claim is damaged ({error})") from None


_COLOURS = {
    Verdict.REPRODUCED: "#00694D",
    Verdict.PARTLY: "#8A5F00",
    Verdict.NOT_REPRODUCED: "#B34700",
    Verdict.INCONCLUSIVE: "#3F5F8F",
    Verdict.NOT_TESTABLE: "#666666",
}
_CELL = "text-align:left;vertical-align:top;padding:.45em .7em"


def claims_html(claims: list[Claim], links: list[tuple[str, str]] | None = None) -> str:
    """A table of claims, then one of findings. `links` has a (text, address) for each."""
    judged, found = [], []
    for position, claim in enumerate(claims):
        figure = (
            f': <b style="white-space:nowrap">{escape(claim.figure)}</b>' if claim.value else ""
        )
        cells = [escape(claim.measured) + figure + _aside(claim.note)]
        if links:
            text, address = links[position]
            cells.append(f'<a href="{escape(address)}">{escape(text)}</a>')
        if claim.verdict is None:
            found.append(cells)
        else:
            badge = (
                f'<span style="background:{_COLOURS[claim.verdict]};color:white;white-space:nowrap;'
                f'border-radius:1em;padding:.15em .7em">{claim.verdict}</span>'
            )
            judged.append([escape(claim.says) + _aside(claim.source), cells[0], badge, *cells[1:]])
    evidence = ["Evidence"] if links else []
    return _table(["The paper says", "We measured", "Verdict", *evidence], judged) + _table(
        ["Past the papers", *evidence], found
    )


def _aside(text: str) -> str:
    return f'<br><small style="opacity:.75">{escape(text)}</small>' if text else ""


def _table(headings: list[str], rows: list[list[str]]) -> str:
    if not rows:
        return ""
    head = "".join(f'<th style="{_CELL}">{heading}</th>' for heading in headings)
    body = "".join(
        "<tr>" + "".join(f'<td style="{_CELL}">{cell}</td>' for cell in row) + "</tr>"
        for row in rows
    )
    return (
        '<table style="table-layout:auto;width:100%;font-size:1em">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )

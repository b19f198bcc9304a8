"""A paper's claim, what we measured, and the verdict."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from parlour.study.errors import DataError
from parlour.study.files import json_text, load_json
from parlour.study.stats import Interval

CLAIMS_FILE = "claims.json"
_HEADINGS = {
    "headline": ("The paper says", "We measured", "Verdict"),
    "variation": ("Our variations", "Verdict"),
    "finding": ("Past the papers", "Result"),
}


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
    link: str = ""  # the notebook's cell that holds the evidence

    @property
    def kind(self) -> str:
        """A paper's "headline" claim, our "variation" on one, or a "finding" of our own."""
        return "variation" if self.evidence_for else "headline" if self.verdict else "finding"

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


MARKS = dict(zip(Verdict, "✓±✗?–", strict=True))


def claims_rows(claims: Iterable[Claim]) -> list[dict[str, object]]:
    """The claims as rows for a DataFrame."""
    return [
        {"id": claim.id, "source": claim.source, "says": claim.says, "measured": claim.measured}
        | dict(zip(Interval._fields, claim.numbers, strict=True))
        | {"verdict": claim.verdict, "threshold": claim.threshold}
        | {"evidence for": claim.evidence_for}
        for claim in claims
    ]


def claims_markdown(claims: Iterable[Claim], notes: bool = True) -> str:
    """Tables of the headline claims, of our variations on them and of our own findings."""
    rows: dict[str, list[list[str]]] = {kind: [] for kind in _HEADINGS}
    for claim in claims:
        figure = f"**{claim.figure}**" if claim.value else ""
        result = f"**{MARKS[claim.verdict]} {claim.verdict}**" if claim.verdict else figure
        if claim.link:
            result = f"[{result or 'See the notebook'}]({claim.link})"
        measured = plain(claim.measured) + (f": {figure}" if figure and claim.verdict else "")
        needs = claim.threshold and f"The claim needs: {claim.threshold}."
        asides = (f"<br><sub>{plain(text)}</sub>" for text in (needs, notes and claim.note) if text)
        cells = [measured + "".join(asides), result]
        if claim.kind == "headline":
            cells.insert(0, f"{plain(claim.says)}<br><sub>{plain(claim.source)}</sub>")
        rows[claim.kind].append(cells)
    return "\n".join(markdown_table(_HEADINGS[kind], rows[kind]) for kind in rows if rows[kind])


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already."""
    lines = [headings, [":--"] * len(headings), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plain(text: str) -> str:
    """`text` as one line of Markdown that shows it as it is."""
    return re.sub(r"[&<>|*_`$~\\]|\](?=\()", lambda c: f"&#{ord(c[0])};", " ".join(text.split()))

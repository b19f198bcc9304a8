"""A paper's claim, what we measured, and the verdict."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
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
    "background": ("Background that it repeats", "We measured", "Verdict"),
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
        """The claim is that the value exceeds `bar`.

        Reproduced: the interval lies above `bar`, however little. Not reproduced: it doesn't, and
        rules out even the smallest effect that would matter. Otherwise inconclusive.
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
        low, _, high = sorted(sign * (number - self.bar) for number in value)
        if self.side == "within":
            holds, fails = max(-low, high) <= self.effect, max(low, -high) > self.effect
        else:
            holds, fails = low > 0, high < self.effect or high <= 0
        if holds or fails:
            return Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED
        return Verdict.INCONCLUSIVE

    def words(self, number_format: str = ".4g") -> str:
        """What the claim needs, as a phrase."""
        bar, effect = (format(n, number_format.lstrip("+")) for n in (self.bar, self.effect))
        if self.side == "within":
            return f"within {effect} of {bar}"
        margin = f", where a gap under {effect} counts as small" if self.effect else ""
        return f"{self.side} {bar if self.bar else 0}{margin}"

    def is_small(self, value: Interval) -> bool:
        """Whether the claim holds, but by less than the smallest effect that matters."""
        is_real = self.side != "within" and self.judge(value) == Verdict.REPRODUCED
        return is_real and abs(value.estimate - self.bar) < self.effect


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
    background: bool = False  # the paper repeats it from others
    reading: str = ""  # the choices that make this variation
    scope: str = ""  # how far the verdict holds: its size, its control and other readings

    @property
    def kind(self) -> str:
        """A paper's "headline" claim or "background", our "variation", or our own "finding"."""
        if self.evidence_for:
            return "variation"
        return "finding" if not self.verdict else "background" if self.background else "headline"

    @property
    def figure(self) -> str:
        """The value and its interval, as text."""
        return "" if self.value is None else format(self.value, self.number_format)

    @property
    def numbers(self) -> tuple[float | None, ...]:
        """The estimate and its limits as three cells of a table, empty if there is no value."""
        return self.value or (None,) * 3

    @property
    def subject(self) -> str:
        """What was measured, and under which reading."""
        return f"{self.measured} ({self.reading})" if self.reading else self.measured

    @property
    def result(self) -> str:
        """What was measured, with its figure."""
        return f"{self.subject}: {self.figure}" if self.value else self.subject


def qualified(
    claim: Claim, criterion: Criterion | None, control: tuple[str, Interval] | None
) -> Claim:
    """The claim with remarks on a small effect and on its control, which may undo the verdict."""
    verdict, remarks = claim.verdict, [claim.scope]
    if criterion and claim.value and criterion.is_small(claim.value):
        remarks.insert(0, "The effect is real, but small.")
    if control:
        if criterion is None:
            raise ValueError(f"claim {claim.id} needs a criterion to judge its control by")
        passes = criterion.judge(control[1]) == Verdict.REPRODUCED
        outcome = "passes too, so the test shows nothing" if passes else "fails, as it should"
        remarks.append(f"The control ({control[0]}) {outcome}: {control[1]:{claim.number_format}}.")
        if passes and verdict != Verdict.NOT_REPRODUCED:
            verdict = Verdict.INCONCLUSIVE
    return replace(claim, verdict=verdict, scope=" ".join(filter(None, remarks)))


def claims_text(claims: list[Claim]) -> str:
    """The contents of a claims file."""
    records = [asdict(claim) | {"value": claim.value and claim.value._asdict()} for claim in claims]
    return json_text("claims", 3, {"claims": records})


def load_claims(folder: Path) -> list[Claim]:
    """The claims and findings that a notebook left in `folder`."""
    path = folder / CLAIMS_FILE
    document = load_json(path, "claims", 3)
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


def tally(verdicts: Sequence[object]) -> str:
    """How many got each verdict, as a phrase."""
    counts = (f"{verdicts.count(v)} {v}" for v in Verdict if v in verdicts)
    return ", ".join(counts).replace("partly", "partly reproduced")


def claims_rows(claims: Iterable[Claim]) -> list[dict[str, object]]:
    """The claims as rows for a DataFrame."""
    return [
        {"id": claim.id, "source": claim.source, "says": claim.says, "measured": claim.measured}
        | dict(zip(Interval._fields, claim.numbers, strict=True))
        | {"verdict": claim.verdict, "threshold": claim.threshold}
        | {"evidence for": claim.evidence_for, "kind": claim.kind, "scope": claim.scope}
        for claim in claims
    ]


def readings_rows(claims: Iterable[Claim]) -> list[dict[str, object]]:
    """The variations as rows for a DataFrame, but for those that depend on the clock."""
    return [
        {"claim": claim.evidence_for, "reading": claim.reading or claim.measured}
        | dict(zip(Interval._fields, claim.numbers, strict=True))
        | {"verdict": claim.verdict}
        for claim in claims
        if claim.evidence_for and not claim.timed
    ]


def claims_markdown(claims: Iterable[Claim], notes: bool = True) -> str:
    """A table for each kind of claim."""
    rows: dict[str, list[list[str]]] = {kind: [] for kind in _HEADINGS}
    for claim in claims:
        figure = f"**{claim.figure}**" if claim.value else ""
        result = f"**{MARKS[claim.verdict]} {claim.verdict}**" if claim.verdict else figure
        if claim.link:
            result = f"[{result or 'See the notebook'}]({claim.link})"
        measured = plain(claim.subject) + (f": {figure}" if figure and claim.verdict else "")
        needs = claim.threshold and f"The claim needs: {claim.threshold}."
        remarks = (needs, claim.scope, notes and claim.note)
        asides = (f"<br><sub>{plain(text)}</sub>" for text in remarks if text)
        cells = [measured + "".join(asides), result]
        if claim.kind in ("headline", "background"):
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

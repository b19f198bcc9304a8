"""A paper's claim, what we measured, and the verdict."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from html import escape
from pathlib import Path

from parlour.study.errors import DataError
from parlour.study.files import json_text, load_json
from parlour.study.stats import Interval

CLAIMS_FILE = "claims.json"


class Verdict(StrEnum):
    """How a paper's claim fared."""

    REPRODUCED = "reproduced"
    PARTLY = "partly"
    NOT_REPRODUCED = "not reproduced"
    NOT_TESTABLE = "not testable"

    @classmethod
    def of(cls, *checks: bool) -> "Verdict":
        """Reproduced if every check holds, partly if some do, and otherwise not reproduced."""
        if checks and all(checks):
            return cls.REPRODUCED
        return cls.PARTLY if any(checks) else cls.NOT_REPRODUCED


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
    return json_text("claims", 1, {"claims": records})


def load_claims(folder: Path) -> list[Claim]:
    """The claims and findings that a notebook left in `folder`."""
    path = folder / CLAIMS_FILE
    document = load_json(path, "claims", 1)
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

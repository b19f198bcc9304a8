"""The spellings of calls, contracts and results that the formats share."""

import re
from collections.abc import Mapping
from typing import TypeVar

from parlour.bridge.board import Contract
from parlour.bridge.cards import CARDS, SEATS, STRAINS, Card, Seat
from parlour.bridge.formats.problems import RecordError, quoted

T = TypeVar("T")

UNKNOWN = ("", "?", "-")
CALLS = (
    {f"{level}{name}": f"{level}{s}" for level in range(1, 8) for name, s in STRAINS.items()}
    | dict.fromkeys(("PASS", "P"), "Pass")
    | dict.fromkeys(("X", "D", "DBL", "DOUBLE"), "X")
    | dict.fromkeys(("XX", "R", "RDBL", "REDBL", "REDOUBLE"), "XX")
)
CONTRACTS = {
    f"{level}{name}{risk}": Contract(level, strain, doubled)
    for level in range(1, 8)
    for name, strain in STRAINS.items()
    for doubled, risks in enumerate((("",), ("X", "*"), ("XX", "**")))
    for risk in risks
}
NO_CONTRACT = ("PASS", "P", "AP", "ALLPASS", "PASSED", "PASSEDOUT")
_TRICKS = re.compile(r"=|[+-]?[0-9]{1,2}")
_VAGUE_CARD = re.compile(r"[SHDC][X?-]?|[X?-]?[2-9TJQKA]|[-?*+]*")


def look_up(spellings: Mapping[str, T], text: str, what: str, part: str) -> T | None:
    """The meaning of `text` in any case and spacing, or None if it says "unknown"."""
    if text in spellings or not text:
        return spellings.get(text)
    key = "".join(text.upper().split())
    if key in spellings or key in UNKNOWN:
        return spellings.get(key)
    raise RecordError(f"{quoted(text)} is not {what}", part)


def read_seat(text: str, part: str) -> Seat | None:
    """The seat that a tag names. PBN marks an irregular one with `^`."""
    return look_up(SEATS, text.lstrip("^"), "a seat", part)


def read_contract(text: str) -> tuple[Contract | None, bool]:
    """The contract, and whether the board was passed out."""
    if text and text not in CONTRACTS and "".join(text.upper().split()) in NO_CONTRACT:
        return None, True
    return look_up(CONTRACTS, text, "a contract", "contract"), False


def read_lead(text: str) -> Card | None:
    """The card led, or None if the record gives only its suit, its rank or neither."""
    if text not in CARDS and _VAGUE_CARD.fullmatch(text.upper()):
        return None
    return look_up(CARDS, text, "a card", "play")


def read_tricks(text: str, contract: Contract | None) -> int | None:
    """The declarer's tricks, written as `10` or against the contract as `=`, `+1` or `-2`."""
    if text in UNKNOWN or contract is None:
        return None
    if _TRICKS.fullmatch(text):
        tricks = int(text.replace("=", "0")) + (contract.level + 6) * (text[0] in "=+-")
        if 0 <= tricks <= 13:
            return tricks
    raise RecordError(f"{quoted(text)} is not a result of {contract}", "result")


def read_number(text: str) -> int | None:
    """A board's number. Some programs give boards names instead, which is no fault."""
    return int(text) if text.isdecimal() and len(text) < 10 else None

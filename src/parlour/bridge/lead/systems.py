"""The leading systems that partnerships agree on, each a function from a holding to a card."""

from dataclasses import dataclass, replace
from typing import Literal

from parlour.bridge.cards import RANKS

HONOURS = "AKQJT"

Honours = Literal["none", "standard", "rusinow"]
Spots = Literal["fourth_or_top", "mud", "top", "low", "third_and_fifth", "second_and_fourth"]


@dataclass(frozen=True)
class System:
    """A leading rule in two parts: which honour to lead and, failing that, which spot card.

    Call it with a holding, written from the top down, to get the rank that it leads.
    """

    honours: Honours
    spots: Spots
    notrump: bool = False

    def __call__(self, holding: str) -> str:
        return self._honour_lead(holding) or self._spot_lead(holding)

    def _honour_lead(self, holding: str) -> str | None:
        if self.honours == "none":
            return None
        against_suit = not self.notrump
        if len(holding) < 3:
            bare_ace_king = holding == "AK" and against_suit and self.honours == "standard"
            return "K" if bare_ace_king else None
        first, second, third = holding[0], holding[1], holding[2]
        rusinow = self.honours == "rusinow"
        if first in HONOURS and _gap(first, second) == 1:
            sequence = against_suit or _gap(second, third) <= 2
            return (second if rusinow else first) if sequence else None
        if first == "A" and against_suit:
            return "A"
        if second in HONOURS and _gap(second, third) == 1:
            return third if rusinow else second
        return None

    def _spot_lead(self, holding: str) -> str:
        length, has_honour = len(holding), holding[0] in HONOURS
        if self.spots == "fourth_or_top":
            return holding[3 if length >= 4 else 0]
        if length <= 2:
            return holding[-1 if self.spots == "second_and_fourth" and not has_honour else 0]
        if self.spots == "third_and_fifth":
            return holding[4 if length >= 5 else 2]
        if length >= 4:
            return holding[3 if has_honour else 1]
        if self.spots == "second_and_fourth":
            return holding[1]
        return holding[2 if has_honour else {"top": 0, "mud": 1, "low": 2}[self.spots]]


def _gap(higher: str, lower: str) -> int:
    return RANKS.index(higher) - RANKS.index(lower)


SYSTEMS = {
    "fourth_highest": System("none", "fourth_or_top"),
    "standard": System("standard", "mud"),
    "standard_top": System("standard", "top"),
    "standard_low": System("standard", "low"),
    "third_and_fifth": System("standard", "third_and_fifth"),
    "second_and_fourth": System("standard", "second_and_fourth"),
    "rusinow": System("rusinow", "mud"),
    "rusinow_third_and_fifth": System("rusinow", "third_and_fifth"),
}


def leading_system(name: str, *, notrump: bool) -> System:
    """Look up a leading system.

    Parameters
    ----------
    name
        A key of `SYSTEMS`.
    notrump
        Whether the lead is against no-trump or against a suit contract.

    Examples
    --------
    >>> leading_system("standard", notrump=True)("AJ642")
    '4'
    >>> leading_system("standard", notrump=False)("AJ642")
    'A'
    """
    if name not in SYSTEMS:
        raise ValueError(f"unknown leading system {name!r}; choose from {', '.join(SYSTEMS)}")
    return replace(SYSTEMS[name], notrump=notrump)

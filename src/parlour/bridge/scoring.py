"""Duplicate scores and IMPs."""

from bisect import bisect_right

from parlour.bridge.board import Contract
from parlour.bridge.cards import Strain

# The least difference in points that is worth 1 IMP, 2 IMPs and so on.
_IMP_STEPS = (
    *(20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600),
    *(750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000),
)


def score(contract: Contract, tricks: int, vulnerable: bool) -> int:
    """The declaring side's score for taking that many tricks."""
    doubled, extra = contract.doubled, tricks - 6 - contract.level
    if extra < 0:
        return -_penalty(-extra, doubled, vulnerable)
    each = 20 if contract.strain in (Strain.C, Strain.D) else 30
    bid = (each * contract.level + 10 * (contract.strain == Strain.NT)) << doubled
    game = (500 if vulnerable else 300) if bid >= 100 else 50
    slam = {6: (500, 750), 7: (1000, 1500)}.get(contract.level, (0, 0))[vulnerable]
    overtrick = (200 if vulnerable else 100) * doubled or each
    return bid + game + slam + 50 * doubled + extra * overtrick


def imps(difference: int) -> int:
    """A difference in points as International Match Points."""
    return bisect_right(_IMP_STEPS, abs(difference)) * (-1 if difference < 0 else 1)


def _penalty(down: int, doubled: int, vulnerable: bool) -> int:
    if not doubled:
        return down * (100 if vulnerable else 50)
    return doubled * (300 * down - 100 if vulnerable else max(200 * down - 100, 300 * down - 400))

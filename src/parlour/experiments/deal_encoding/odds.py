"""Exact chances for a fair deal, and the shares seen in a set of deals."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from math import comb, prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binomtest

from parlour.bridge.deals import Deals, holding_masks
from parlour.bridge.points import WORK
from parlour.study import proportion_interval


def pattern_chances(cards: int = 13) -> dict[tuple[int, ...], float]:
    """The chance of each pattern of suit lengths, longest first, among this many cards."""
    ways: Counter[tuple[int, ...]] = Counter()
    for lengths in product(range(14), repeat=4):
        if sum(lengths) == cards:
            ways[tuple(sorted(lengths, reverse=True))] += prod(comb(13, n) for n in lengths)
    return {pattern: count / comb(52, cards) for pattern, count in ways.most_common()}


def point_chances() -> dict[int, float]:
    """The chance of each number of Work points in a hand."""
    ways: Counter[int] = Counter()
    for held in product(range(5), repeat=4):  # aces, kings, queens and jacks
        if sum(held) <= 13:
            points = sum(n * value for n, value in zip(held, (4, 3, 2, 1), strict=True))
            ways[points] += prod(comb(4, n) for n in held) * comb(36, 13 - sum(held))
    return {points: ways[points] / comb(52, 13) for points in sorted(ways)}


def fit_chances() -> dict[int, float]:
    """The chance of each length for a partnership's longest suit."""
    patterns = pattern_chances(26).items()
    return {n: sum(chance for pattern, chance in patterns if pattern[0] == n) for n in range(7, 14)}


def odds_table(deals: Deals, rarest: float = 0.005) -> pd.DataFrame:
    """Exact chances beside the shares seen, with 95% intervals and a two-sided binomial p-value.

    Only North's hand and North-South's fit are counted, since the hands of one deal depend on
    each other. Values with a chance below `rarest` are pooled as "other".
    """
    lengths: NDArray[np.uint8] = np.bitwise_count(holding_masks(deals.owners))
    patterns = np.sort(lengths[:, 0])[:, ::-1].tolist()
    statistics: dict[str, tuple[Mapping[Any, float], list[Any]]] = {
        "pattern": (
            {_dashed(pattern): chance for pattern, chance in pattern_chances().items()},
            [_dashed(pattern) for pattern in patterns],
        ),
        "Work points": (point_chances(), WORK(deals)[:, 0].astype(int).tolist()),
        "longest fit": (fit_chances(), (lengths[:, 0] + lengths[:, 2]).max(axis=1).tolist()),
    }
    rows = {}
    for name, (chances, seen) in statistics.items():
        common = {str(value): chance for value, chance in chances.items() if chance >= rarest}
        counts = Counter(value if value in common else "other" for value in map(str, seen))
        for value, chance in (common | {"other": 1 - sum(common.values())}).items():
            rows[name, value] = {
                "exact": chance,
                **proportion_interval(counts[value], len(deals)).columns("seen"),
                "p": binomtest(counts[value], len(deals), chance).pvalue,
            }
    return pd.DataFrame(rows).T.rename_axis(["statistic", "value"])


def _dashed(pattern: Iterable[int]) -> str:
    return "-".join(map(str, pattern))

"""Level starting positions, for comparing strong agents.

From the full board the first player wins by force, and from most random starts one side is far
ahead. Either way the result would say little about the agents.
"""

import numpy as np

from parlour.congkak.analysis.depth_search import search
from parlour.congkak.position import Position
from parlour.congkak.rules import Rules
from parlour.study.errors import require_int

ONE_ROUND = Rules(opening="sequential", max_rounds=1)
_PLIES, _DEPTH, _MARGIN = (4, 10), 6, 6
_MAX_FAILURES = 5_000


def balanced_openings(count: int, seed: int = 0, rules: Rules = ONE_ROUND) -> list[tuple[int, ...]]:
    """Lines of 4 to 10 random moves to distinct positions whose depth-6 value is within ±6.

    They are sequential, so play them under rules with `opening="sequential"`.
    """
    count, rng = require_int("count", count, 1), np.random.default_rng(require_int("seed", seed))
    found: dict[Position, tuple[int, ...]] = {}
    start, failures = Position.start(rules), 0
    while len(found) < count:
        position = start
        for _ in range(rng.integers(*_PLIES, endpoint=True)):
            if holes := position.legal_moves():
                position = position.play(holes[rng.integers(len(holes))])
        is_new = not position.is_over and position not in found
        if is_new and abs(search(position, _DEPTH).value) <= _MARGIN:
            found[position], failures = tuple(move.hole for move in position.history), 0
        elif (failures := failures + 1) > _MAX_FAILURES:
            raise ValueError(f"found only {len(found)} balanced openings of {rules}, not {count}")
    return list(found.values())

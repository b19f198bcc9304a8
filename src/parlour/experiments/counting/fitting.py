"""Turning a count into tricks, and fitting a count that a player can add up at the table."""

import numpy as np

from parlour.bridge.cards import Strain
from parlour.bridge.deals import Deals
from parlour.bridge.points import Count, PointCount, counted
from parlour.experiments.counting.contracts import Contracts, Kind, contracts
from parlour.study.arrays import Floats

FIT = 8  # trumps between the two hands


def side_points(count: Count, rows: Contracts) -> Floats:
    """The points of declarer and dummy together."""
    return np.asarray(counted(count, rows.hands, rows.strain)[:, ::2].sum(axis=1))


def with_a_fit(rows: Contracts) -> Contracts:
    """The suit contracts that a pair might choose: those with eight or more trumps."""
    return rows[rows.spades >= FIT]


def divisions(deals: Deals) -> dict[str, Contracts]:
    """The three sets of contracts on which the league ranks counts."""
    suits, no_trump = contracts(deals, "suits"), contracts(deals, "no-trump")
    return {"no-trump": no_trump, "suits": suits, "suit fits": with_a_fit(suits)}


def predict_by_count(count: Count, train: Contracts, test: Contracts) -> Floats:
    """Tricks for `test` from a straight line through the side's points, fitted on `train`.

    In a suit, the line also gets the number of trumps. A player knows it whatever count they use,
    and without it a count that looks at trumps would win for that reason alone.
    """
    line = _least_squares(_line_inputs(count, train), train)
    return _line_inputs(count, test) @ line


def fit_count(deals: Deals, kind: Kind, step: float = 0.5) -> PointCount:
    """Fit a point count to solved deals by least squares, and round it.

    Parameters
    ----------
    deals : Deals
        Training deals, with their results.
    kind : {"suits", "no-trump"}
        The no-trump count values the ace to the ten, and short and long suits. The suit count
        values those honours in trumps and outside them, short side suits, and each trump. It is
        fitted on contracts with eight or more trumps.
    step : float, default 0.5
        Every weight is a multiple of this. Of the roundings that make an ace worth 4 to 5
        points, the one with the least training error is returned.
    """
    if not 0 < step <= 1:
        raise ValueError(f"step must be above 0 and at most 1, not {step!r}")
    rows = contracts(deals, kind)
    build, size = _no_trump_count, 10
    if kind == "suits":
        build, size, rows = _suit_count, 14, with_a_fit(rows)
    # A count is linear in its weights, so a count with one weight of 1 gives that weight's input.
    inputs = np.column_stack([side_points(build(unit), rows) for unit in np.eye(size)])
    tricks_each = _least_squares(np.column_stack([inputs, np.ones(len(rows))]), rows)[:-1]
    if len(rows) <= size or tricks_each[0] <= 1e-9:
        raise ValueError(f"an ace wins no tricks in these {len(deals)} deals: fit on more")
    roundings = [
        step * np.rint(ace / tricks_each[0] * tricks_each / step) + 0.0  # no negative zeros
        for ace in np.linspace(4, 5, 41)
    ]
    return build(
        max(roundings, key=lambda weights: np.corrcoef(inputs @ weights, rows.tricks)[0, 1])
    )


def _no_trump_count(weights: Floats) -> PointCount:
    *honours, void, singleton, doubleton, five, six_or_more = weights.tolist()
    lengths = (void, singleton, doubleton, 0, 0, five, six_or_more)
    return PointCount("Fitted no-trump", tuple(honours), lengths=lengths)


def _suit_count(weights: Floats) -> PointCount:
    *honours, void, singleton, doubleton, per_trump = weights.tolist()
    return PointCount(
        "Fitted suit",
        tuple(honours[:5]),
        lengths=(void, singleton, doubleton, 0),
        trump_honours=tuple(honours[5:]),
        per_trump=per_trump,
    )


def _line_inputs(count: Count, rows: Contracts) -> Floats:
    trumps = [] if rows.strain is Strain.NT else [rows.spades]
    return np.column_stack([side_points(count, rows), *trumps, np.ones(len(rows))])


def _least_squares(inputs: Floats, rows: Contracts) -> Floats:
    return np.linalg.lstsq(inputs, rows.tricks.astype(np.float64))[0]

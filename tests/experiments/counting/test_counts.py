"""The fitted count, the league and the rules of thumb."""

from dataclasses import replace

import numpy as np
import pytest

from parlour.bridge import Deals, Seat, Strain, random_deals
from parlour.bridge.points import BAMBERGER, POINT_COUNTS, WORK, ZAR, PointCount
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.counting.fitting import fit_count
from parlour.experiments.wpcs_vs_bpcs.league import League, weights_table
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold
from parlour.study import Verdict

PLANTED = {
    "no-trump": PointCount(
        "Fitted no-trump", (4.5, 3, 1.5, 1, 0.5), lengths=(-1, -0.5, 0, 0, 0, 0.5, 1)
    ),
    "suits": PointCount(
        "Fitted suit",
        (4, 2.5, 1, 0.5, 0),
        lengths=(3, 1.5, 0.5, 0),
        trump_honours=(4.5, 3.5, 2, 1, 0.5),
        per_trump=1,
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_count_that_decides_the_tricks_is_recovered(kind):
    deals = random_deals(1500, seed=3)
    points = np.stack([PLANTED[kind](deals, strain) for strain in Strain], axis=1)
    tricks = np.clip(np.rint((points + np.roll(points, 2, axis=2)) / 4), 0, 13)
    assert fit_count(Deals(deals.owners, tricks), kind) == PLANTED[kind]


@pytest.mark.parametrize(("kind", "division"), [("no-trump", "no-trump"), ("suits", "suit fits")])
def test_the_fitted_count_wins_on_unseen_deals(split, kind, division):
    count, league = fit_count(split[0], kind), League(*split)
    assert all(2 * weight % 1 == 0 for weight in count.weights().values())
    for rival in (WORK, BAMBERGER, ZAR):
        assert league.gain(count, rival, division, level=0.95).low > 0


def test_fitting_needs_something_to_learn(split):
    with pytest.raises(ValueError, match="fit on more"):
        fit_count(split[0][:1], "no-trump")
    with pytest.raises(ValueError, match="step must be"):
        fit_count(split[0], "suits", step=0)


def test_the_league_ignores_scale_and_gives_every_count_the_trumps(split):
    doubled = PointCount("Doubled", (8, 6, 4, 2))
    with_trumps = replace(WORK, name="With trumps", per_trump=2)
    errors = League(*split).table([WORK, doubled, with_trumps, PointCount("Blind", ())])["RMSE"]
    for _, (work, *same, blind) in errors.groupby("contracts"):
        assert same == pytest.approx([work, work])
        assert blind > work + 0.5


def test_the_weights_table_spells_out_every_weight():
    counts = [POINT_COUNTS["Losing tricks"], PLANTED["no-trump"], replace(WORK, honours=(4, 3.5))]
    table = weights_table(counts)
    assert table.loc["K"].tolist() == table.loc["trump K"].tolist() == [-1, 3, 3.5]
    assert table.loc["length 6+"].tolist() == [3, 1, 0]
    with pytest.raises(ValueError, match="share the name 'Work'"):
        weights_table([WORK, WORK])


@pytest.mark.parametrize("no_trump", [False, True])
def test_a_threshold_tallies_as_a_plain_loop_does(split, no_trump):
    deals, cases = split[0][:200], []
    for points, table in zip(WORK(deals), deals.tricks, strict=True):
        for side in ([Seat.N, Seat.S], [Seat.E, Seat.W]):
            strains = [Strain.NT] if no_trump else Strain
            if sum(points[side]) >= 23:
                cases.append(any(table[strain, seat] >= 9 for strain in strains for seat in side))
    assert Threshold(WORK, 23, 9, 0.5, no_trump).tally(deals) == (sum(cases), len(cases))


@pytest.mark.parametrize(
    ("points", "tricks", "verdict"),
    [(30, 7, Verdict.REPRODUCED), (21, 13, Verdict.NOT_REPRODUCED), (41, 1, Verdict.INCONCLUSIVE)],
)
def test_threshold_verdicts(split, points, tricks, verdict):
    assert Threshold(WORK, points, tricks, promise=0.5).verdict(split[0]) is verdict

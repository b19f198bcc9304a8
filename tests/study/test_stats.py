import numpy as np
import pytest
from scipy import stats
from sklearn.calibration import calibration_curve

from parlour.study import Interval, Verdict, mean_interval, proportion_interval
from parlour.study.calibration import calibration_bins
from parlour.study.stats import crossed_interval

DEAL = np.repeat(np.arange(30), 4)


@pytest.mark.parametrize(("by_deal", "by_seed"), [(1, 0), (0, 1), (1, 0.5)])
def test_the_interval_covers_the_truth_whichever_luck_dominates(by_deal, by_seed):
    rng = np.random.default_rng(0)

    def experiment():
        luck = by_deal * rng.normal(size=30)[DEAL] + by_seed * rng.normal(size=(5, 1))
        return crossed_interval(luck + 0.1 * rng.normal(size=(5, 120)), DEAL)

    assert 0.92 <= np.mean([experiment().covers(0) for _ in range(400)]) <= 0.98


def test_one_seed_gives_the_t_interval_of_the_deals():
    values = np.random.default_rng(0).normal(size=120)
    expected = stats.ttest_1samp(values.reshape(30, 4).mean(axis=1), 0).confidence_interval(0.99)
    assert crossed_interval(values, DEAL, 0.99)[1:] == pytest.approx(expected)


def test_calibration_bins_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    chances = rng.random(2_000)
    happened = rng.random(2_000) < chances**2
    bins = calibration_bins(chances, happened, np.arange(2_000) // 4)
    observed, predicted = calibration_curve(happened, chances, n_bins=10)
    assert [band.predicted for band in bins] == pytest.approx(predicted)
    assert [band.observed.estimate for band in bins] == pytest.approx(observed)
    assert sum(band.events for band in bins) == 2_000


def test_mean_interval_is_students():
    sample = np.random.default_rng(0).normal(size=12)
    expected = stats.ttest_1samp(sample, 0).confidence_interval(0.9)
    assert mean_interval(sample, level=0.9) == pytest.approx((sample.mean(), *expected))


def test_copies_within_a_group_add_no_confidence():
    sample = np.random.default_rng(1).normal(size=30)
    copied = mean_interval(np.repeat(sample, 20), np.repeat(np.arange(30), 20))
    assert copied == pytest.approx(mean_interval(sample))


def test_wilson_interval_of_no_successes():
    z = stats.norm.ppf(0.975)
    assert proportion_interval(0, 20) == pytest.approx((0, 0, z**2 / (20 + z**2)))


@pytest.mark.parametrize(
    ("values", "groups", "message"),
    [([1.0], None, "at least 2"), ([1, np.nan], None, "NaN"), ([1, 2], [0], "1 labels")],
)
def test_bad_samples_are_refused(values, groups, message):
    with pytest.raises(ValueError, match=message):
        mean_interval(values, groups)


def test_an_interval_formats_its_limits_unless_it_is_exact():
    assert f"{Interval(0.5, 0.25, 0.75):.0%}" == "50% [25%, 75%]"
    assert f"{Interval.exact(54):.0f}" == "54"


def test_verdicts_follow_the_checks():
    verdicts = [Verdict.of(True, True), Verdict.of(True, False), Verdict.of(False)]
    assert verdicts == ["reproduced", "partly", "not reproduced"]

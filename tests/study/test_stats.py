import numpy as np
import pytest
from scipy import stats

from parlour.study import Interval, Verdict, mean_interval, proportion_interval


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

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from parlour.bridge import load_deals
from parlour.bridge.counting.contracts import contracts
from parlour.bridge.counting.scoring import crossed_interval, rmse, rmse_gain, scores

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
    expected = ttest_1samp(values.reshape(30, 4).mean(axis=1), 0).confidence_interval(0.99)
    assert crossed_interval(values, DEAL, 0.99)[1:] == pytest.approx(expected)


def test_scores_of_known_misses():
    rows = contracts(load_deals(n=40), "no-trump")
    rows = rows[(rows.tricks > 0) & (rows.tricks < 11)]
    found = scores(rows.tricks + np.array([[0.4], [-1], [2], [3]]), rows)
    assert found["RMSE"] == pytest.approx(3.54**0.5)
    assert found["MSE"] == pytest.approx(3.54 * (0.8 / 13) ** 2)
    assert [found["exact"], found["within 1"], found["within 2"]] == [0.25, 0.5, 0.75]


def test_the_gain_is_the_difference_of_rmses_and_pairing_sharpens_it():
    rows = contracts(load_deals(n=100), "no-trump")
    miss = np.random.default_rng(0).normal(size=len(rows))
    better, worse = rows.tricks + miss, rows.tricks + 1.01 * miss
    gain = rmse_gain(better, worse, rows)
    assert gain.estimate == pytest.approx(rmse(worse, rows).estimate - rmse(better, rows).estimate)
    assert gain.low > 0
    assert rmse(better, rows).covers(rmse(worse, rows).estimate)

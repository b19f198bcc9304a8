import numpy as np
import pytest

from parlour.bridge import load_deals
from parlour.experiments.counting.contracts import contracts
from parlour.experiments.counting.trick_errors import rmse, rmse_gain, scores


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

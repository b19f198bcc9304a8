import numpy as np
import pytest

pytest.importorskip("jax", reason="needs the train extra")

from parlour.study.descent import Schedule, descend, gradient_of

START = {"x": np.zeros(1, np.float32)}
SCHEDULE = Schedule(epochs=6, steps_per_epoch=20, rate=0.1, weight_decay=0, muon=False, seed=0)


@gradient_of
def distance(weights, inputs, targets):
    return ((weights["x"] - targets) ** 2).sum()


def towards(target):
    return lambda rng: [(0.0, target)] * SCHEDULE.steps_per_epoch


def test_the_judges_best_epoch_survives_an_interruption(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path))
    seen, marks = [], [3, 1, 2, KeyboardInterrupt, 4, 5, 6]

    def judge(weights):
        seen.append(float(weights["x"][0]))
        if (mark := marks.pop(0)) is KeyboardInterrupt:
            raise mark
        return mark

    with pytest.raises(KeyboardInterrupt):
        descend(distance, START, towards(10.0), SCHEDULE, "", "", judge)
    assert descend(distance, START, towards(10.0), SCHEDULE, "", "", judge)["x"] == seen[1]
    assert descend(distance, START, towards(10.0), SCHEDULE, "", "")["x"] == seen[-1] > seen[1]


def test_divergence_is_reported():
    with pytest.raises(ValueError, match="diverged in epoch 1"):
        descend(distance, START, towards(np.nan), SCHEDULE, "nan", "")

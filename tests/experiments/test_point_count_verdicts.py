"""Each judge of notebooks 02 and 03, given models that guess one number, with known errors."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

from parlour.bridge import Deals, load_deals
from parlour.bridge.encodings import scale_tricks
from parlour.bridge.points import BAMBERGER, WORK
from parlour.experiments import compare_models
from parlour.experiments.ccnn_training import CascadeTraining
from parlour.experiments.ccnn_training.layered_rival import Trial
from parlour.experiments.wpcs_vs_bpcs import Threshold, WorkAgainstBamberger
from parlour.study import Criterion
from parlour.study.record.claims import load_claims

TRICKS = load_deals(n=50)[10:].tricks
SCOPES = {"all": TRICKS, "suits": TRICKS[:, :4], "no-trump": TRICKS[:, 4]}
SUPERIOR, AS_GOOD = Criterion.above(0, 0.01), Criterion.above(-0.01)
GOOD, FAIR, BAD = 6, 3, 0  # guesses, in tricks


class Guess(BaseEstimator):
    def __init__(self, stages):
        self.stages = stages

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.full(len(X), self.stages[-1])

    def staged_predict(self, X):
        return (scale_tricks(np.full(len(X), tricks)) for tricks in self.stages)


def table_of(**guesses):
    models = {name: Guess(np.ravel(stages)) for name, stages in guesses.items()}
    sizes = {"n_train": 10, "n_test": 40, "n_seeds": 2, "n_jobs": 1}
    return compare_models(models, next(iter(models)), one_network=True, keep_runs=True, **sizes)


def gap(worse, better, scope="all"):
    errors = [np.sqrt(np.mean((SCOPES[scope] - float(guess)) ** 2)) for guess in (worse, better)]
    return pytest.approx(errors[0] - errors[1], abs=1e-5)


@pytest.fixture
def start(tmp_path, monkeypatch):
    def start(kind):
        monkeypatch.setattr(kind, "check", lambda *_: None)
        monkeypatch.setattr(kind, "figure", lambda *_: None)
        experiment = kind("planted", {"out_dir": str(tmp_path)})
        experiment.parameters["n_test"] = 40
        return experiment

    return start


def published(experiment):
    experiment.finish(partial=True)
    claims = load_claims(experiment.folder)
    return {c.id: (c.value and c.value.estimate, c.verdict) for c in claims}


@pytest.mark.parametrize(
    ("work", "bamberger", "verdict"), [(BAD, GOOD, "reproduced"), (GOOD, BAD, "not reproduced")]
)
def test_bambergers_gain_is_works_error_less_its_own(start, work, bamberger, verdict):
    experiment, duel = start(WorkAgainstBamberger), table_of(Work=work, Bamberger=bamberger)
    experiment.judge_paper(duel, SUPERIOR)
    experiment.judge_variations({"a b": table_of(Work=FAIR, Bamberger=bamberger)}, SUPERIOR, duel)
    claims = published(experiment)
    assert claims["bamberger-superior"] == (gap(work, bamberger), verdict)
    for kind in ("suits", "no-trump"):
        assert claims[f"bamberger-superior-momentum-{kind}"] == (
            gap(work, bamberger, kind),
            verdict,
        )
        assert claims[f"bamberger-superior-{kind}-a-b"] == (gap(FAIR, bamberger, kind), verdict)


@pytest.mark.parametrize(
    ("fair", "enlarged", "verdict"),
    [
        (["cards"], BAD, "reproduced"),
        (["cards", "ranks"], BAD, "partly"),
        (["cards"], GOOD, "inconclusive"),
    ],
)
def test_the_fair_readings_and_the_control_decide(start, fair, enlarged, verdict):
    experiment, wins = start(WorkAgainstBamberger), table_of(Work=BAD, Bamberger=GOOD)
    readings = {"cards": wins, "ranks": table_of(Work=GOOD, Bamberger=FAIR)}
    control = "enlarged", table_of(Work=FAIR, Enlarged=enlarged)
    experiment.judge_paper(wins, SUPERIOR, readings, {"the encoding": fair}, control)
    claims = published(experiment)
    assert claims["bamberger-superior"] == (gap(BAD, GOOD), verdict)
    assert claims["bamberger-superior: ranks"] == (gap(GOOD, FAIR), "not reproduced")


@pytest.mark.parametrize(
    ("enough", "expected"),
    [(40, (1, "reproduced")), (99, (0, "not reproduced")), (0, (1, "inconclusive"))],
)
def test_only_a_promise_gets_a_verdict_and_weaker_sides_must_fail_it(start, enough, expected):
    deals = load_deals(n=1000)
    points = BAMBERGER(deals)
    slams = points + np.roll(points, 2, axis=1) >= enough
    planted = Deals(deals.owners, np.repeat(12 * slams[:, None], 5, axis=1))
    rules = {"§1": Threshold(BAMBERGER, 40, 12, 0.5, True), "§2": Threshold(WORK, 26, 13)}
    (experiment := start(WorkAgainstBamberger)).judge_rules(rules, planted)
    assert published(experiment) == {"bamberger-40": expected, "work-26": (0, None)}


@pytest.mark.parametrize(
    ("stages", "trough", "peak", "verdict"),
    [([BAD, FAIR, GOOD], 0, 0, "reproduced"), ([BAD, GOOD, FAIR, GOOD], 6, 3, "not reproduced")],
)
def test_convergence_goes_by_the_worse_counts_worst_climb(start, stages, trough, peak, verdict):
    paper = table_of(Work=[BAD, GOOD], Bamberger=stages)
    (experiment := start(CascadeTraining)).judge_convergence(paper, Criterion.below(0.01))
    claims = published(experiment)
    assert claims["steady-convergence"] == (gap(peak, trough), verdict)
    assert claims["steady-convergence-suits"] == (gap(peak, trough, "suits"), verdict)


@pytest.mark.parametrize(
    ("cascade", "line", "verdict"),
    [(GOOD, BAD, "reproduced"), (BAD, BAD, "not reproduced"), (GOOD, GOOD, "inconclusive")],
)
def test_size_is_the_cascades_gain_on_the_net(start, cascade, line, verdict):
    results = table_of(Line=line, Cascade=cascade, Net=FAIR)
    (experiment := start(CascadeTraining)).judge_size(results, "Cascade", "Net", AS_GOOD, "Line")
    assert published(experiment) == {"finds-its-size": (gap(FAIR, cascade), verdict)}


def trial(epochs=1, work=1, guess=GOOD):
    """The net spends 100 of each on its lowest error, and the cascade `epochs` and `work`."""
    cascade = pd.DataFrame({"epoch": [0, epochs, 999], "work": [0, work, 999], "RMSE": [3, 2, 1]})
    net = pd.DataFrame({"epoch": [1, 100, 150], "work": [1, 100, 150], "RMSE": [3, 2, 2.5]})
    return Trial(cascade, net, {"cascade": 0, "net": 1}, np.full(TRICKS.size, float(guess)))


@pytest.mark.parametrize(
    ("epochs", "work", "verdict"),
    [(50, 25, "reproduced"), (400, 25, "partly"), (400, 200, "not reproduced")],
)
def test_speed_is_the_nets_cost_over_the_cascades(start, epochs, work, verdict):
    trials = {"all": [trial(epochs, work)] * 2}
    (experiment := start(CascadeTraining)).judge_speed(trials, Criterion.above(1, 0.1))
    claims = published(experiment)
    assert claims["learns-faster"] == (pytest.approx(100 / work), verdict)
    assert claims["learns-faster-epochs"][0] == pytest.approx(100 / epochs)


@pytest.mark.parametrize(
    ("old", "shuffled", "verdict"),
    [(GOOD, BAD, "reproduced"), (BAD, BAD, "not reproduced"), (GOOD, GOOD, "inconclusive")],
)
def test_old_units_must_serve_where_shuffled_ones_do_not(start, old, shuffled, verdict):
    runs, experiment = table_of(Afresh=FAIR, Shuffled=shuffled)["run"], start(CascadeTraining)
    trials = {"all": [trial(guess=old)] * 2}
    experiment.judge_structure(trials, runs[:, "Afresh"], AS_GOOD, runs["all", "Shuffled"])
    claims = published(experiment)
    assert claims["keeps-its-structure"] == (gap(FAIR, old), verdict)
    assert claims["old-over-shuffled"] == (gap(shuffled, old), None)

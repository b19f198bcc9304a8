import pandas as pd
import pytest

from parlour.study import Criterion, Experiment, Interval, Verdict, step
from parlour.study.plots import interval_table
from parlour.study.record.claims import load_claims

YES, NO, OPEN = Interval(3, 2, 4), Interval(-3, -4, -2), Interval(0, -5, 5)
WORDS = {"source": "s", "says": "It gains", "measured": "Gain", "criterion": Criterion.above(0, 1)}
CHOICES = [(depth, start) for depth in ("depth 2", "depth 6") for start in ("true", "level")]


@pytest.fixture
def experiment(tmp_path):
    return Experiment("x", {"out_dir": str(tmp_path)})


def judge(experiment, values, **options):
    table = interval_table(dict(zip(CHOICES, values, strict=True)), "the depth", "the start")
    return experiment.readings("gain", table, axis="Gain", **WORDS, **options)


@pytest.mark.parametrize(
    ("values", "verdict", "words"),
    [
        ([YES] * 4, "reproduced", "Of 4 fair readings: 4 reproduced."),
        ([NO] * 4, "not reproduced", "4 not reproduced."),
        ([NO, NO, NO, OPEN], "inconclusive", "3 not reproduced, 1 inconclusive."),
        ([YES, YES, NO, OPEN], "partly", "It depends on the depth."),
        ([YES, NO, YES, NO], "partly", "It depends on the start."),
        ([NO, NO, YES, NO], "partly", "It depends on the depth and the start."),
    ],
)
def test_readings_that_disagree_name_the_choice(experiment, values, verdict, words):
    claim = judge(experiment, values)
    assert (claim.verdict, claim.value) == (verdict, values[0])
    assert claim.scope.endswith(words)


def test_the_texts_own_reading_decides_and_the_others_are_counted(experiment):
    chosen = {"the depth": "depth 6", "the start": ["level"]}
    claim = judge(experiment, [YES, YES, OPEN, NO], chosen=chosen)
    assert (claim.verdict, claim.value) == (Verdict.NOT_REPRODUCED, NO)
    assert claim.scope == "Other readings: 2 reproduced, 1 inconclusive."


@pytest.mark.parametrize("chosen", [{"the seed": 1}, {"the start": "late"}])
def test_a_choice_that_no_reading_makes_is_refused(experiment, chosen):
    with pytest.raises(ValueError, match="choice"):
        judge(experiment, [YES] * 4, chosen=chosen)


def test_one_choice_is_enough(experiment):
    table = interval_table({"a": YES, "b": NO}, "the net")
    assert experiment.readings("c", table, axis="Gain", **WORDS).scope.endswith("on the net.")


def test_every_reading_is_saved_and_released_ids_stay(experiment):
    judge(experiment, [YES, NO, OPEN, YES], ids={CHOICES[1]: "old"})
    experiment.finish()
    saved = pd.read_csv(experiment.folder / "tables/readings.csv")
    assert list(saved) == ["claim", "reading", "estimate", "low", "high", "verdict"]
    assert list(saved.iloc[1]) == ["gain", "depth 2, level", -3, -4, -2, "not reproduced"]
    kinds = {claim.id: claim.kind for claim in load_claims(experiment.folder)}
    assert (len(saved), kinds["gain"], kinds["old"]) == (4, "headline", "variation")


@pytest.mark.parametrize(("control", "verdict"), [(NO, "reproduced"), (YES, "inconclusive")])
def test_a_control_that_passes_undoes_the_verdict(experiment, control, verdict):
    options = {"control": ("noise", control)}
    assert experiment.claim("c", value=YES, **WORDS, **options).verdict == verdict
    assert judge(experiment, [YES] * 4, **options).verdict == verdict


def test_a_small_effect_is_called_real_and_small(experiment):
    small = experiment.claim("c", value=Interval(0.5, 0.2, 0.8), **WORDS)
    assert (small.verdict, small.scope) == ("reproduced", "The effect is real, but small.")
    assert not experiment.claim("c", value=YES, **WORDS).scope


def test_a_copy_that_lacks_a_later_step_still_finishes(tmp_path):
    class Study(Experiment):
        @step(required=False)
        def later(self):
            self.claim("c", value=YES, background=True, **WORDS)

    study = Study("x", {"out_dir": str(tmp_path)})
    study.finish()
    study.later()
    study.finish()
    assert [claim.kind for claim in load_claims(study.folder)] == ["background"]

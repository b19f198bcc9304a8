import pandas as pd
import pytest

from parlour.runner.verify import compare
from parlour.study import Experiment, Interval, Verdict


def record(out, seed=0, ace=4.0, name="Work", estimate=1.0, verdict=Verdict.PARTLY, seconds=1.0):
    annotations = {"seed": int, "out_dir": str}
    experiment = Experiment("toy", {"seed": seed, "out_dir": out, "__annotations__": annotations})
    experiment.table("weights", pd.DataFrame({"count": [name], "ace": [ace]}), tolerance=0.01)
    experiment.timings("clock", pd.DataFrame({"seconds": [seconds]}))
    experiment.finding("speed", measured="Time", value=Interval.exact(seconds), timed=True)
    value = Interval(estimate, estimate - 0.1, estimate + 0.1)
    experiment.claim("gap", source="", says="", measured="Gap", value=value, verdict=verdict)
    experiment.finish()
    return experiment.folder


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"ace": 4.005, "estimate": 1.05, "seconds": 9.0}, []),
        ({"ace": 5.0}, ["tables/weights.csv: line 2 (Work), ace is 5, and was 4 (tolerance 0.01)"]),
        ({"name": "Zar"}, ["count is Zar, and was Work"]),
        ({"ace": float("nan")}, ["ace is empty"]),
        ({"estimate": 1.2}, ["claim gap measures 1.2, and was 1 [0.9, 1.1]"]),
        ({"verdict": Verdict.REPRODUCED}, ["claim gap is 'reproduced', and was 'partly'"]),
        ({"seed": 1}, ["parameter seed is 1, and was 0"]),
    ],
)
def test_only_differences_past_the_tolerances_are_listed(tmp_path, change, expected):
    found = compare(record(tmp_path / "old"), record(tmp_path / "new", **change))
    assert len(found) == len(expected)
    assert all(part in line for part, line in zip(expected, found, strict=True))

import json
from html.parser import HTMLParser

import mistune
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlour.study import Criterion, Interval, Verdict, mean_interval, proportion_interval
from parlour.study.record.claims import Claim, claims_markdown, load_claims

YES, NO, OPEN = Verdict.REPRODUCED, Verdict.NOT_REPRODUCED, Verdict.INCONCLUSIVE


@pytest.mark.parametrize("shape", [list, tuple, np.array])
def test_each_item_of_a_collection_is_a_check(shape):
    checks = [False, False], [True, False], [True, True]
    assert [Verdict.of(shape(each)) for each in checks] == [NO, Verdict.PARTLY, YES]


@pytest.mark.parametrize("check", ["no", (held for held in [False]), {False}, float("nan")])
def test_what_is_no_check_is_refused(check):
    with pytest.raises(ValueError, match="True or False"):
        Verdict.of(check)


@pytest.mark.parametrize("level", [95, 1, 0, -0.5, float("nan")])
def test_a_level_is_a_share(level):
    with pytest.raises(ValueError, match="level"):
        mean_interval([1, 2, 3], level=level)
    with pytest.raises(ValueError, match="level"):
        proportion_interval(1, 3, level)


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        ((3, 1, 5), YES),
        ((3, -1, 7), OPEN),
        ((1.5, 0.5, 2.5), YES),
        ((1, 0.5, 1.5), YES),  # small, but wholly on the claim's side
        ((0.5, -0.5, 1.5), NO),
        ((-3, -5, -1), NO),
    ],
)
def test_a_denial_needs_evidence_against_the_smallest_effect(value, verdict):
    estimate, low, high = value
    assert Criterion.above(0, 2).judge(Interval(*value)) == verdict
    assert Criterion.below(10, 2).judge(Interval(10 - estimate, 10 - high, 10 - low)) == verdict


@pytest.mark.parametrize(
    ("value", "verdict"), [((2, 1.6, 2.4), YES), ((2.4, 2.2, 2.6), OPEN), ((1, 0.8, 1.2), NO)]
)
def test_a_claim_of_about_so_much(value, verdict):
    assert Criterion.within(2, 0.5).judge(Interval(*value)) == verdict


def test_a_criterion_reads_as_words():
    assert (
        Criterion.above(0.5, 0.05).words(".0%") == "above 50%, where a gap under 5% counts as small"
    )


@given(st.text(alphabet="ab <>&|*_`$~[]()!\\#\n", min_size=1).filter(str.strip))
def test_a_users_text_stays_text(text):
    seen = []
    parser = HTMLParser()
    parser.handle_data = seen.append
    parser.feed(mistune.html(claims_markdown([Claim("id", text, None)])))
    assert [part for part in seen if part.strip()][2:] == [" ".join(text.split())]


def test_claims_of_the_first_format_open(tmp_path):
    claim = {"id": "c", "measured": "m", "value": {"estimate": 1, "low": 0, "high": 2}}
    claim |= {"source": "s", "says": "x", "verdict": "partly", "note": "n", "timed": False}
    document = {"kind": "claims", "version": 1, "claims": [claim | {"number_format": ".1f"}]}
    (tmp_path / "claims.json").write_text(json.dumps(document))
    [found] = load_claims(tmp_path)
    assert (found.kind, found.verdict, found.figure) == ("headline", "partly", "1.0 [0.0, 2.0]")

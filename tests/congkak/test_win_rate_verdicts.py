"""Each judge of notebook 04, given matches whose answer is obvious."""

from itertools import combinations

import pandas as pd
import pytest

from parlour.congkak.tournaments import Tournament
from parlour.experiments.congkak_win_rates import WinRates
from parlour.study import Criterion
from parlour.study.record.claims import load_claims

BEST, WORST = Criterion.above(0.5, 0.05), Criterion.below(0.5, 0.05)
NAMES = ("MinMax", "Neural MinMax", "Random", "NN")


def seating(first, second, wins, rounds=10, matches=100):
    counts = {"first_wins": wins, "second_wins": rounds - wins, "ties": 0, "rounds": rounds}
    return pd.DataFrame({"first": first, "second": second, "match": range(matches)} | counts)


def league(*wins):
    """The rounds of ten that the earlier name wins, in the order of `combinations`."""
    pairs = zip(combinations(NAMES, 2), wins, strict=True)
    both = [(seating(a, b, won), seating(b, a, 10 - won)) for (a, b), won in pairs]
    return Tournament(pd.concat(rows for pair in both for rows in pair))


def duel(nn_wins):
    rows = [seating("NN", "Random", nn_wins), seating("Random", "NN", 10 - nn_wins)]
    return Tournament(pd.concat(rows).assign(run=lambda rows: rows["match"] // 50))


def lengths(*rounds):
    """MinMax's matches from the second seat. All the others last ten rounds."""
    rows = [seating(name, "MinMax", 0, n) for name, n in zip(NAMES[1:], rounds, strict=True)]
    rows += [seating(a, b, 5) for a in NAMES for b in NAMES[1:] if a != b]
    return Tournament(pd.concat(rows))


def twins(first_wins, matches=100):
    return Tournament(seating("MinMax", "MinMax", first_wins, matches=matches))


AS_PRINTED, UPSET = league(7, 9, 10, 8, 10, 6), league(3, 9, 10, 8, 10, 2)


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    monkeypatch.setattr(WinRates, "check", lambda *_: None)
    monkeypatch.setattr(WinRates, "figure", lambda *_: None)
    experiment = WinRates("04", {"out_dir": str(tmp_path)})
    experiment.parameters["depth"] = 6
    return experiment


def published(experiment):
    experiment.finish(partial=True)
    return {claim.id: claim for claim in load_claims(experiment.folder)}


def found(claim):
    return round(claim.value.estimate, 6), claim.verdict


@pytest.mark.parametrize(
    ("results", "minmax", "nn"),
    [
        (AS_PRINTED, (0.7, "reproduced"), (0.4, "reproduced")),
        (UPSET, (0.3, "not reproduced"), (0.8, "not reproduced")),
    ],
)
def test_the_hardest_and_the_easiest_opponent_decide(experiment, results, minmax, nn):
    experiment.judge_ranking(results, BEST, WORST)
    claims = published(experiment)
    assert (found(claims["minmax-best"]), found(claims["nn-worst"])) == (minmax, nn)
    assert "(Random in MinMax's place) fails, as it should: 10%" in claims["minmax-best"].scope
    assert "(MinMax in NN's place) fails, as it should: 100%" in claims["nn-worst"].scope


def test_depths_that_disagree_make_minmax_partly_best(experiment):
    played = {
        ("depth 6", "true start"): AS_PRINTED,
        ("depth 7", "true start"): UPSET,
        ("depth 6", "balanced openings"): league(4, 9, 10, 8, 10, 6),
    }
    choices, chosen = ["the depth", "the start"], {"the start": "true start"}
    experiment.judge_best(AS_PRINTED, BEST, played=played, choices=choices, chosen=chosen)
    claims = published(experiment)
    assert found(claims["minmax-best"]) == (0.7, "partly")
    assert "It depends on the depth." in claims["minmax-best"].scope
    assert found(claims["minmax-best-balanced"]) == (0.4, "not reproduced")
    saved = pd.read_csv(experiment.folder / "tables/readings.csv")
    assert saved["estimate"].tolist() == [0.7, 0.3, 0.4]


def test_the_texts_way_of_learning_decides(experiment):
    played = {
        ("taught by Random and MinMax", "true start"): duel(9),
        ("plays", "true start"): duel(2),
    }
    readings = {"played": played, "choices": ["how", "start"], "chosen": {"how": "plays"}}
    experiment.judge_worst(AS_PRINTED, WORST, **readings)
    claims = published(experiment)
    assert found(claims["nn-worst"]) == (0.2, "reproduced")
    assert found(claims["nn-worst-taught"]) == (0.9, "not reproduced")


@pytest.mark.parametrize(
    ("rounds", "expected"), [((1, 2, 3), (2, "reproduced")), ((8, 2, 2), (4, "not reproduced"))]
)
def test_length_is_the_mean_over_the_papers_three_seatings(experiment, rounds, expected):
    experiment.judge_length(lengths(*rounds), Criterion.within(2, 1))
    claim = published(experiment)["minmax-two-rounds"]
    assert found(claim) == expected and "fails, as it should: 10.0" in claim.scope


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (twins(0), (0, "reproduced")),
        (twins(10), (1, "not reproduced")),
        (twins(0, matches=2), (0, "inconclusive")),
        (twins(0, matches=1), (0, "reproduced")),  # the only match that there is
    ],
)
def test_self_play_is_the_first_seats_share(experiment, results, expected):
    experiment.judge_self_play(results, Criterion.below(0.1))
    assert found(published(experiment)["minmax-self-play"]) == expected


def test_a_control_that_passes_undoes_the_verdict(experiment):
    control = "Random", twins(0).first_score("MinMax", "MinMax")
    experiment.judge_self_play(twins(0), Criterion.below(0.1), control=control)
    assert published(experiment)["minmax-self-play"].verdict == "inconclusive"


def test_balanced_openings_are_judged_by_the_hardest_rival(experiment):
    scores = {("MinMax", name): s for name, s in zip(NAMES, [0.1, 0.3, 0.9, 0.8], strict=True)}
    score = pd.Series(scores)
    varied = pd.DataFrame({"score": score, "low": score - 0.02, "high": score + 0.02})
    experiment.judge_balanced(AS_PRINTED, varied, BEST)
    claim = published(experiment)["minmax-best-balanced"]
    assert (found(claim), claim.evidence_for) == ((0.3, "not reproduced"), "minmax-best")
    saved = pd.read_csv(experiment.folder / "tables/minmax_scores.csv", index_col=0)
    assert saved.loc["Neural MinMax"].astype(float).tolist()[::3] == [0.7, 0.3]


def test_the_first_teachers_are_judged(experiment):
    experiment.judge_taught({"good": duel(8), "bad": duel(1)}, WORST)
    claim = published(experiment)["nn-worst-taught"]
    assert (found(claim), claim.evidence_for) == ((0.8, "not reproduced"), "nn-worst")

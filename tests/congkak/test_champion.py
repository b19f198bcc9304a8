import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.congkak import Match, Position, Rules, play_match, search, tournament
from parlour.congkak.agents import Champion, MinMax, champion
from parlour.congkak.agents.selfplay import train_evaluation, training_start
from parlour.congkak.analysis import budget_search
from parlour.congkak.analysis.depth_search import search_to_depth
from parlour.congkak.analysis.learned_value import SHIPPED, Evaluation, encode
from parlour.congkak.match import refilled
from parlour.experiments.level_starts import ONE_ROUND, balanced_openings

generators = st.integers(0, 2**32).map(random.Random)


def predict(net, positions):
    inputs = encode(positions)
    rows = (net.weights[side, h, inputs[:, side, h]] for side, h in np.ndindex(2, net.holes))
    return np.maximum(sum(rows) + net.bias, 0) @ net.output + net.output_bias


@given(generators)
def test_a_node_budget_is_kept_and_reproducible(draw, rng):
    position = draw.position(rng, rng.choice([Rules(), draw.rules(rng, holes=(1, 15))]))
    agent = Champion(nodes=rng.choice([1, 10, 40, 300, 5000]))
    analysis = agent.analyse(position)
    assert analysis.hole in position.legal_moves()
    assert analysis.nodes <= agent.nodes
    assert agent._search(position) == analysis


@settings(max_examples=50)
@given(generators)
def test_endgames_are_exact(draw, rng):
    position = draw.position(rng, Rules(), seeds=rng.randint(2, 12))
    analysis = Champion().analyse(position)
    child = position.play(analysis.hole)
    assert analysis.exact
    assert analysis.value == search(position).value
    assert analysis.value == search(child).value * (1 if child.player == position.player else -1)


@pytest.mark.parametrize("position", [Position.start(), Match.start().position])
def test_a_time_budget_follows_the_clock(monkeypatch, position):
    def nodes_searched(seconds):
        ticks = iter(range(10**6))
        for module in (champion, budget_search):
            monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: next(ticks)))
        nodes = Champion(seconds=seconds).analyse(position).nodes
        assert next(ticks) == seconds + 1
        return nodes

    assert 0 < nodes_searched(2) < nodes_searched(12)


def test_champion_beats_minmax_from_balanced_openings():
    agents = {"Champion": Champion(), "MinMax": MinMax(8)}
    results = tournament(agents, 50, ONE_ROUND, openings=balanced_openings(50, seed=1))
    assert results.score("Champion", "MinMax").low > 0.5


def test_champion_plays_whole_matches():
    match = play_match(MinMax(2), Champion(2000))
    assert match.winner == 1
    assert any(state.position.burnt[0] for state in match.replay())


@pytest.mark.parametrize("rules", [Rules(), Rules.kalah()], ids=repr)
def test_the_compiled_net_agrees_with_its_floating_point_weights(draw, rules):
    evaluation, rng = Evaluation.load(SHIPPED[rules.holes, rules.relay]), random.Random(0)
    for _ in range(200):
        position = draw.position(rng, rules)
        hole = rng.choice(position.legal_moves())
        child = position.play(hole)
        forecast = 0 if child.is_over else predict(evaluation, [child])[0]
        expected = (child.lead + forecast) * (1 if child.player == position.player else -1)
        rounded_down = search_to_depth(position, 1, [hole], evaluation.network).value
        assert -0.1 < expected - rounded_down < 1.1


def test_self_play_learns_exact_values(draw, tmp_path):
    rules, rng = Rules(holes=3, seeds=3), random.Random(0)
    train_evaluation(rules, generations=(100, 1000)).save(tmp_path / "net.npz", {})
    positions = [draw.position(rng, rules, seeds=rng.randint(4, 14)) for _ in range(200)]
    gains = np.array([search(position).value - position.lead for position in positions])
    errors = predict(Evaluation.load(tmp_path / "net.npz"), positions) - gains
    assert errors.std() < 0.85 * gains.std()


def test_training_never_starts_where_test_openings_do():
    rng = np.random.default_rng(0)
    starts = {training_start(Rules(), rng) for _ in range(500)}
    assert all(start.holes != refilled(Rules(), (49, 49)).holes for start in starts)
    assert {any(start.burnt) for start in starts} == {False, True}


def test_balanced_openings_are_distinct_and_level():
    positions = set()
    for line in balanced_openings(30):
        position = Position.start(ONE_ROUND)
        for hole in line:
            position = position.play(hole)
        positions.add(position)
        assert 4 <= len(line) <= 10
        assert abs(search(position, 6).value) <= 6
    assert len(positions) == 30
    with pytest.raises(ValueError, match="found only 0 balanced openings"):
        balanced_openings(1, rules=Rules(holes=1, seeds=1))


@pytest.mark.parametrize(
    ("budget", "message"),
    [
        ({"nodes": 0}, "nodes must be"),
        ({"nodes": 10, "seconds": 1}, "not both"),
        ({"seconds": 0}, "seconds must be"),
        ({"seconds": float("nan")}, "seconds must be"),
        ({"seconds": "1"}, "seconds must be"),
    ],
)
def test_bad_budgets(budget, message):
    with pytest.raises(ValueError, match=message):
        Champion(**budget)

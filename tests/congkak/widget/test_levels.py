from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from parlour.congkak import Position, Rules, SearchLimitError, play_match, tournament
from parlour.congkak.widget import CongkakBoard, players
from parlour.congkak.widget.players import LEVELS, champion_at


def novice(position, rng):
    holes = position.legal_moves()
    exact = [hole for hole in holes if position.holes[position.player][hole] == 7 - hole]
    return rng.choice(exact or holes)


def test_a_novice_has_a_fair_game_at_the_default_level():
    default = partial(champion_at, CongkakBoard()._view["difficulty"])
    won, choices = [], []
    for seed in range(30):
        match = play_match(novice, default, seed=seed)
        won += [ours > theirs for ours, theirs in match.rounds]
        turns = [len(m.rounds) for m in match.replay() if m.player == 0 and not m.is_over]
        choices += np.bincount(turns, minlength=len(match.rounds)).tolist()
    assert 0.35 < np.mean(won) < 0.65
    assert np.median(choices) >= 10


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(LEVELS))[:-1])
def test_each_level_beats_the_one_below(lower, higher):
    pair = {name: partial(champion_at, name) for name in (higher, lower)}
    assert tournament(pair, 15, Rules(max_rounds=4)).score(higher, lower).low > 0.5


def test_the_top_level_is_perfect_until_a_round_is_too_large(monkeypatch):
    def gives_up(position, rng):
        raise SearchLimitError

    position, rng = Position.start(Rules(holes=4, seeds=3)), np.random.default_rng(0)
    monkeypatch.setattr(players, "Perfect", lambda nodes: lambda position, rng: "proven")
    assert champion_at("perfect", position, rng) == "proven"
    monkeypatch.setattr(players, "Perfect", lambda nodes: gives_up)
    assert champion_at("perfect", position, rng) in position.legal_moves()

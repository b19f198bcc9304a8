from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from parlour.congkak import Rules, outcome, play_match, tournament
from parlour.congkak.agents import Random
from parlour.congkak.widget import CongkakBoard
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
    assert tournament(pair, 30, Rules(max_rounds=4)).score(higher, lower).low > 0.5


def test_the_top_level_keeps_a_won_match_even_by_losing_the_round():
    rules, rng, sacrifices = (
        Rules(4, 3, opening="sequential", max_rounds=2),
        np.random.default_rng(0),
        0,
    )
    for match in (m for s in range(12) for m in play_match(Random(), Random(), rules, s).replay()):
        if not match.is_over and outcome(match) == 1:
            hole = champion_at("perfect", match.position, rng)
            after, alone = match.play(hole), match.position.play(hole)
            assert outcome(after) == (after.player == match.player)
            kept = outcome(alone) == (alone.player == match.player)
            sacrifices += outcome(match.position) == 1 and not kept
    assert sacrifices

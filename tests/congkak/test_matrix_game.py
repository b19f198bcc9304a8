import numpy as np
import pytest

from parlour.congkak import Rules, play_match
from parlour.congkak.agents import Random
from parlour.congkak.analysis.matrix_game import equilibrium
from parlour.experiments.congkak_strategy.first_holes import FirstHoles

# Rock, paper and scissors at unequal stakes: each is played in proportion to the others' stake.
STAKES = np.array([[0.0, -1, 2], [1, 0, -3], [-2, 3, 0]])


def test_equilibrium():
    assert equilibrium(STAKES) == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    assert equilibrium(np.array([[1.0, 2], [0, 5]])) == pytest.approx([1, 0])


def test_resampled_equilibria_spread_with_the_errors():
    def spread(error):
        return (
            FirstHoles(STAKES, error * (1 - np.eye(3))).resampled_equilibria(20).std(axis=0).max()
        )

    assert spread(0) < 1e-9 < spread(0.1) < spread(1)


def test_payoffs_match_rounds_played_from_the_other_seat():
    rules = Rules(holes=3, seeds=2, max_rounds=1)
    game = FirstHoles.estimate(Random(), 300, rules)
    for row, column in ((1, 0), (2, 0), (2, 1)):
        ends = [
            play_match(Random(), Random(), rules, s, (row, column)).rounds[0] for s in range(300)
        ]
        lead = np.mean([first - second for first, second in ends])
        assert abs(lead - game.payoffs[row, column]) <= 5 * game.errors[row, column]
    assert np.abs(game.payoffs).max() > 5 * game.errors.max()

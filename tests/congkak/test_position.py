import random
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlour.congkak import IllegalMoveError, Position, Rules, perft

SMALL = Rules(holes=3, seeds=3)
generators = st.integers(0, 2**32).map(random.Random)


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        (Rules(), [7, 36, 230, 1406, 8293, 48263, 276132, 1560214]),
        (Rules(capture_needs_opposite=True), [7, 36, 230, 1406, 8295, 48305, 276510, 1564004]),
        (
            Rules(capture_needs_opposite=True, capture_needs_lap=True),
            [7, 36, 230, 1408, 8333, 48857, 282099, 1613319],
        ),
        (Rules.kalah(), [6, 35, 185, 942, 4690, 23233, 114430, 563055]),
    ],
)
def test_perft(rules, counts):
    assert [perft(Position.start(rules), depth) for depth in range(9)] == [1, *counts]


# Rows are written from hole 0 up, so a player's first number faces the other's last.
@pytest.mark.parametrize(
    ("changes", "holes", "hole", "after", "stores", "player"),
    [
        pytest.param({}, [(1, 2, 0), (1, 1, 1)], 1, [(1, 0, 1), (1, 1, 1)], (1, 0), 0, id="again"),
        pytest.param({}, [(1, 1, 0), (1, 1, 1)], 0, [(0, 0, 1), (1, 1, 1)], (1, 0), 0, id="relay"),
        pytest.param(
            {}, [(1, 0, 2), (1, 4, 1)], 0, [(0, 0, 2), (1, 0, 1)], (5, 0), 1, id="capture"
        ),
        pytest.param({}, [(1, 0, 2), (0, 1, 1)], 2, [(1, 0, 0), (1, 1, 1)], (1, 0), 1, id="dies"),
        pytest.param({}, [(0, 0, 1), (2, 0, 3)], 2, [(0, 0, 0), (0, 0, 0)], (1, 5), 0, id="sweep"),
        pytest.param(
            {"relay": False},
            [(1, 1, 0), (1, 1, 1)],
            0,
            [(0, 2, 0), (1, 1, 1)],
            (0, 0),
            1,
            id="stops",
        ),
        pytest.param(
            {"play_out": True},
            [(0, 0, 1), (2, 0, 3)],
            2,
            [(0, 0, 0), (2, 0, 3)],
            (1, 0),
            1,
            id="pass",
        ),
    ],
)
def test_each_rule(changes, holes, hole, after, stores, player):
    rules = replace(SMALL, **changes)
    assert Position(rules, holes).play(hole) == Position(rules, after, stores, player)


@given(generators)
def test_every_variant_matches_plain_sowing_to_the_end(plain, draw, rng):
    rules = draw.rules(rng, holes=(1, 15), seeds=(1, 8))
    position = draw.position(rng, rules)
    while not position.is_over:
        hole = rng.choice(position.legal_moves())
        expected, position = plain.play(position, hole), position.play(hole)
        assert (position.holes, position.stores) == (expected.holes, expected.stores)
        assert position.is_over or position.player == expected.player
    assert sum(position.stores) == rules.total_seeds


def test_a_heap_that_fills_a_whole_byte(plain):
    rules = Rules(holes=9, seeds=14)
    position = Position(rules, [(1, 0, 0, 0, 0, 0, 2, 127, 0), (0,) * 7 + (122, 0)])
    for hole in position.legal_moves():
        assert position.play(hole) == plain.play(position, hole)


@given(generators)
def test_swapping_seats_mirrors_the_round(draw, rng):
    def swapped(p):
        return Position(p.rules, p.holes[::-1], p.stores[::-1], 1 - p.player, p.burnt[::-1])

    position = draw.position(rng, draw.rules(rng))
    mirror = swapped(position)
    while not position.is_over:
        hole = rng.choice(position.legal_moves())
        position, mirror = position.play(hole), mirror.play(hole)
        assert mirror == swapped(position)


def test_kalah_matches_open_spiel_move_for_move():
    game, rng = pytest.importorskip("pyspiel").load_game("mancala"), random.Random(0)
    for _ in range(1000):
        state, position = game.new_initial_state(), Position.start(Rules.kalah())
        while not state.is_terminal():
            cells = [int(seeds) for seeds in state.observation_tensor(0)[:14]]
            assert position.holes == (tuple(cells[1:7]), tuple(cells[8:14]))
            assert position.stores == (cells[7], cells[0])
            assert position.player == state.current_player()
            action = rng.choice(state.legal_actions())
            state.apply_action(action)
            position = position.play((action - 1) % 7)
        assert position.is_over
        assert np.sign(position.stores[0] - position.stores[1]) == state.returns()[0]


def test_a_position_is_a_value():
    start = Position.start()
    after = start.play(np.int64(3))
    assert start == Position.start(Rules())
    assert {after} == {eval(repr(after))}
    assert after.history == ((0, 3, start.holes),)
    with pytest.raises(FrozenInstanceError):
        after.player = 0


@pytest.mark.parametrize(
    ("hole", "cause"),
    [(0, "is burnt"), (1, "is empty"), (3, "not on the board"), (-1, "not on the board")]
    + [(other, "not a hole number") for other in (2.0, "2", None, True)],
)
def test_illegal_moves_say_why(hole, cause):
    with pytest.raises(IllegalMoveError, match=rf"{cause}; the legal holes are \[2\]"):
        Position(SMALL, [(0, 0, 3), (3, 3, 3)], burnt=(1, 0)).play(hole)


def test_no_move_after_the_end():
    over = Position(SMALL, [(0, 0, 1), (2, 0, 3)]).play(2)
    assert over.legal_moves() == []
    with pytest.raises(IllegalMoveError, match="the round is over"):
        over.play(0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"holes": 0}, "holes must be a whole number"),
        ({"seeds": 2.5}, "seeds must be a whole number"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"relay": "no"}, "relay must be True or False"),
        ({"opening": "both"}, "opening must be"),
        ({"holes": 16, "seeds": 1}, "too large"),
        ({"holes": 8, "seeds": 16}, "256 seeds is too large"),
    ],
)
def test_impossible_rules(changes, message):
    with pytest.raises(ValueError, match=message):
        Rules(**changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"holes": [(1, 1, 1)]}, "two rows"),
        ({"holes": [(1, 1), (1, 1, 1)]}, "must have 3 numbers"),
        ({"holes": [(1, -1, 1), (1, 1, 1)]}, "from 0 to 18, not -1"),
        ({"holes": [(0, 0, 0), (1, 1, 1)]}, "no seeds to sow"),
        ({"stores": (1, 0)}, "19 seeds"),
        ({"burnt": (1, 0)}, "burnt holes must be empty"),
        ({"player": 2}, "player must be"),
    ],
)
def test_impossible_positions(changes, message):
    with pytest.raises(ValueError, match=message):
        replace(Position.start(SMALL), **changes)

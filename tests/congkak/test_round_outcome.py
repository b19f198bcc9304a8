"""`outcome`, `solve_opening` and `Perfect`, against a plain search with its own rules of sowing."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from parlour.congkak import (
    Match,
    Position,
    Rules,
    SearchLimitError,
    outcome,
    play_match,
    solve_opening,
)
from parlour.congkak.agents import Champion, Perfect
from parlour.congkak.analysis.round_outcome import advise
from parlour.congkak.position import Rival

generators = st.integers(0, 2**32).map(random.Random)
FLAGS = ("relay", "capture_needs_opposite", "capture_needs_lap", "play_out")
VARIANTS = [dict(zip(FLAGS, flags, strict=True)) for flags in product((True, False), repeat=4)]


def score(lead):
    return (np.sign(lead) + 1) / 2


def matrix_value(matrix):
    """By the classic programme for positive payoffs, which the package doesn't use."""
    matrix = np.array(matrix)
    if (floor := matrix.min(axis=1).max()) == matrix.max(axis=0).min():
        return floor
    rows, columns = matrix.shape
    return 1 / linprog(np.ones(rows), -(matrix + 1).T, -np.ones(columns)).fun - 1


class PlainOpening:
    """Player 0's score, from every line and coin. `cells` maps (side, hole) to seeds, with each
    store as hole `size`; a hand is (seeds, place, passed its store, when it finished)."""

    def __init__(self, rules, burnt, minimax):
        self.rules, self.size, self.burnt = rules, rules.holes, burnt
        self.minimax, self.known = minimax, {}
        self.value = cache(self.value)

    def payoffs(self, position):
        """By player 0's hole and player 1's, with a single line for one who needn't choose."""
        rows = [(*row, store) for row, store in zip(position.holes, position.stores, strict=True)]
        cells = {(side, h): n for side, row in enumerate(rows) for h, n in enumerate(row)}
        hands = [(0, None, False, 0), (*position.rival[:3], int(position.rival.finished))]
        return np.array(self.table(cells, hands[::-1] if position.player else hands))

    def table(self, cells, hands):
        options = [
            [h for h in range(self.size) if cells[p, h] and not (hands[p][0] or hands[p][3])]
            or [None]
            for p in (0, 1)
        ]
        return [[self.tick(cells, hands, (a, b)) for b in options[1]] for a in options[0]]

    def value(self, cells, hands):
        cells, (first, second) = dict(cells), (hand[3] for hand in hands)
        if not (first and second):
            return matrix_value(self.table(cells, hands))
        movers = (0, 1) if first == second else (int(second > first),)
        return np.mean([self.afterwards(cells, mover) for mover in movers])

    def tick(self, cells, hands, holes):
        cells, hands = dict(cells), [list(hand) for hand in hands]
        now = 1 + max(hand[3] for hand in hands)
        for p, hole in enumerate(holes):
            if hole is not None:
                hands[p][:3], cells[p, hole] = (cells[p, hole], (p, hole), False), 0
        landing = [p for p in (0, 1) if hands[p][0] == 1]
        for p, hand in enumerate(hands):
            if hand[0]:
                ring = [(p, h) for h in range(self.burnt[p], self.size + 1)]
                ring += [(1 - p, h) for h in range(self.burnt[1 - p], self.size)]
                place = ring[(ring.index(hand[1]) + 1) % len(ring)]
                hand[:3] = hand[0] - 1, place, hand[2] or place == (p, self.size)
                cells[place] += 1
            else:
                hand[3] = hand[3] or now
        return np.mean([self.land(cells, hands, o, now) for o in (landing, landing[::-1])])

    def land(self, cells, hands, order, now):
        cells, hands, rules = dict(cells), [list(hand) for hand in hands], self.rules
        for p in order:
            _, place, passed, _ = hands[p]
            facing = (1 - p, self.size - 1 - place[1])
            if place == (p, self.size):
                continue
            if cells[place] > 1 and rules.relay:
                hands[p][0], cells[place] = cells[place], 0
                continue
            hands[p][3] = now
            refused = (rules.capture_needs_opposite and not cells[facing]) or (
                rules.capture_needs_lap and not passed
            )
            if cells[place] == 1 and place[0] == p and not refused:
                cells[p, self.size] += 1 + cells[facing]
                cells[place] = cells[facing] = 0
        return self.value(tuple(cells.items()), tuple(map(tuple, hands)))

    def afterwards(self, cells, mover):
        holes = [[cells[side, h] for h in range(self.size)] for side in (0, 1)]
        stores = [cells[side, self.size] for side in (0, 1)]
        if not all(map(any, holes)):
            if not (self.rules.play_out and any(map(any, holes))):
                return score(stores[0] + sum(holes[0]) - stores[1] - sum(holes[1]))
            mover = int(any(holes[1]))
        lead = self.minimax(Position(self.rules, holes, stores, mover, self.burnt), -1, self.known)
        return score(-lead if mover else lead)


def movers_payoffs(plain, position):
    payoffs = PlainOpening(position.rules, position.burnt, plain.minimax).payoffs(position)
    return 1 - payoffs.T if position.player else payoffs


@pytest.mark.parametrize(
    ("holes", "seeds", "rows", "mix"),
    [
        (3, 3, "½ 1 0 / 0 ½ 1 / 1 0 ½", [1 / 3] * 3),
        (4, 4, "½ 1 1 1 / 0 ½ 1 0 / 0 0 ½ 1 / 0 1 0 ½", [1, 0, 0, 0]),
        (5, 4, "½ 0 1 0 1 / 1 ½ 1 1 1 / 0 0 ½ 1 1 / 1 0 0 ½ 1 / 0 0 0 0 ½", [0, 1, 0, 0, 0]),
    ],
)
def test_small_openings(holes, seeds, rows, mix):
    table = [[float(cell.replace("½", ".5")) for cell in row.split()] for row in rows.split("/")]
    solution = solve_opening(Rules(holes, seeds))
    assert (solution.payoffs.tolist(), solution.mix.tolist(), solution.value) == (table, mix, 0.5)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda v: repr(Rules(**v)))
def test_openings_equal_a_plain_search(plain, variant):
    for size in ((1, 3), (2, 2), (2, 3), (3, 1), (3, 2)):
        rules = Rules(*size, **variant)
        expected = movers_payoffs(plain, Match.start(rules).position)
        assert solve_opening(rules).payoffs == pytest.approx(expected)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda v: repr(Rules(**v)))
@settings(max_examples=15)
@given(generators)
def test_outcomes_equal_a_plain_search(plain, draw, variant, rng):
    rules = draw.rules(rng, holes=(1, 4), seeds=(1, 3), **variant)
    position = draw.position(rng, rules, seeds=rng.randint(2, 9))
    position = replace(position, stores=(min(position.stores) // 2, 0)[:: rng.choice((1, -1))])
    results = {}
    for hole in position.legal_moves():
        child = plain.play(position, hole)
        results[hole] = score(plain.minimax(child) * (1 if child.player == position.player else -1))
    assert outcome(position) == max(results.values())
    assert advise(position) == (max(results.values()), results, None)
    assert results[Perfect()(position, np.random.default_rng(0))] == max(results.values())


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda v: repr(Rules(**v)))
@settings(max_examples=12)
@given(generators)
def test_moments_of_the_opening_equal_a_plain_search(plain, draw, variant, rng):
    rules = draw.rules(rng, holes=(2, 4), seeds=(2, 3), **variant)
    position = replace(draw.position(rng, rules, seeds=rng.randint(3, 7)), stores=(0, 0))
    side = rng.randrange(2)
    place = side, rng.randrange(position.burnt[side], rules.holes)
    sowing = Rival(rng.choice([1, 1, 2]) * (rules.total_seeds > 8), place, rng.random() < 0.5)
    rival = rng.choice(
        [Rival(), Rival(0, place, finished=True), sowing if sowing.seeds else Rival()]
    )
    position = replace(position, rival=rival)
    payoffs, holes, advice = (
        movers_payoffs(plain, position),
        position.legal_moves(),
        advise(position),
    )
    assert outcome(position) == advice.value == pytest.approx(matrix_value(payoffs))
    if advice.mix is None:
        assert advice.results == pytest.approx(dict(zip(holes, payoffs[:, 0], strict=True)))
        hole = Perfect()(position, np.random.default_rng(0))
        assert payoffs[holes.index(hole), 0] == pytest.approx(advice.value)
    else:
        mix = np.array([advice.mix.get(hole, 0) for hole in holes])
        assert (mix @ payoffs).min() == pytest.approx(advice.value)


@settings(max_examples=30)
@given(generators)
def test_perfect_against_itself_ends_as_the_solution_says(draw, rng):
    """The referee's coins and sealed choices are those that the solver assumes."""
    rules = draw.rules(rng, holes=(3, 4), seeds=(2, 3), opening="simultaneous", max_rounds=1)
    first_holes = rng.randrange(rules.holes), rng.randrange(rules.holes)
    expected = solve_opening(rules).payoffs[first_holes]
    match = play_match(Perfect(), Perfect(), rules, rng.getrandbits(16), first_holes)
    assert expected not in (0, 1) or match.winner == 1 - expected


def test_the_two_games_differ():
    rules = Rules(3, 3)
    assert outcome(Position.start(rules)) == 1
    assert outcome(Match.start(rules).position) == 0.5
    assert outcome(Position.start()) == 1


def test_perfect_plays_the_equilibrium_from_either_seat():
    start, rng = Match.start(Rules(3, 3)), np.random.default_rng(0)
    for position in (start.position, start.play(1).position):
        drawn = np.bincount([Perfect()(position, rng) for _ in range(150)]) / 150
        assert drawn == pytest.approx([1 / 3] * 3, abs=0.12)


def midgames(rng):
    """Positions of the full game in which neither store has yet decided the round."""
    while True:
        position = Position.start()
        while position.seeds_left > 44 and max(position.stores) < 45:
            position = position.play(rng.choice(position.legal_moves()))
        if max(position.stores) < 45:
            yield position


def test_perfect_keeps_200_won_or_drawn_rounds_against_champion():
    results, rng = [], np.random.default_rng(0)
    for position in midgames(random.Random(0)):
        player, expected = position.player, outcome(position)
        if expected == 0:
            assert Perfect()(position, rng) == Champion()(position, rng)
            continue
        while max(position.stores) < 50 and not position.is_over:
            agent = Perfect() if position.player == player else Champion()
            position = position.play(agent(position, rng))
        assert score(position.stores[player] - position.stores[1 - player]) >= expected
        results.append(expected)
        if len(results) == 200:
            break
    assert set(results) == {0.5, 1}


def test_perfect_overrules_champion():
    position = Position(Rules(), ((5, 7, 6, 9, 2, 0, 1), (0, 0, 3, 1, 0, 1, 8)), (32, 23), 1)
    results = advise(position).results
    assert results[Champion().analyse(position).hole] < results[Perfect()(position, None)] == 1


def test_a_budget_that_runs_out_gives_no_guess():
    in_opening = Match.start().play(0).play(6).position
    for position in (Position.start(Rules.kalah()), in_opening):
        with pytest.raises(SearchLimitError, match="budget of 50,000 nodes"):
            outcome(position, max_nodes=50_000)
        with pytest.raises(SearchLimitError):
            Perfect(50_000)(position, np.random.default_rng(0))
    with pytest.raises(SearchLimitError):
        solve_opening(Rules(15, 8), max_nodes=50_000)
    with pytest.raises(ValueError, match="max_nodes must be"):
        Perfect(0)

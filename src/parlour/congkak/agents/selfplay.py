"""Training the Champion's evaluation from nothing but its own play."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from parlour.congkak.agents.champion import Champion
from parlour.congkak.analysis.budget_search import Analysis
from parlour.congkak.analysis.learned_value import SHIPPED, Evaluation, encode
from parlour.congkak.match import refilled
from parlour.congkak.position import Position
from parlour.congkak.rules import Rules
from parlour.study.errors import require_int
from parlour.study.parallel import parallel_map

GENERATIONS = (500, 1_500, 5_000)
_NODES = 1_000
_EXPLORATION = 0.15  # the share of moves made at random
_TRACE_DECAY = 0.7  # λ: how much a target trusts the next position's target over its own search
_EPOCHS = 20
_ROUNDS_A_TASK = 500

Samples = tuple[NDArray[np.uint8], NDArray[np.float64]]


def train_evaluation(
    rules: Rules, generations: Sequence[int] = GENERATIONS, seed: int = 0, n_jobs: int = 1
) -> Evaluation:
    """Learn an evaluation for `rules`, to pass as `Champion(evaluation=...)`.

    Each generation plays its number of rounds with the last one's net, the first with none, and
    fits a new net to them.
    """
    if not generations:
        raise ValueError("generations must hold at least one number of rounds")
    seed, evaluation = require_int("seed", seed), Evaluation.blank(rules.holes)
    for generation, rounds in enumerate(generations):
        numbers = range(require_int("rounds in a generation", rounds, 1))
        seeds = [(seed, generation, number) for number in numbers]
        batches = [seeds[i : i + _ROUNDS_A_TASK] for i in numbers[::_ROUNDS_A_TASK]]
        play = partial(_play_rounds, rules, Champion(_NODES, evaluation=evaluation))
        samples = parallel_map(play, batches, n_jobs, f"Generation {generation + 1}")
        inputs, gains = map(np.concatenate, zip(*samples, strict=True))
        evaluation = Evaluation.fit(inputs, gains, epochs=_EPOCHS, seed=seed)
    return evaluation


def retrain(folder: Path, n_jobs: int = -1) -> None:
    """Train the shipped evaluations again, for Congkak and for Kalah, into `folder`."""
    for rules in (Rules(), Rules.kalah()):
        path = folder / SHIPPED[rules.holes, rules.relay].name
        meta = {"rules": repr(rules), "generations": GENERATIONS, "seed": 0}
        train_evaluation(rules, n_jobs=n_jobs).save(path, meta)
        print(f"Wrote {path}")


def training_start(rules: Rules, rng: np.random.Generator) -> Position:
    """A board with burnt holes, or a full one with a seed moved across to the other side.

    It is never the true start, so no test opening is played in training.
    """
    if rules.max_rounds > 1 and rules.holes > 1 and rng.random() < 0.4:
        poorer = int(rng.integers(rules.seeds, rules.total_seeds // 2))
        position = refilled(rules, (poorer, rules.total_seeds - poorer))
        return replace(position, player=int(rng.random() < 0.3))
    holes = np.full((2, rules.holes), rules.seeds)
    giver = int(rng.integers(2))
    holes[giver, rng.integers(rules.holes)] -= 1
    holes[1 - giver, rng.integers(rules.holes)] += 1
    return Position(rules, holes.tolist(), player=int(not holes[0].any()))


def _play_rounds(rules: Rules, champion: Champion, seeds: Sequence[Sequence[int]]) -> Samples:
    positions, gains = [], []
    for rng in map(np.random.default_rng, seeds):
        position = training_start(rules, rng)
        steps: list[tuple[Position, Analysis, int]] = []
        random_plies = rng.integers(7)
        while not position.is_over:
            analysis, holes = champion.analyse(position), position.legal_moves()
            explores = len(steps) < random_plies or rng.random() < _EXPLORATION
            hole = holes[int(rng.random() * len(holes))] if explores else analysis.hole
            steps.append((position, analysis, hole))
            position = position.play(hole)
        target = float(position.stores[0] - position.stores[1])
        for position, analysis, hole in reversed(steps):
            sign = -1 if position.player else 1
            # What follows a random move says nothing of best play, nor improves an exact value.
            trust = 0 if analysis.exact or hole != analysis.hole else _TRACE_DECAY
            target = trust * target + (1 - trust) * sign * analysis.value
            positions.append(position)
            gains.append(sign * target - position.lead)
    return encode(positions), np.array(gains)

"""The paper's two agents that learn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from parlour.congkak.agents.basic import choices
from parlour.congkak.agents.experience import Example, gather_examples
from parlour.congkak.analysis.depth_search import search_to_depth
from parlour.congkak.analysis.learned_value import (
    Evaluation,
    encode,
    fit_for_all_epochs,
    require_same_board,
)
from parlour.congkak.engine.alphabeta import MAX_DEPTH
from parlour.congkak.position import Position
from parlour.congkak.rules import Rules
from parlour.study.arrays import Floats
from parlour.study.errors import require_int


@dataclass(frozen=True, eq=False)
class NeuralNet:
    """The paper's NN: predicts the winner's move from the last few moves, with no search.

    Make one with `train`.
    """

    hidden: tuple[Floats, Floats] = field(repr=False)
    output: tuple[Floats, Floats] = field(repr=False)
    window: int

    @classmethod
    def train(cls, rules: Rules | None = None, matches: int = 300, seed: int = 0) -> NeuralNet:
        """Play `matches` matches between Random and shallow MinMax agents, and learn from them."""
        return cls.fit(gather_examples(rules, matches, seed=seed), seed=seed)

    @classmethod
    def fit(cls, examples: Sequence[Example], window: int = 3, seed: int = 0) -> NeuralNet:
        """Learn the moves of each round's winner, from their board and the `window` before it."""
        from sklearn.neural_network import MLPClassifier

        window = require_int("window", window)
        winning = [example for example in examples if example.final_lead > 0]
        if not winning:
            raise ValueError("there is nothing to learn from: no round in the examples was won")
        holes = winning[0].position.rules.holes
        net = MLPClassifier(
            (64,), batch_size=min(200, len(winning)), max_iter=30, random_state=seed
        )
        fit_for_all_epochs(
            net,
            np.array([window_inputs(example.position, window) for example in winning]),
            # One output a hole, as in the paper, even for a hole that was never chosen.
            np.eye(holes)[[example.hole for example in winning]],
            [example.weight for example in winning],
        )
        hidden, output = zip(net.coefs_, net.intercepts_, strict=True)
        return cls(hidden, output, window)

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        require_same_board(self, len(self.output[1]), position)
        inputs = window_inputs(position, self.window)
        units = np.maximum(inputs @ self.hidden[0] + self.hidden[1], 0)
        scores = (units @ self.output[0] + self.output[1]).tolist()
        return max(choices(position), key=scores.__getitem__)


def window_inputs(position: Position, window: int) -> Floats:
    """The board, then the last `window` (board, move) points of the round, all from the mover's
    side. A move is one-hot over both sides' holes; points before the round's start are zero."""
    player, rules = position.player, position.rules
    inputs = [*position.holes[player], *position.holes[1 - player]]
    for move in position.history[: -window - 1 : -1]:
        chosen = [0] * (2 * rules.holes)
        chosen[move.hole + rules.holes * (move.player != player)] = rules.seeds
        inputs += [*move.seen[player], *move.seen[1 - player], *chosen]
    padding = [0] * (2 * rules.holes * (1 + 2 * window) - len(inputs))
    return np.array(inputs + padding, np.float64) / rules.seeds


@dataclass(frozen=True, eq=False)
class NeuralMinMax:
    """Alpha-beta that scores a leaf by the store difference plus a net's forecast of the rest.

    Make one with `train`.
    """

    evaluation: Evaluation = field(repr=False)
    depth: int = 6

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", require_int("depth", self.depth, 1, MAX_DEPTH))

    @classmethod
    def train(
        cls, rules: Rules | None = None, matches: int = 300, seed: int = 0, depth: int = 6
    ) -> NeuralMinMax:
        """Play `matches` matches between Random and shallow MinMax agents, and learn from them."""
        return cls.fit(gather_examples(rules, matches, seed=seed), depth, seed)

    @classmethod
    def fit(cls, examples: Sequence[Example], depth: int = 6, seed: int = 0) -> NeuralMinMax:
        """Learn how each round went on from each position."""
        inputs = encode([example.position for example in examples])
        gains = [example.final_lead - example.position.lead for example in examples]
        weights = [example.weight for example in examples]
        return cls(Evaluation.fit(inputs, gains, weights, seed=seed), depth)

    def __call__(self, position: Position, rng: np.random.Generator) -> int:
        require_same_board(self, self.evaluation.holes, position)
        holes = choices(position)
        rng.shuffle(holes)
        return search_to_depth(position, self.depth, holes, self.evaluation.network).line[0]

"""Who can sit at the board, and how strong each is at each difficulty."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from parlour.congkak.agents import Champion, MinMax, NeuralMinMax, NeuralNet, Random
from parlour.congkak.match import Agent
from parlour.congkak.rules import Rules

PERSON = "Person"
DIFFICULTIES = ("beginner", "easy", "medium", "hard", "expert")
_DEPTHS = (1, 2, 4, 6, 8)
_NODES = (10, 100, 1_000, 20_000, 1_000_000)

_neural_net, _neural_minmax = cache(NeuralNet.train), cache(NeuralMinMax.train)

# From the rules and the difficulty's place in DIFFICULTIES. A net trains at its first move.
AGENTS: dict[str, Callable[[Rules, int], Agent]] = {
    "Champion": lambda rules, level: Champion(nodes=_NODES[level]),
    "MinMax": lambda rules, level: MinMax(depth=_DEPTHS[level]),
    "Neural MinMax": lambda rules, level: replace(_neural_minmax(rules), depth=_DEPTHS[level]),
    "Neural net": lambda rules, level: _neural_net(rules),
    "Random": lambda rules, level: Random(),
}

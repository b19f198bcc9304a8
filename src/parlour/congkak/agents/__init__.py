"""Players. An agent is any callable `(position, rng) -> hole`, a plain function too."""

from parlour.congkak.agents.basic import MinMax, Random
from parlour.congkak.agents.champion import Champion
from parlour.congkak.agents.neural import NeuralMinMax, NeuralNet
from parlour.congkak.agents.perfect import Perfect

__all__ = ["Champion", "MinMax", "NeuralMinMax", "NeuralNet", "Perfect", "Random"]

"""Players. An agent is any callable `(position, rng) -> hole`, a plain function too."""

from parlour.congkak.agents.basic import MinMax, Random

__all__ = ["MinMax", "Random"]

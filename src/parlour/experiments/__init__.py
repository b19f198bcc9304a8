"""What the notebooks need and the library doesn't: measurements, claims and figures.

Each notebook has a module named after it. The three `compare_` calls are their protocols, open to
other people's ideas.
"""

from importlib import import_module
from typing import Any

_TEST_BENCH = {
    "compare_agents": "congkak_win_rates",
    "compare_counts": "counting.comparisons",
    "compare_models": "counting.comparisons",
}
__all__ = list(_TEST_BENCH)


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that a notebook about one game never waits for the other.
    if name not in _TEST_BENCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_TEST_BENCH[name]}"), name)

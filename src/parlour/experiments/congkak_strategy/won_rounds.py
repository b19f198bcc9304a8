"""Won positions, the agents to try on them, and how often they let the win go."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from parlour.congkak import Match, Position, SearchLimitError, outcome, solve_match
from parlour.congkak.agents import NeuralMinMax, NeuralNet
from parlour.congkak.agents.experience import gather_examples
from parlour.congkak.match import Agent
from parlour.congkak.tournaments import Entrant
from parlour.study import Interval, parallel_map, proportion_interval
from parlour.study.stats import crossed_interval

Test = Callable[[Agent, Any, np.random.Generator], bool]  # of a position or of a match
_MAX_LEAD = 10
_PROOF_NODES = 200_000  # a match that takes longer to prove is passed over


def won_positions(count: int, seed: int) -> list[Position]:
    """Half-way points of random rounds, with the stores close, that the mover wins by force."""
    rng, found = np.random.default_rng(seed), dict[Position, None]()
    while len(found) < count:
        position = Position.start()
        while 2 * position.seeds_left > position.rules.total_seeds:
            position = position.play(int(rng.choice(position.legal_moves())))
        if abs(position.lead) <= _MAX_LEAD and not position.is_over and outcome(position) == 1:
            found[position] = None
    return list(found)


def won_matches(count: int, seed: int) -> list[Match]:
    """Random first rounds, two thirds over and still open, whose mover wins the match by force."""
    rng, found = np.random.default_rng(seed), list[Match]()
    solve_match()  # so that a proof's budget goes to the position alone
    while len(found) < count:
        match = Match.start(seed=int(rng.integers(1 << 32)))
        total = match.rules.total_seeds
        while not match.rounds and (match.in_opening or 3 * match.position.seeds_left > total):
            match = match.play(int(rng.choice(match.position.legal_moves())))
        if not match.rounds and 2 * max(match.position.stores) < total:
            with suppress(SearchLimitError):
                found += [match] if outcome(match, _PROOF_NODES) == 1 else []
    return found


def papers_nets(
    count: int, matches: int, seed: int, n_jobs: int
) -> tuple[list[NeuralNet], list[NeuralMinMax]]:
    """`count` of each of the paper's two learners. Each pair learns from matches of its own."""
    pairs = parallel_map(partial(_train, matches), range(seed * count, (seed + 1) * count), n_jobs)
    return [net for net, _ in pairs], [searcher for _, searcher in pairs]


def share_thrown(
    throws_away: Test, entrant: Entrant, positions: Sequence[Any], seed: int, n_jobs: int
) -> Interval:
    """The share of `positions` thrown away. For a pool, the interval covers training's luck."""
    pool = [entrant] if callable(entrant) else list(entrant)
    thrown = np.array(parallel_map(partial(_try, throws_away, positions, seed), pool, n_jobs))
    if len(pool) == 1 or not np.ptp(thrown):
        return proportion_interval(thrown[0].sum(), len(positions))
    return Interval(*np.clip(crossed_interval(thrown, range(len(positions))), 0, 1))


def _train(matches: int, seed: int) -> tuple[NeuralNet, NeuralMinMax]:
    examples = gather_examples(matches=matches, seed=seed)
    return NeuralNet.fit(examples, seed=seed), NeuralMinMax.fit(examples, seed=seed)


def _try(throws_away: Test, positions: Sequence[Any], seed: int, agent: Agent) -> list[int]:
    rngs = np.random.default_rng(seed).spawn(len(positions))
    return [int(throws_away(agent, *each)) for each in zip(positions, rngs, strict=True)]

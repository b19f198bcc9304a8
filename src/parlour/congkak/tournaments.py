"""Many seeded matches between named agents, and what they show."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np
import pandas as pd

from parlour.congkak.match import Agent, name_of, play_match
from parlour.congkak.position import IllegalMoveError
from parlour.congkak.ratings import elo_ratings
from parlour.congkak.rules import Rules
from parlour.study.errors import require_int
from parlour.study.parallel import parallel_map
from parlour.study.stats import Interval, proportion_interval, share_interval

_MATCHES_A_TASK = 100
_COUNTS = ["first_wins", "second_wins", "ties"]
_COLUMNS = ["first", "second", "match", "seed", *_COUNTS, "lead", "rounds"]


@dataclass(frozen=True, eq=False)
class Tournament:
    """The results of `tournament`.

    Attributes
    ----------
    matches
        A row a match: the agents `first` (player 0) and `second`; the `match` number; the `seed`
        with which `play_match` repeats it; the rounds counted as `first_wins`, `second_wins` and
        `ties`; player 0's final `lead` in seeds; and the number of `rounds`.
    """

    matches: pd.DataFrame

    def between(self, first: str, second: str) -> pd.DataFrame:
        """The matches with `first` as player 0 and `second` as player 1."""
        rows = self.matches[(self.matches["first"] == first) & (self.matches["second"] == second)]
        if rows.empty:
            raise ValueError(f"the tournament has no match of {first!r} against {second!r}")
        return rows

    def first_score(self, first: str, second: str) -> Interval:
        """Player 0's share of the rounds in one seating, a tie counting half."""
        return _share(first_wins=self.between(first, second))

    def score(self, agent: str, opponent: str) -> Interval:
        """`agent`'s share of the rounds against `opponent`, from both seats."""
        ahead, behind = self.between(agent, opponent), self.between(opponent, agent)
        return _share(first_wins=ahead, second_wins=behind)

    def table(self) -> pd.DataFrame:
        """A row a seating: its counts, and player 0's score with a 95% interval."""
        seatings = self.matches.groupby(["first", "second"], sort=False)
        table = seatings[["rounds", *_COUNTS]].sum()
        table.insert(0, "matches", seatings.size())
        scores = np.array([self.first_score(*seating) for seating in table.index])
        return table.assign(score=scores[:, 0], low=scores[:, 1], high=scores[:, 2])

    def ratings(self, seed: int = 0) -> pd.DataFrame:
        """Elo ratings, best first, with 95% bootstrap intervals. The first agent is rated 0."""
        return elo_ratings(self.matches, seed)


def _share(**seats: pd.DataFrame) -> Interval:
    """Points per round, given each seat's matches under the name of the column with its wins."""
    parts = (rows[[wins, "ties", "rounds", "match"]] for wins, rows in seats.items())
    wins, ties, lengths, match = np.concatenate(list(parts)).T
    units = len(np.unique(match))  # matches of one number may share an opening: they are one unit
    shares = np.repeat((wins + ties / 2) / lengths, lengths)
    estimate = float(shares.mean())
    if units > 1 and np.ptp(shares) > 0:
        interval = share_interval(shares, np.repeat(match, lengths))
        if interval.high - interval.low > 1e-9:
            return interval
    # No spread to measure: all that is known is that the units not seen to differ are rare.
    unseen = proportion_interval(0, units).high
    return Interval(estimate, estimate * (1 - unseen), estimate + (1 - estimate) * unseen)


def tournament(
    agents: Mapping[str, Agent],
    matches: int = 100,
    rules: Rules | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    pairs: Iterable[tuple[str, str]] | None = None,
    openings: Sequence[Sequence[int]] = ((),),
) -> Tournament:
    """Play every pair of agents from both seats.

    A match's seed depends only on `seed`, the two names and its number. So a seating's results
    are the same whoever else takes part, and for any number of workers.

    Parameters
    ----------
    agents
        Callables `(position, rng) -> hole`, by name. They should keep no state between calls.
    matches
        How many to play in each seating.
    rules
        The variant; the paper's by default.
    seed
        Seeds every match.
    n_jobs
        Worker processes; -1 takes every core.
    pairs
        The seatings to play, as (player 0, player 1). By default, all with two different names.
    openings
        The first moves of each match; they are taken in turn.
    """
    matches, seed = require_int("matches", matches, 1), require_int("seed", seed)
    if not isinstance(agents, Mapping):
        raise TypeError(f"agents must map names to agents, as {{'me': agent}} does, not {agents!r}")
    if pairs is None:
        pairs = permutations(agents, 2)
    seatings = list(dict.fromkeys((first, second) for first, second in pairs))
    if not seatings or not len(openings):
        raise ValueError("a tournament needs at least one pair of agents and one opening")
    for name in (name for seating in seatings for name in seating):
        if name not in agents:
            raise ValueError(f"pairs names {name!r}, which is not among the agents {list(agents)}")
        name_of(agents[name])

    def play(task: tuple[tuple[str, str], int]) -> list[tuple[object, ...]]:
        names, start = task
        rows: list[tuple[object, ...]] = []
        for number in range(start, min(start + _MATCHES_A_TASK, matches)):
            identity = "\n".join(map(str, (seed, *names, number)))
            own_seed = int.from_bytes(hashlib.sha256(identity.encode()).digest()[:6], "big")
            opening = openings[number % len(openings)]
            try:
                match = play_match(agents[names[0]], agents[names[1]], rules, own_seed, opening)
            except IllegalMoveError as error:
                raise IllegalMoveError(f"in match {number} of {names}: {error}") from None
            leads = np.subtract(*np.transpose(match.rounds))
            counts = sum(leads > 0), sum(leads < 0), sum(leads == 0)
            rows.append((*names, number, own_seed, *counts, leads[-1], len(leads)))
        return rows

    tasks = product(seatings, range(0, matches, _MATCHES_A_TASK))
    played = parallel_map(play, tasks, n_jobs, "Matches")
    return Tournament(pd.DataFrame([row for rows in played for row in rows], columns=_COLUMNS))

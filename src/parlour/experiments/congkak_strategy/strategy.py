"""The findings of notebook 07."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from parlour.congkak import Match, Position, Rules, banking_line, solve_opening
from parlour.congkak.agents import Champion, Perfect
from parlour.congkak.analysis.round_outcome import MatchSolution, OpeningSolution
from parlour.congkak.match import name_of
from parlour.congkak.tournaments import Entrant
from parlour.experiments.congkak_strategy.duels import after
from parlour.experiments.congkak_strategy.further_measurements import FurtherMeasurements
from parlour.experiments.congkak_strategy.strategy_figures import (
    WORDS,
    match_figure,
    solution_figure,
)
from parlour.experiments.congkak_strategy.won_rounds import Test, share_thrown
from parlour.study import Interval, step
from parlour.study.errors import require_int, require_ints
from parlour.study.plots import dots_figure, interval_table


class Strategy(FurtherMeasurements):
    """The record of notebook 07."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        """Refuse counts that are too small to give an interval or a move."""
        require_ints(parameters, n_matrix_rounds=2, n_fairness_rounds=2, n_won_rounds=2)
        require_ints(parameters, n_openings=2, n_side_openings=2, n_ladder_openings=2, n_matches=1)
        require_ints(parameters, solve_nodes=1, champion_nodes=1, n_nets=1, n_training_matches=1)
        require_int("minmax_depth", parameters["minmax_depth"], 1, 64)
        for name in ("shortest_targets", "other_targets", "budgets"):
            for number in parameters[name]:
                require_int(f"each of {name}", number, 1)
        if not parameters["budgets"]:
            raise ValueError("budgets must hold at least one number of nodes, not []")

    @step
    def first_turns(self, lines: Mapping[int, Sequence[int] | None]) -> pd.DataFrame:
        """What each line banks from the full board, by the target that it was sought for."""
        rows = {
            target: (after(line).stores[0], len(line), " ".join(map(str, line)))
            for target, line in lines.items()
            if line
        }
        self.finding(
            "first-turn-win",
            measured="Moves with which the first player wins a round before the other has moved",
            value=Interval.exact(len(banking_line(Position.start(), 50) or ())),
            note="; ".join(f"{moves} moves bank {seeds}" for seeds, moves, _ in rows.values()),
        )
        table = pd.DataFrame.from_dict(rows, "index", columns=["banked", "moves", "holes"])
        return self.table("first_turns", table.rename_axis("target"))[["banked", "moves"]]

    @step
    def opening(self, solution: OpeningSolution) -> None:
        """The exact table of first holes, and its equilibrium."""
        self.table("exact_payoffs", pd.DataFrame(solution.payoffs).rename_axis("hole"))
        self.table("exact_mix", pd.DataFrame({"share": solution.mix}).rename_axis("hole"))
        mix = _mix_in_words(solution)
        alt = f"Who wins for each pair of first holes. Best play opens with {mix}."
        self.figure("solution", solution_figure(solution), alt)
        self.finding(
            "opening-solved",
            measured="First holes that best play mixes when both players start at once",
            value=Interval.exact((solution.mix > 0).sum()),
            note=f"Open with {mix}. That guarantees a score of {solution.value:.0%} in the round",
        )

    @step(required=False)
    def whole_match(self, solution: MatchSolution) -> None:
        """The match's result by the seeds that one ends a round with, and its first holes."""
        rows = []
        for fewest, most, results in _spans(solution.results.tolist()):
            stage = f"{fewest} to {most}" if fewest < most else str(most)
            rows += [(stage, low, high, WORDS[result]) for low, high, result in _spans(results)]
        spans = pd.DataFrame(rows, columns=["rounds to go", "fewest", "most", "result"])
        spans = self.table("match_results", spans.set_index("rounds to go"))
        holes = pd.DataFrame(solution.payoffs).assign(share=solution.mix)
        self.table("match_payoffs", holes.rename_axis("hole"))
        wins = [(low, high) for low, high, result in _spans(results) if result == 1]
        rule = " or ".join(f"{low} to {high}" for low, high in wins)
        rule = f"To win the match, end its first round with {rule} seeds"
        self.figure("match", match_figure(spans), rule)
        self.finding(
            "match-solved",
            measured="Fewest seeds with which one can end the first round and win the match",
            value=Interval.exact(wins[0][0]),
            note=f"{rule}. Open with {_mix_in_words(solution)}",
        )

    @step
    def first_holes(self, rules: Rules, champion: Champion, budgets: Sequence[int]) -> pd.DataFrame:
        """What mixes of first holes score, in per cent, if both sides then play perfectly."""
        solution = solve_opening(rules)
        start = Match.start(replace(rules, opening="simultaneous")).position
        mixes = {"Any hole": np.full(rules.holes, 1 / rules.holes)}
        for agent in [*map(Champion, sorted(filter(None, {*budgets, champion.nodes}))), champion]:
            analysis = agent.analyse(start)
            mixes[name_of(agent)] = np.array(analysis.mix or np.eye(rules.holes)[analysis.hole])
        table = pd.DataFrame(mixes | {"The solution": solution.mix}).T
        scores = table.to_numpy() @ solution.payoffs
        table = table.add_prefix("hole ").rename_axis("opener")
        table["against the solution"] = scores @ solution.mix
        table["against the best reply"] = scores.min(axis=1)
        mine = table.round(9).loc[name_of(champion)].to_dict()
        self.finding(
            "champion-first-holes",
            measured="Score that Champion's first holes guarantee, where the solution's give half",
            value=Interval.exact(mine["against the best reply"]),
            note=f"{mine['against the solution']:.1%} against the solution's own mix",
            number_format=".1%",
        )
        return (100 * self.table("first_holes", table.round(9))).round().astype(int)

    @step
    def thrown_away(
        self,
        throws_away: Test,
        agents: Mapping[str, Entrant],
        positions: Sequence[Position] | Sequence[Match],
        seed: int,
        n_jobs: int,
    ) -> None:
        """How often each agent, or pool of them, `throws_away` these won rounds or matches."""
        of_match = isinstance(positions[0], Match)
        name, won = ("matches_thrown_away", "matches") if of_match else ("thrown_away", "rounds")
        shares = {
            agent: share_thrown(throws_away, entrant, positions, seed, n_jobs)
            for agent, entrant in agents.items()
        }
        table = self.table(name, interval_table(shares, "agent"), exact=False)
        title = f"How many of {len(positions)} won {won} each agent throws away"
        figure = dots_figure({"": 100 * table}, title, "Thrown away (%), with 95% intervals")
        rates = "; ".join(f"{agent} {share.estimate:.0%}" for agent, share in shares.items())
        self.figure(name, figure, f"Won {won} thrown away: {rates}.")
        fallible = [agent for agent in shares if not isinstance(agents[agent], Perfect)]
        best = min(fallible or shares, key=shares.__getitem__)
        self.finding(
            name.replace("_", "-"),
            measured=f"Won {won} thrown away by {best}, the safest agent short of Perfect",
            value=shares[best],
            note=rates,
            number_format=".0%",
        )


def _mix_in_words(solution: OpeningSolution) -> str:
    return ", ".join(f"hole {hole} ({p:.0%})" for hole, p in enumerate(solution.mix) if p)


def _spans(values: Sequence[Any]) -> list[tuple[int, int, Any]]:
    """The first and last index of each run of equal values, and that value."""
    runs = (list(run) for _, run in groupby(range(len(values)), values.__getitem__))
    return [(run[0], run[-1], values[run[0]]) for run in runs]

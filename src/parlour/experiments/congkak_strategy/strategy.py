"""The findings of notebook 07."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from parlour.congkak import Match, Position, Rules, banking_line, solve_opening
from parlour.congkak.agents import Champion, Perfect
from parlour.congkak.analysis.round_outcome import OpeningSolution
from parlour.congkak.match import name_of
from parlour.congkak.tournaments import Entrant
from parlour.experiments.congkak_strategy.duels import after
from parlour.experiments.congkak_strategy.further_measurements import FurtherMeasurements
from parlour.experiments.congkak_strategy.strategy_figures import solution_figure
from parlour.experiments.congkak_strategy.won_rounds import Test, share_thrown
from parlour.study import Interval, step
from parlour.study.errors import require_int
from parlour.study.plots import dots_figure, interval_table

_AT_LEAST_TWO = "matrix_rounds fairness_rounds openings side_openings ladder_openings won_rounds"


class Strategy(FurtherMeasurements):
    """The record of notebook 07."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        """Refuse counts that are too small to give an interval or a move."""
        for name in _AT_LEAST_TWO.split():
            require_int(f"n_{name}", parameters[f"n_{name}"], 2)
        for name in ("solve_nodes", "n_matches", "n_nets", "n_training_matches", "champion_nodes"):
            require_int(name, parameters[name], 1)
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
        holes = np.flatnonzero(solution.mix)
        mix = ", ".join(f"hole {hole} ({solution.mix[hole]:.0%})" for hole in holes)
        alt = f"Who wins for each pair of first holes. Best play opens with {mix}."
        self.figure("solution", solution_figure(solution), alt)
        self.finding(
            "opening-solved",
            measured="First holes that best play mixes when both players start at once",
            value=Interval.exact(len(holes)),
            note=f"Open with {mix}. That guarantees a score of {solution.value:.0%} in the round",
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
        positions: Sequence[Position],
        seed: int,
        n_jobs: int,
    ) -> None:
        """How often each agent, or pool of trained agents, `throws_away` the won `positions`."""
        shares = {
            name: share_thrown(throws_away, entrant, positions, seed, n_jobs)
            for name, entrant in agents.items()
        }
        table = self.table("thrown_away", interval_table(shares, "agent"), exact=False)
        title = f"How often each agent throws away a won round, of {len(positions)}"
        figure = dots_figure({"": 100 * table}, title, "Rounds thrown away (%), with 95% intervals")
        rates = "; ".join(f"{name} {share.estimate:.0%}" for name, share in shares.items())
        self.figure("thrown_away", figure, f"Won rounds thrown away: {rates}.")
        fallible = [name for name in shares if not isinstance(agents[name], Perfect)]
        best = min(fallible or shares, key=shares.__getitem__)
        self.finding(
            "thrown-away",
            measured=f"Won rounds thrown away by {best}, the safest agent short of Perfect",
            value=shares[best],
            note=rates,
            number_format=".0%",
        )

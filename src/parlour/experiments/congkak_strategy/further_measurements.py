"""What notebook 07 measures besides the solution: margins, duels and ratings."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from parlour.congkak import Position, Rules, SearchLimitError, search, tournament
from parlour.congkak.agents import Champion
from parlour.congkak.analysis.learned_value import SHIPPED, Evaluation
from parlour.congkak.analysis.matrix_game import equilibrium
from parlour.congkak.match import Agent, name_of
from parlour.congkak.tournaments import Entrant, Tournament
from parlour.experiments.congkak_strategy.duels import ROLES, Duels, after, mean_lead
from parlour.experiments.congkak_strategy.first_holes import FirstHoles
from parlour.experiments.congkak_strategy.strategy_figures import margins_figure
from parlour.experiments.level_starts import ONE_ROUND, balanced_openings
from parlour.study import Experiment, mean_interval, step
from parlour.study.files import array_checksum
from parlour.study.plots import dots_figure, interval_table


class FurtherMeasurements(Experiment):
    """The steps that go beyond who wins."""

    @step
    def small_boards(self, nodes: int) -> pd.DataFrame:
        """The first player's exact final lead, by holes and seeds; blank if `nodes` ran out."""

        def value(rules: Rules) -> float:
            try:
                return search(Position.start(rules), max_nodes=nodes).value
            except SearchLimitError:
                return np.nan

        games: dict[str, Callable[..., Rules]] = {
            "Congkak": Rules,
            "Kalah, OpenSpiel's rule": Rules.kalah,
            "Kalah, Irving's rule": partial(Rules.kalah, capture_needs_opposite=False),
        }
        sizes = list(product(range(2, 7), range(1, 5)))
        values = pd.DataFrame(
            {game: [value(rules(*size)) for size in sizes] for game, rules in games.items()},
            index=pd.MultiIndex.from_tuples(sizes, names=["holes", "seeds"]),
        )
        table = pd.DataFrame(self.table("exact_values", values).unstack())
        return table.map("{:.0f}".format).replace("nan", "")

    @step
    def played_out(self, players: Mapping[str, Agent], rounds: int, seed: int, n_jobs: int) -> None:
        """Estimate the game of first holes by letting each of `players` play on for both sides."""
        mixes: dict[str, pd.DataFrame] = {}
        for name, agent in players.items():
            game = FirstHoles.estimate(agent, rounds, seed=seed, n_jobs=n_jobs)
            if not mixes:
                payoffs = self.table("payoffs", pd.DataFrame(game.payoffs).rename_axis("hole"))
                errors = self.table("payoff_errors", pd.DataFrame(game.errors).rename_axis("hole"))
                alt = "The final lead for each pair of first holes, when an agent plays on."
                self.figure("payoffs", margins_figure(payoffs, errors, name), alt)
            low, high = np.percentile(game.resampled_equilibria(seed=seed), [2.5, 97.5], axis=0)
            mix = {"share": equilibrium(game.payoffs), "low": low, "high": high}
            mixes[name] = pd.DataFrame(mix)
        self.table("equilibria", pd.concat(mixes, names=["agent", "hole"]).round(12))
        alt = "The mix of first holes that is best for the margin, by the agent that plays on"
        panels = {name: 100 * mix.rename(index="Hole {}".format) for name, mix in mixes.items()}
        label = "How often to open with it (%), with 95% intervals"
        self.figure("equilibria", dots_figure(panels, alt, label, line=0), alt)

    def opening_rules(
        self, strong: Agent, weak: Agent, rounds: int, seed: int, n_jobs: int
    ) -> None:
        """Play four ways to open, and show their `fairness`."""
        at_once, agents = Rules(max_rounds=1), {"strong": strong, "weak": weak}
        holes = np.random.default_rng(seed).integers(7, size=(rounds, 2))
        ways: dict[str, tuple[Rules, Any]] = {
            "One player first": (ONE_ROUND, [()]),
            "Simultaneous": (at_once, [()]),
            "Simultaneous, random first holes": (at_once, holes),
            "Balanced openings": (ONE_ROUND, balanced_openings(rounds, seed + 1)),
        }
        pairs = [("strong", "strong"), ("strong", "weak"), ("weak", "strong")]
        play = partial(tournament, agents, rounds, seed=seed, n_jobs=n_jobs, pairs=pairs)
        self.fairness({way: play(rules, openings=starts) for way, (rules, starts) in ways.items()})

    @step
    def fairness(self, ways: Mapping[str, Tournament]) -> None:
        """Whether each way to open is even between seats, close between equals, kind to skill."""
        seat, margin, skill = {}, {}, {}
        for name, played in ways.items():
            seat[name] = played.first_score("strong", "strong")
            margin[name] = mean_interval(played.between("strong", "strong")["lead"].abs())
            skill[name] = played.score("strong", "weak")
        panels = {
            "Player 0's score (%)": 100 * interval_table(seat, "rule"),
            "Winning margin (seeds)": interval_table(margin, "rule"),
            "Better player's score (%)": 100 * interval_table(skill, "rule"),
        }
        self.table("fairness", pd.concat(panels, names=["measure"]))
        figure = dots_figure(panels, "Four ways to open a round", "With 95% intervals")
        self.figure("fairness", figure, "Seat, margin and skill under four ways to open a round.")
        self.finding(
            "opening-margin",
            measured="Seeds between two equal MinMax players after a round with the simultaneous "
            "opening",
            value=margin["Simultaneous"],
            note=f"{margin['Balanced openings']:.1f} from balanced openings",
            number_format=".1f",
        )

    @step
    def main_duel(self, duels: Duels, agent: Agent) -> pd.DataFrame:
        """`agent`'s score, in all and by how far from level Champion judges the opening."""
        self.uses("evaluation", array_checksum(Evaluation.load(SHIPPED[7, True]).weights))
        played = duels.rounds(agent, len(duels.openings))
        self.finding(
            "champion",
            measured=f"Score of {_short_name(agent)} against {_short_name(duels.opponent)} from "
            "balanced openings",
            value=played.score(*ROLES),
            note=f"{len(played.matches):,} rounds, each opening from both seats",
            number_format=".1%",
        )
        judge = agent if isinstance(agent, Champion) else Champion()
        tilt = np.array([abs(judge.analyse(after(line)).value) for line in duels.openings])
        labels = ["0 to 6", "6 to 12", "12 to 24", "over 24"]
        bands = pd.cut(tilt, [-1, 6, 12, 24, 99], labels=labels)
        rows = played.matches.assign(band=bands[played.matches["match"].to_numpy()])
        parts = rows.groupby("band", observed=True)
        scores = {band: Tournament(part).score(*ROLES) for band, part in parts}
        table = interval_table(scores, "seeds from level").assign(openings=bands.value_counts())
        return self.table("score_by_tilt", table).round(3)

    @step
    def budget_curve(self, duels: Duels, budgets: Sequence[int], count: int) -> None:
        """Champion's score and lead with each budget of nodes."""
        played = {nodes: duels.rounds(Champion(nodes), count) for nodes in budgets}
        scores = interval_table({n: each.score(*ROLES) for n, each in played.items()}, "nodes")
        leads = interval_table({n: mean_lead(each) for n, each in played.items()}, "nodes")
        self.table("budget", pd.concat({"score": scores, "lead": leads}, axis=1))
        panels = {"Score (%)": 100 * scores, "Mean final lead (seeds)": leads}
        panels = {name: each.rename(index="{:,} nodes".format) for name, each in panels.items()}
        title = f"Champion against {_short_name(duels.opponent)}, by its budget for a move"
        self.figure("budget", dots_figure(panels, title, "With 95% intervals"), title)

    @step
    def equal_time(self, duels: Duels, count: int) -> None:
        """Champion's score when it has the opponent's time for a move."""
        allowance = duels.timed_rounds(Champion(), 20)[1][ROLES[1]]
        played, used = duels.timed_rounds(Champion(seconds=allowance), count)
        self.timings("equal_time", pd.DataFrame({"seconds a move": used}).rename_axis("agent"))
        self.finding(
            "champion-equal-time",
            measured=f"Champion's score against {_short_name(duels.opponent)} with the same time "
            "a move",
            value=played.score(*ROLES),
            timed=True,
            number_format=".1%",
        )

    @step
    def whole_matches(self, duels: Duels, agent: Agent, count: int) -> None:
        """The matches that `agent` wins, seeing the other hand in the opening and blind to it."""
        seeing, blind = (duels.matches_won(each, count) for each in (agent, partial(_blind, agent)))
        won = {"Follows the other hand": seeing, "Blind to it": blind}
        self.table("whole_matches", interval_table(won, "Champion"))
        self.finding(
            "champion-matches",
            measured=f"Whole matches that Champion wins against {_short_name(duels.opponent)}",
            value=seeing,
            note=f"{blind:.0%} when it ignores the other hand in the opening",
            number_format=".0%",
        )

    def ladder(self, duels: Duels, agents: Mapping[str, Entrant], count: int) -> None:
        """Play each pair from `count` openings, and show their `ratings`."""
        settings = ONE_ROUND, duels.seed, duels.n_jobs, None, duels.openings
        self.ratings(tournament(agents, count, *settings), duels.seed)

    @step
    def ratings(self, league: Tournament, seed: int) -> None:
        """Elo ratings, with the first agent at 0."""
        ratings, agents = league.ratings(seed), league.matches["first"].unique()
        self.table("ladder", ratings.loc[agents], exact=False)
        label = f"Elo rating above {agents[0]}, with 95% intervals"
        figure = dots_figure({"": ratings}, "The rating ladder", label)
        self.figure("ladder", figure, "Each agent's Elo rating from balanced openings.")


def _short_name(agent: Agent) -> str:
    """As the notebook writes it: MinMax(8), for MinMax(depth=8, tie_break='random')."""
    return re.sub(r"\(\w+=(\d+).*", lambda found: f"({int(found[1]):,})", name_of(agent))


def _blind(agent: Agent, position: Position, rng: np.random.Generator) -> int:
    return agent(replace(position, rival=None), rng)

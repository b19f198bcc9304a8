"""What notebook 04 tabulates and claims."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from parlour.congkak import Rules
from parlour.congkak.engine.alphabeta import MAX_DEPTH
from parlour.congkak.tournaments import Tournament
from parlour.experiments.congkak_win_rates import win_rate_figures as figures
from parlour.experiments.congkak_win_rates.paper_table import (
    OUTCOMES,
    PROTOCOL_MATCHES,
    plausibility,
    printed_table,
)
from parlour.experiments.congkak_win_rates.random_play import random_rounds
from parlour.study import Experiment, Interval, Verdict, mean_interval, proportion_interval, step
from parlour.study.errors import require_int
from parlour.study.files import csv_text
from parlour.study.plots import interval_table

_SOURCE = "ChePa et al., Findings and Table 1"
_RIVALS = ("Random", "NN", "Neural MinMax")
_SCORE = ["score", "low", "high"]


class WinRates(Experiment):
    """The paper's win-lose table, played again."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        least = {"n_matches": PROTOCOL_MATCHES, "n_sweep_matches": 2, "seed": 0}
        for name, minimum in (least | {"n_training_matches": 1, "n_training_seeds": 1}).items():
            require_int(name, parameters[name], minimum)
        require_int("depth", parameters["depth"], 1, MAX_DEPTH)
        for depth in parameters["sweep_depths"] or [None]:
            require_int("each of sweep_depths", depth, 1, MAX_DEPTH)

    @step
    def random_play(self, games: Mapping[str, Rules], rounds: int, seed: int) -> pd.DataFrame:
        """How long a round of each game lasts between random players, and who wins it."""
        rows = []
        for rules in games.values():
            leads, plies = random_rounds(rules, rounds, seed)
            rows.append([each.mean() for each in (plies, leads > 0, leads < 0, leads == 0)])
        columns = ["moves a round", "player 0 wins", "player 1 wins", "tied"]
        table = pd.DataFrame(rows, pd.Index(list(games), name="game"), columns)
        return self.table("random_play", table).round(3)

    @step
    def protocol(self, results: Tournament) -> pd.DataFrame:
        """The printed counts beside those of our first ten matches."""
        printed = printed_table()
        first_ten = Tournament(results.matches[results.matches["match"] < PROTOCOL_MATCHES])
        both = {"printed": printed, "ours": first_ten.table().loc[printed.index, printed.columns]}
        return self.table("protocol", pd.concat(both, axis=1), tolerance=45)

    @step
    def ten_rows(self, results: Tournament, seed: int) -> pd.DataFrame:
        """Our score in each printed row, and whether our matches could have given that row."""
        printed = printed_table()
        shares = (printed["first_wins"] + printed["ties"] / 2) / printed[OUTCOMES].sum(axis=1)
        scores = results.table().loc[printed.index, _SCORE].assign(printed=shares)
        self.table("scores", scores, tolerance=0.15)
        alt = "The first seat's score in the paper's ten rows, as printed and as we measure it."
        self.figure("ten_rows", figures.ten_rows_figure(scores), alt)
        p_values = plausibility(results, printed, seed)
        self.export("plausibility.csv", csv_text(p_values))
        return scores.join(p_values).round(3).assign(plausible=_plausible(p_values))

    @step
    def all_pairs(self, results: Tournament, seed: int) -> pd.DataFrame:
        """Draw every seating's score, and rate the agents."""
        scores = self.table("all_pairs", results.table()[_SCORE], tolerance=0.15)
        alt = "A grid of the first seat's score for every pair of agents."
        self.figure("all_pairs", figures.all_pairs_figure(scores), alt)
        ratings = results.ratings(seed).loc[list(scores.index.unique("first"))]
        return self.table("ratings", ratings, tolerance=200).round().astype(int)

    @step
    def minmax_scores(self, results: Tournament, varied: Tournament) -> pd.DataFrame:
        """MinMax's score against each rival, under the paper's rules and from varied starts."""
        both = {"paper's rules": _minmax(results), "balanced openings": _minmax(varied)}
        tables = {name: interval_table(scores, "MinMax against") for name, scores in both.items()}
        return self.table("minmax_scores", pd.concat(tables, axis=1), tolerance=0.15).round(3)

    @step
    def by_teacher(self, scores: Mapping[tuple[str, int], Interval]) -> pd.DataFrame:
        """Each net's score against Random."""
        table = interval_table(scores, "teachers", "run")
        return self.table("nn_by_teacher", table, tolerance=0.3).round(3)

    @step
    def by_depth(self, played: Mapping[tuple[str, int], Tournament]) -> None:
        """Draw MinMax's score against Random and its matches' length, by opening and depth."""
        scores = {key: each.score("MinMax", "Random") for key, each in played.items()}
        lengths = {key: mean_interval(each.matches["rounds"]) for key, each in played.items()}
        figure = figures.depth_figure(
            self.table("score_by_depth", interval_table(scores, "opening", "depth")),
            self.table("rounds_by_depth", interval_table(lengths, "opening", "depth")),
        )
        self.figure("depth", figure, "MinMax's score and the length of its matches, by depth.")

    @step
    def self_play(self, played: Mapping[tuple[str, str, int], Tournament]) -> pd.DataFrame:
        """By opening, tie-break and depth, how often the second seat wins every round."""
        rows = {}
        for setting, each in played.items():
            rounds = each.matches["rounds"]
            sweeps = each.matches[["first_wins", "second_wins"]].eq(rounds, axis=0).mean()
            by_second = sweeps.mean() if setting[0] == "simultaneous" else sweeps["second_wins"]
            rows[setting] = {"rounds a match": rounds.mean(), "swept by second": by_second}
        table = pd.DataFrame(rows).T.rename_axis(["opening", "tie_break", "depth"])
        return pd.DataFrame(self.table("self_play", table).unstack().round(2))

    @step
    def judge(
        self,
        results: Tournament,
        varied: Tournament,
        seed: int,
        even_score: float,
        too_many_rounds: float,
    ) -> None:
        """Give each of the paper's claims its verdict."""
        usual, balanced = _minmax(results), _minmax(varied)
        hardest = min(balanced, key=balanced.__getitem__)
        ahead = [all(s.low > even_score for s in each.values()) for each in (usual, balanced)]
        self.claim(
            "minmax-best",
            source=_SOURCE,
            says="MinMax beats every other agent",
            measured="MinMax's score from balanced openings against its hardest opponent, "
            + hardest,
            value=balanced[hardest],
            verdict=Verdict.of(ahead),
            note=f"Under the paper's rules: {_listed(usual, '.0%')}",
            number_format=".1%",
        )
        nn = {name: results.score("NN", name) for name in ("Random", "MinMax", "Neural MinMax")}
        self.claim(
            "nn-worst",
            source=_SOURCE,
            says="The neural network is the worst agent, below even Random",
            measured="NN's share of rounds against Random",
            value=nn["Random"],
            verdict=Verdict.of(all(score.high < even_score for score in nn.values())),
            note=_listed(nn, ".1%"),
            number_format=".1%",
        )
        needed = {n: mean_interval(results.between(n, "MinMax")["rounds"]) for n in _RIVALS}
        self.claim(
            "minmax-two-rounds",
            source=_SOURCE,
            says="MinMax needs about two rounds to win a match",
            measured="Rounds in a match of Random against MinMax",
            value=needed["Random"],
            verdict=Verdict.of([rounds.estimate < too_many_rounds for rounds in needed.values()]),
            note=_listed(needed, ".1f"),
            number_format=".1f",
        )
        twins = results.between("MinMax", "MinMax")
        one_sided = twins[["first_wins", "second_wins"]].max(axis=1) == twins["rounds"]
        plausible = _plausible(plausibility(results, printed_table(), seed))
        self.claim(
            "minmax-self-play",
            source=_SOURCE,
            says="Against itself, MinMax in the first seat wins 0 rounds of 54",
            measured="Matches of MinMax against itself in which one player wins every round",
            value=proportion_interval(one_sided.sum(), len(twins)),
            verdict=Verdict.of(plausible["MinMax", "MinMax"]),
            note="Either seat is as likely to be that player",
            number_format=".1%",
        )


def _minmax(results: Tournament) -> dict[str, Interval]:
    return {name: results.score("MinMax", name) for name in _RIVALS}


def _plausible(p_values: pd.DataFrame) -> "pd.Series[bool]":
    return (p_values >= 0.025).all(axis=1)  # two tests share a 5% level


def _listed(values: Mapping[str, Interval], number_format: str) -> str:
    return "; ".join(f"{value:{number_format}} against {name}" for name, value in values.items())

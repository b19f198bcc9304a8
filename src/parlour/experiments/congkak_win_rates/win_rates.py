"""What notebook 04 tabulates and claims."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from parlour.congkak import Rules
from parlour.congkak.engine.alphabeta import MAX_DEPTH
from parlour.congkak.ratings import runs_of
from parlour.congkak.tournaments import Tournament
from parlour.experiments.congkak_win_rates import win_rate_figures as figures
from parlour.experiments.congkak_win_rates.paper_table import (
    OUTCOMES,
    PROTOCOL_MATCHES,
    plausibility,
    printed_table,
)
from parlour.experiments.congkak_win_rates.random_play import random_rounds
from parlour.study import Criterion, Experiment, Interval, mean_interval, step
from parlour.study.errors import require_int
from parlour.study.files import csv_text
from parlour.study.plots import dots_figure, interval_table

_CLAIMS = {
    "minmax-best": "MinMax beats every other agent",
    "nn-worst": "The neural network is the worst agent, below even Random",
    "minmax-two-rounds": "MinMax needs about two rounds to win a match",
    "minmax-self-play": "Against itself, MinMax in the first seat wins 0 rounds of 54",
}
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
        return self.table("protocol", pd.concat(both, axis=1), exact=False)

    @step
    def ten_rows(self, results: Tournament, seed: int) -> pd.DataFrame:
        """Our score in each printed row, and whether our matches could have given that row."""
        printed = printed_table()
        shares = (printed["first_wins"] + printed["ties"] / 2) / printed[OUTCOMES].sum(axis=1)
        scores = results.table().loc[printed.index, _SCORE].assign(printed=shares)
        self.table("scores", scores, exact=False)
        alt = "The first seat's score in the paper's ten rows, as printed and as we measure it."
        self.figure("ten_rows", figures.ten_rows_figure(scores), alt)
        p_values = plausibility(results, printed, seed)
        self.export("plausibility.csv", csv_text(p_values))
        fits = (p_values >= 0.025).all(axis=1)  # two tests share a 5% level
        return scores.join(p_values).round(3).assign(plausible=fits.map({True: "yes", False: "no"}))

    @step
    def all_pairs(self, results: Tournament, seed: int) -> pd.DataFrame:
        """Draw every seating's score, and rate the agents."""
        scores = self.table("all_pairs", results.table()[_SCORE], exact=False)
        alt = "A grid of the first seat's score for every pair of agents."
        self.figure("all_pairs", figures.all_pairs_figure(scores), alt)
        ratings = results.ratings(seed).loc[list(scores.index.unique("first"))]
        words = {1: "at least {low:.0f}", -1: "at most {high:.0f}"}
        shown = [
            words.get(int(row["bound"]), "{elo:.0f} [{low:.0f}, {high:.0f}]").format_map(row)
            for _, row in self.table("ratings", ratings, exact=False).iterrows()
        ]
        heading = f"Elo above {ratings.index[0]} (95% interval)"
        return pd.DataFrame({heading: shown}, ratings.index)[1:]

    @step
    def spread(self, results: Tournament, meetings: Sequence[tuple[str, str]]) -> None:
        """Draw each meeting's score, pooled and net by net."""
        pooled = interval_table(
            {pair: results.score(*pair) for pair in meetings}, "agent", "against"
        )
        scores = {(*pair, n): each for pair in meetings for n, each in _by_net(results, *pair)}
        nets = self.table("by_net", interval_table(scores, "agent", "against", "net"), exact=False)
        alt = "The scores of NN and Neural MinMax against other agents, pooled and for each net."
        self.figure("nets", figures.spread_figure(pooled, nets), alt)

    @step
    def judge_ranking(self, results: Tournament, best: Criterion, worst: Criterion) -> None:
        """The claims that MinMax beats all the others, and that all the others beat NN."""
        minmax = {name: results.score("MinMax", name) for name in _RIVALS}
        nn = {name: results.score("NN", name) for name in ("Random", "MinMax", "Neural MinMax")}
        measured = "MinMax's share of rounds against its hardest opponent"
        self._judge("minmax-best", measured, min(minmax.values()), best, minmax)
        measured = "NN's share of rounds against its easiest opponent"
        self._judge("nn-worst", measured, max(nn.values()), worst, nn)

    @step
    def judge_length(self, results: Tournament, criterion: Criterion) -> None:
        """The claim about the length of MinMax's matches, over the paper's three seatings."""
        each = {name: results.between(name, "MinMax") for name in _RIVALS}
        measured = "Rounds in a match of MinMax against another agent"
        value, parts = _length(pd.concat(each.values())), {n: _length(r) for n, r in each.items()}
        self._judge("minmax-two-rounds", measured, value, criterion, parts, ".1f")

    @step
    def judge_self_play(self, results: Tournament, criterion: Criterion) -> None:
        """The claim of the table's last row."""
        measured = "The first seat's share of rounds when MinMax plays itself"
        self._judge(
            "minmax-self-play", measured, results.first_score("MinMax", "MinMax"), criterion
        )

    @step
    def judge_balanced(self, results: Tournament, varied: pd.DataFrame, best: Criterion) -> None:
        """Whether MinMax is still best from balanced openings, given `compare_agents`' table."""
        usual = {name: results.score("MinMax", name) for name in _RIVALS}
        fair = {name: Interval(*varied[_SCORE].loc[("MinMax", name), :]) for name in _RIVALS}
        both = {"paper's rules": usual, "balanced openings": fair}
        tables = {name: interval_table(scores, "MinMax against") for name, scores in both.items()}
        self.table("minmax_scores", pd.concat(tables, axis=1), exact=False)
        panels = {name: 100 * table for name, table in tables.items()}
        title, label = "MinMax against each rival", "MinMax's score (% of rounds, 95% interval)"
        alt = (
            "MinMax's score against each rival, under the paper's rules and from balanced openings."
        )
        self.figure("openings", dots_figure(panels, title, label, 50), alt)
        measured = "MinMax's share of rounds against its hardest opponent, from balanced openings"
        self._judge("minmax-best/balanced", measured, min(fair.values()), best, fair)

    @step
    def judge_taught(self, played: Mapping[str, Tournament], worst: Criterion) -> None:
        """Whether NN is below Random if it learns beforehand. The first teachers are judged."""
        scores = {kind: each.score("NN", "Random") for kind, each in played.items()}
        runs = {(kind, n): s for kind in played for n, s in _by_net(played[kind], "NN", "Random")}
        nets = self.table("nn_by_teacher", interval_table(runs, "teachers", "run"))
        figure = figures.spread_figure(interval_table(scores, "teachers"), nets)
        figure.axes[0].set(xlabel="Score against Random (% of rounds)", ylabel="Teachers")
        figure.axes[0].set_title("NN, when it has learned beforehand")
        self.figure("teachers", figure, "The score against Random of nets with different teachers.")
        measured = "The share of rounds against Random of NN trained beforehand"
        self._judge("nn-worst/taught", measured, next(iter(scores.values())), worst)

    @step
    def bench(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Keep what `compare_agents` found."""
        return self.table("bench", scores, exact=False).round(3)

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

    def _judge(
        self,
        key: str,
        measured: str,
        value: Interval,
        criterion: Criterion,
        by_opponent: Mapping[str, Interval] | None = None,
        number_format: str = ".0%",
    ) -> None:
        """Record the claim `key`, or with "claim/variation" some evidence for it."""
        headline, _, variation = key.partition("/")
        parts = (
            f"{v.estimate:{number_format}} against {n}" for n, v in (by_opponent or {}).items()
        )
        self.claim(
            key.replace("/", "-"),
            source="ChePa et al., Findings and Table 1",
            says=_CLAIMS[headline],
            measured=measured,
            value=value,
            criterion=criterion,
            evidence_for=headline if variation else "",
            note="; ".join(parts),
            number_format=number_format,
        )


def _by_net(results: Tournament, agent: str, opponent: str) -> Iterator[tuple[int, Interval]]:
    """Each net's number and its score, with an interval for the luck of its matches alone."""
    rows = pd.concat([results.between(agent, opponent), results.between(opponent, agent)])
    for number, (_, matches) in enumerate(rows.groupby("run"), 1):
        yield number, Tournament(matches.drop(columns="run")).score(agent, opponent)


def _length(matches: pd.DataFrame) -> Interval:
    runs = runs_of(matches)
    return mean_interval(matches["rounds"], runs if runs.nunique() > 1 else None)

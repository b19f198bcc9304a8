"""What notebook 03 records."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from parlour.bridge import Deals, Seat
from parlour.bridge.points import BAMBERGER, WORK, PointCount
from parlour.experiments.ccnn_training.cascade_study import CascadeStudy, interval_figure
from parlour.experiments.counting.contenders import Results, score_table
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.counting.fitting import side_points
from parlour.experiments.counting.trick_errors import gain_table, rmse_gain
from parlour.experiments.wpcs_vs_bpcs.count_figures import threshold_figure
from parlour.experiments.wpcs_vs_bpcs.league import League, weights_table
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold
from parlour.study import Interval, Verdict, step
from parlour.study.stats import corrected_level

Rule = Callable[[Interval], bool]


class WorkAgainstBamberger(CascadeStudy):
    """The two counts in the network, the paper's rules of thumb, and a league of counts."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        super().check(parameters)
        PointCount("my_honours", parameters["my_honours"])

    @step
    def show_networks(self, results: Results) -> pd.DataFrame:
        """Score every network."""
        return self.table("networks", score_table(results), tolerance=0.02).round(4)

    @step
    def judge_bamberger(self, results: Results, inputs: Collection[str], wins: Rule) -> None:
        """Judge Bamberger's gain on Work, for each kind of contract and input."""
        gains, level = {}, corrected_level(len(KINDS) * len(inputs))
        for kind, name in product(KINDS, inputs):
            work, bamberger = results[kind, f"Work {name}"], results[kind, f"Bamberger {name}"]
            gains[kind, name] = rmse_gain(bamberger.predicted, work.predicted, work.test, level)
            self.claim(
                f"bamberger-superior-{kind}-{name.replace(' ', '-')}",
                source="Dharmalingam, §7 and §8",
                says=f"Bamberger's count is significantly superior to Work's ({kind}, {name})",
                measured=f"Bamberger's gain in RMSE, in tricks ({kind}, {name})",
                value=gains[kind, name],
                verdict=Verdict.of(wins(gains[kind, name])),
                number_format="+.3f",
            )
        table = self.table("bamberger_gain", gain_table(gains, "inputs"), tolerance=0.015)
        title, label = "Bamberger against Work (blue: better)", "Bamberger's gain in RMSE (tricks)"
        self.figure("bamberger_gain", interval_figure(table, "gain", title, label, True), title)

    @step
    def show_sample(self, results: Results, inputs: Collection[str]) -> pd.DataFrame:
        """Show the test contract most like the paper's example, and the networks' guesses."""
        rows = next(result.test for (kind, _), result in results.items() if kind == "suits")
        top_spades = (rows.hands.owners[:, 10:13] == Seat.N).sum(axis=1)
        row = np.lexsort(
            (abs(rows.spades - 8), abs(side_points(BAMBERGER, rows) - 41), -top_spades)
        )[0]
        points = {count.name: count(rows.hands[row])[0] for count in (WORK, BAMBERGER)}
        hands = pd.DataFrame(points, [seat.full_name for seat in Seat]).T.rename_axis("count")
        hands["North-South"] = hands["North"] + hands["South"]
        display(rows.hands[row], self.table("sample_points", hands))  # type: ignore[no-untyped-call]
        self.say(f"With best play South takes **{rows.tricks[row]} tricks**. The networks predict:")
        guesses = {
            name: [results["suits", f"{count} {name}"].predicted[:, row].mean() for count in points]
            for name in inputs
        }
        return self.table("sample_predictions", pd.DataFrame(guesses, hands.index), 0.3).round(1)

    @step
    def judge_rules(self, rules: Mapping[str, Threshold], *sets: Deals) -> pd.DataFrame:
        """Judge each section's rule of thumb. Nothing is fitted, so all the deals count."""
        deals = Deals(
            np.vstack([d.owners for d in sets]), np.vstack([d.solved_tricks for d in sets])
        )
        alt = "The share of sides that take the tricks rises with their points"
        self.figure("thresholds", threshold_figure(list(rules.values()), deals), alt)
        tallies = {}
        for section, rule in rules.items():
            points = f"{rule.points} {rule.count.name} points"
            goal = f"{rule.tricks} tricks{' in no-trump' * rule.no_trump}"
            tallies[points] = (*rule.tally(deals), *rule.tally(deals, exactly=True))
            self.claim(
                f"{rule.count.name.lower()}-{rule.points}",
                source=f"Dharmalingam, {section}",
                says=f"{points} give {'a probable slam' if rule.tricks == 12 else goal}",
                measured=f"Sides with at least {points} that take {goal}",
                value=rule.share(deals),
                verdict=rule.verdict(deals),
                number_format=".1%",
            )
        names = ["at least: made", "at least: sides", "exactly: made", "exactly: sides"]
        return self.table("thresholds", pd.DataFrame(tallies, names).T.rename_axis("rule"))

    @step
    def show_league(self, league: League, counts: Sequence[PointCount]) -> pd.DataFrame:
        """Score, draw and rank the counts."""
        table = self.table("league", league.table(counts), tolerance=1e-3)
        title = "Test error by count (95% intervals over deals; the lowest in blue)"
        self.figure("league", interval_figure(table, "RMSE", title, "RMSE (tricks)"), title)
        return table["RMSE"].unstack("contracts").sort_values("suit fits").round(3)

    @step
    def show_weights(self, counts: Sequence[PointCount]) -> pd.DataFrame:
        """Spell out every count."""
        return self.table("weights", weights_table(counts))

    @step
    def show_wins(
        self, league: League, fitted: Mapping[str, PointCount], rivals: Sequence[PointCount]
    ) -> pd.DataFrame:
        """Compare each kind of contract's fitted count with its rivals."""
        ours = {**fitted, "suit fits": fitted["suits"]}
        wins, level = {}, corrected_level(len(ours) * len(rivals))
        for kind, rival in product(ours, rivals):
            win = wins[kind, rival.name] = league.gain(ours[kind], rival, kind, level)
            if kind in KINDS:
                self.finding(
                    f"fitted-over-{rival.name.lower()}-{kind}",
                    measured=f"The fitted count's gain on {rival.name}'s RMSE, in tricks ({kind})",
                    value=win,
                    number_format="+.3f",
                )
        return self.table("fitted_gain", gain_table(wins, "over")).round(3)

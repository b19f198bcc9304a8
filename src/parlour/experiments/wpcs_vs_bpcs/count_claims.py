"""What notebook 03 records. A `duel` is `compare_models`' table of Bamberger against Work."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from parlour.bridge import Deals, Seat
from parlour.bridge.points import BAMBERGER, WORK, Count, PointCount
from parlour.experiments.ccnn_training.cascade_study import (
    GAIN,
    CascadeStudy,
    errors_of,
    interval_figure,
)
from parlour.experiments.counting.contracts import KINDS
from parlour.experiments.counting.fitting import side_points
from parlour.experiments.wpcs_vs_bpcs.count_figures import threshold_figure
from parlour.experiments.wpcs_vs_bpcs.league import weights_table
from parlour.experiments.wpcs_vs_bpcs.thresholds import Threshold
from parlour.study import Criterion, Interval, Verdict, step
from parlour.study.errors import require_ints

_HEADLINE = "bamberger-superior"
_FEWEST_TEST_DEALS = 30  # squared errors are skewed, and a t interval needs their mean to be normal
_DIVISIONS = ["no-trump", "suits", "suit fits"]


class WorkAgainstBamberger(CascadeStudy):
    """The two counts in the network, the paper's rules of thumb, and a league of counts."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        super().check(parameters)
        require_ints(parameters, n_seeds=2, n_paper_seeds=2)
        PointCount("my_honours", parameters["my_honours"])

    @step
    def judge_paper(
        self,
        duel: pd.DataFrame,
        superior: Criterion,
        readings: Mapping[Any, pd.DataFrame] = {},
        fair: Mapping[str, Any] = {},
        control: tuple[str, pd.DataFrame] | None = None,
    ) -> pd.DataFrame:
        """Judge Bamberger's gain in the paper's `duel`, or in the duel of each of `readings`."""
        claim, gains = self._wording("", superior), {"": _gain(duel)}
        if claim["criterion"]:
            gains = {key: _gain(each) for key, each in readings.items()} or gains
            claim["control"] = control and (control[0], _gain(control[1]))
        self._weigh(_HEADLINE, gains, fair, **claim)
        for kind in KINDS:
            claim = self._wording(f"the paper's network, {kind}", superior)
            id = f"{_HEADLINE}-momentum-{kind}"
            self.claim(id, value=_gain(duel, kind), evidence_for=_HEADLINE, **claim)
        return self.table("paper_gain", _gains(duel), exact=False).round(4)

    @step
    def judge_variations(
        self, duels: Mapping[str, pd.DataFrame], superior: Criterion, beside: pd.DataFrame
    ) -> None:
        """Judge Bamberger's gain by contract and input, and draw it `beside` the paper's duel."""
        rows = {(k, name): _gains(duel).loc[k] for k in KINDS for name, duel in duels.items()}
        table = pd.DataFrame(rows).T.rename_axis(["contracts", "inputs"])
        self.table("bamberger_gain", table, exact=False)
        papers = {(kind, "the paper's network"): _gains(beside).loc[kind] for kind in KINDS}
        drawn = pd.DataFrame(papers | rows).T.rename_axis(table.index.names)
        title = "Does Bamberger's count predict better than Work's? (blue: clear of zero)"
        figure = interval_figure(drawn, "gain", title, "Bamberger's gain in RMSE (tricks)", True)
        alt = "Bamberger's gain on Work in the paper's network, and in cascades with other inputs"
        self.figure("bamberger_gain", figure, alt)
        for kind, name in rows:
            claim = self._wording(f"two networks that stop early, {kind}, {name}", superior)
            id = f"{_HEADLINE}-{kind}-{name.replace(' ', '-')}"
            self.claim(id, value=_gain(duels[name], kind), evidence_for=_HEADLINE, **claim)
        named = [errors_of(d).rename(f"{{}} {name}".format, level=1) for name, d in duels.items()]
        self.table("networks", pd.concat(named).loc[list(KINDS)], exact=False)

    def _wording(self, where: str, superior: Criterion) -> dict[str, Any]:
        return {
            "source": "Dharmalingam, §7 and §8",
            "says": "Bamberger's count gives significantly superior results to Work's",
            "measured": f"Bamberger's gain on Work, in tricks of RMSE{where and f' ({where})'}",
            "criterion": superior if self.parameters["n_test"] >= _FEWEST_TEST_DEALS else None,
            "verdict": Verdict.INCONCLUSIVE,
            "threshold": f"{_FEWEST_TEST_DEALS} test deals, before its interval can be trusted",
            "number_format": "+.3f",
        }

    @step
    def show_sample(self, duels: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        """Show the test contract most like the paper's example, and the networks' guesses."""
        runs = {name: duel.loc["suits"]["run"] for name, duel in duels.items()}
        rows = next(iter(runs.values())).iloc[0].test
        top_spades = (rows.hands.owners[:, 10:13] == Seat.N).sum(axis=1)
        off_points = abs(side_points(BAMBERGER, rows) - 41)
        row = np.lexsort((abs(rows.spades - 8), off_points, -top_spades))[0]
        points = {count.name: count(rows.hands[row])[0] for count in (WORK, BAMBERGER)}
        hands = pd.DataFrame(points, [seat.full_name for seat in Seat]).T.rename_axis("count")
        hands["North-South"] = hands["North"] + hands["South"]
        display(rows.hands[row], self.table("sample_points", hands))  # type: ignore[no-untyped-call]
        self.say(f"With best play South takes **{rows.tricks[row]} tricks**. The networks predict:")
        guesses = pd.DataFrame(runs).map(lambda run: run.predicted[:, row].mean())
        return self.table("sample_predictions", guesses.rename_axis("count"), exact=False).round(1)

    @step
    def judge_rules(self, rules: Mapping[str, Threshold], *sets: Deals) -> pd.DataFrame:
        """Measure each section's rule of thumb on all the deals, and judge any that promises."""
        deals, tallies = sum(sets[1:], sets[0]), {}
        alt = "The share of sides that take the tricks rises with their points"
        self.figure("thresholds", threshold_figure(list(rules.values()), deals), alt)
        for section, rule in rules.items():
            points = f"{rule.points} {rule.count.name} points"
            goal = f"{rule.tricks} tricks{' in no-trump' * rule.no_trump}"
            tallies[points] = (*rule.tally(deals), *rule.tally(deals, exactly=True))
            id = f"{rule.count.name.lower()}-{rule.points}"
            found: dict[str, Any] = {"value": rule.share(deals), "number_format": ".1%"}
            found["measured"] = f"Sides with at least {points} that take {goal}"
            if rule.promise is None:
                self.finding(id, note=f"Dharmalingam, {section}, promises no share.", **found)
                continue
            weaker = replace(rule, points=round(0.8 * rule.points))
            share, slam = weaker.share(deals), "a probable slam on power alone"
            self.claim(
                id,
                source=f"Dharmalingam, {section}",
                says=f"{points} give {slam if rule.tricks == 12 else goal}",
                criterion=Criterion.above(rule.promise),
                verdict=Verdict.INCONCLUSIVE,  # where no side has the points
                background=True,
                control=share and (f"sides with at least {weaker.points}", share),
                **found,
            )
        names = ["at least: made", "at least: sides", "exactly: made", "exactly: sides"]
        return self.table("thresholds", pd.DataFrame(tallies, names).T.rename_axis("rule"))

    @step
    def show_weights(self, counts: Sequence[Count]) -> pd.DataFrame:
        """Spell out every count that is a table of weights."""
        tables = [count for count in counts if isinstance(count, PointCount)]
        return self.table("weights", weights_table(tables))

    @step
    def show_league(self, league: pd.DataFrame) -> pd.DataFrame:
        """Draw `compare_counts`' table, and rank the counts."""
        errors = league.loc[_DIVISIONS].drop(columns=GAIN).rename_axis(["contracts", "count"])
        title = "Test error by count (95% intervals; the lowest in blue)"
        figure = interval_figure(self.table("league", errors), "RMSE", title, "RMSE (tricks)")
        self.figure("league", figure, "Each count's error in no-trump, in suits and with a fit")
        bids = self.table("bidding", league.drop(_DIVISIONS, level="test")[GAIN])
        title = "Bidding by each count, against bidding by Work's (95% intervals; blue: better)"
        figure = interval_figure(bids, "gain", title, "Gain (IMPs a board)", zero=True)
        self.figure("bidding", figure, "The IMPs a board that each count gains on Work's")
        return errors["RMSE"].unstack("contracts").sort_values("suit fits").round(3)

    @step
    def show_wins(
        self, leagues: Mapping[str, pd.DataFrame], fitted: Mapping[str, PointCount]
    ) -> pd.DataFrame:
        """Pick each kind of contract's fitted count from `compare_counts`' table for each rival."""
        rows = {}
        for kind, count in {**fitted, "suit fits": fitted["suits"]}.items():
            for rival, league in leagues.items():
                rows[kind, rival] = league[GAIN].T[kind, count.name]
                if kind in KINDS:
                    self.finding(
                        f"fitted-over-{rival.lower().replace(' ', '-')}-{kind}",
                        measured=f"A fitted count's gain on {rival}, in tricks of RMSE ({kind})",
                        value=Interval(*rows[kind, rival]),
                        number_format="+.3f",
                    )
        table = pd.DataFrame(rows).T.rename_axis(["contracts", "over"])
        return self.table("fitted_gain", table).round(3)


def _gain(duel: pd.DataFrame, scope: str = "all") -> Interval:
    """The gain of the count that meets Work's in a duel."""
    return Interval(*duel.loc[scope].drop("Work")[GAIN].iloc[0])


def _gains(duel: pd.DataFrame) -> pd.DataFrame:
    """By kind of contract: Bamberger's gain, and the two errors behind it."""
    gains = duel.swaplevel().loc["Bamberger"][GAIN]
    return gains.join(duel["RMSE"].unstack("model").add_suffix(" RMSE"))

"""Notebook 05's tables, figures and claims."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parlour.bridge import Board, Card, load_deals, read_boards
from parlour.bridge.diagram import cards_text
from parlour.bridge.formats.reading import require_source
from parlour.bridge.lead import LeadInference, LeadModel, fit_mixture, usable
from parlour.bridge.lead.inference import MakingChances
from parlour.bridge.lead.learned.lead_model import AGAINST
from parlour.bridge.lead.learned.lead_scores import BASELINE, EVERY_SYSTEM, SUMMARY, score_table
from parlour.bridge.lead.learned.play_scores import FITTED
from parlour.bridge.lead.learned.refitting import JUDGED, HeldOutFigures, observed_leads
from parlour.bridge.lead.problog_engine import MAX_DECK, MAX_LED_SUIT
from parlour.bridge.lead.systems import SYSTEMS, leading_system
from parlour.experiments.lead_inference import score_figures as figures
from parlour.experiments.lead_inference.engine_times import LED_SUIT, full_deck_seconds, time_figure
from parlour.experiments.lead_inference.made_up_leads import simulate_leads
from parlour.experiments.lead_inference.score_figures import Runs
from parlour.study import Criterion, Experiment, Interval, step
from parlour.study.errors import one_of, require_int, require_ints
from parlour.study.files import array_checksum
from parlour.study.plots import interval_table

_SOURCE = "Thépaut et al., §3"
_USUAL_SUIT = 8  # no more than this many cards of the led suit are hidden on four boards in five


class LeadExperiment(Experiment):
    """The record of the replication of Thépaut et al."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        require_ints(parameters, seed=0, n_deals=10, n_samples=1)
        require_int("max_suit", parameters["max_suit"], 6, MAX_LED_SUIT)
        require_int("max_deck", parameters["max_deck"], 12, MAX_DECK)
        one_of("system", parameters["system"], SYSTEMS)
        if not 0 <= (deviation := parameters["deviation"]) <= 1:
            raise ValueError(f"deviation must be a chance from 0 to 1, not {deviation!r}")
        require_source("boards_path", parameters["boards_path"])

    @step
    def show_engines(self, chances: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
        """Each engine's answer to the worked lead."""
        return self.table("worked_lead", pd.DataFrame(dict(chances)).rename_axis("card")).T

    @step
    def judge_agreement(
        self, gaps: Sequence[float], within: float, control: Sequence[float] = ()
    ) -> None:
        """Whether the largest gap on each position is `within` rounding. The `control` has the
        gaps of an engine that ignores the rule."""
        agreed, lucky = (Interval.exact(sum(g < within for g in each)) for each in (gaps, control))
        self.claim(
            "hand-variable",
            source=_SOURCE,
            says="One variable for the leader's holding, with leading rules as a logic program, "
            "gives the chance that the leader has each card of the led suit",
            measured=f"Leading systems, of {len(gaps)}, on which ProbLog, our exact engine and "
            f"brute force agree to {within:g}",
            value=agreed,
            criterion=Criterion.above(len(gaps) - 1),
            control=("an engine that ignores the rule", lucky) if control else None,
            note="A random position for each system.",
        )

    @step
    def judge_times(
        self, by_deck: pd.DataFrame, by_suit: pd.DataFrame, boost: Criterion, practical: Criterion
    ) -> None:
        """Draw the times, and judge the hand variable's `boost` and whether it is `practical`."""
        self.timings("seconds_by_suit", by_suit)
        self.timings("seconds_by_deck", by_deck)
        alt = "Time for one inference, on a log scale, by the number of hidden cards"
        self.figure("time", time_figure(by_deck, by_suit), alt=alt)
        seconds = by_suit["ProbLog"].dropna().loc[:_USUAL_SUIT]
        full_deck = full_deck_seconds(by_deck)
        slower, small = (_roughly(t / seconds[LED_SUIT]) for t in (full_deck, by_deck.iat[0, 0]))
        self.claim(
            "card-variables",
            source=_SOURCE,
            says="A variable for each card is unfeasible, and the hand variable boosts performance",
            measured="About how many times slower a variable for each card is on a full deck",
            value=slower,
            criterion=boost,
            control=(f"only {by_deck.index[0]} cards hidden", small),
            note=f"Extrapolated from decks of {by_deck.index[-2]} and {by_deck.index[-1]} hidden "
            "cards, so only a rough guide. The paper gives no size: the threshold is ours.",
            timed=True,
            number_format=",.0f",
        )
        self.claim(
            "problog-speed",
            source=_SOURCE,
            says="The hand variable is fast enough in practice, where few suits hide many cards",
            measured=f"Seconds for ProbLog with {seconds.index[-1]} cards of the suit hidden",
            value=Interval.exact(seconds.iloc[-1]),
            criterion=practical,
            control=("a variable for each card, extrapolated", _roughly(full_deck)),
            note="The paper's own figures are missing from our copy: the threshold is ours.",
            timed=True,
            number_format=",.1f",
        )

    @step
    def judge_auction_cost(
        self, informed: float, plain: float, criterion: Criterion, longer: float = 0.0
    ) -> None:
        """Compare ProbLog's seconds with a prior from the auction, and without. The control is
        its time with a `longer` suit hidden, which should cost more."""
        self.claim(
            "auction-prior",
            source=_SOURCE,
            says="The auction can reshape the prior without degrading performance",
            measured="ProbLog's time with a prior from the auction, over its time without",
            value=Interval.exact(informed / plain),
            criterion=criterion,
            control=("a longer suit hidden", Interval.exact(longer / plain))
            if longer > 0
            else None,
            note="One run each, on one position.",
            timed=True,
            number_format=".2f",
        )

    @step
    def show_readings(self, readings: Mapping[str, LeadInference]) -> pd.DataFrame:
        """A few of the leader's chances and mean lengths under each reading; the last is drawn."""
        rows = {
            name: {f"chance of {c}": reading.cards.get(c, np.nan) for c in ("HK", "H2", "SK", "CA")}
            | {f"mean length of {s}": reading.lengths.loc[s] @ np.arange(14) for s in "SH"}
            for name, reading in readings.items()
        }
        name, drawn = list(readings.items())[-1]
        alt = f"The chance of each card and suit length in the leader's hand: {name}"
        self.figure("learned_inference", drawn.figure(), alt=alt)
        table = pd.DataFrame(rows).T.rename_axis("model")
        return self.table("auction", table, exact=False).round(2)

    @step
    def show_making_chances(self, chances: MakingChances, lead: str) -> pd.DataFrame:
        """The contract's chance before and after the `lead`, with 95% intervals."""
        rows = {"before the lead": chances.before, f"after the {lead}": chances.after}
        return self.table("making_chances", interval_table(rows, "when"), exact=False).round(2)

    def simulated_boards(self, n: int, system: str, deviation: float, seed: int) -> list[Board]:
        """Made-up leads on the first `n` shipped deals."""
        deals = load_deals(n=n)
        self.uses("deals", deals.checksum)
        return simulate_leads(deals, system, deviation, seed)

    def unseen_boards(self, path: str, model: LeadModel) -> list[Board]:
        """The boards of a file that have a lead, without the deals that `model` was fitted on."""
        read = read_boards(path)
        with_leads = [board for board in read if usable(board)]
        boards = [board for board in with_leads if not model.has_seen(board.deal)]
        census = (
            f"Of {len(read):,} boards, {len(with_leads):,} have a contract and a lead. "
            f"{len(with_leads) - len(boards):,} of those are left out because the shipped model "
            f"was fitted on their deals, which leaves {len(boards):,}."
        )
        if len({board.deal for board in boards}) < 2:
            raise ValueError(f"boards_path: scoring needs at least 2 different deals. {census}")
        self.uses(
            "boards", array_checksum([[*b.deal.seats, *str(b.lead).encode()] for b in boards])
        )
        self.say(f"**This run scores your boards.** {census}")
        return boards

    @step
    def show_scores(self, runs: Runs) -> pd.DataFrame:
        """Every model's score on every set of boards."""
        alt = "Each model's log loss in the led suit, with its interval, on each set of boards"
        self.figure("log_loss", figures.log_loss_figure(runs), alt=alt)
        return self.table("scores", score_table(runs), exact=False)[SUMMARY].round(3)

    @step
    def show_calibration(self, runs: Runs) -> None:
        """Draw how often each model's chances came true."""
        alt = "For each model, the share of cards that the leader held against the chance given"
        self.figure("calibration", figures.calibration_figure(runs), alt=alt)

    @step
    def show_systems(self, model: LeadModel, boards: Sequence[Board]) -> pd.DataFrame:
        """The mixtures of systems that fit the champions' leads, and those of `boards`."""
        self.uses("lead model", model.checksum)
        mixtures = {}
        for notrump, against in zip((False, True), AGAINST, strict=True):
            mixtures[f"championships, {against}"] = model.mixture(notrump=notrump)
            if leads := observed_leads(boards, notrump=notrump):
                rules = [leading_system(name, notrump=notrump) for name in SYSTEMS]
                mixtures[f"this run, {against}"] = fit_mixture(rules, leads)
        shares = {name: [*fit.weights, fit.deviation] for name, fit in sorted(mixtures.items())}
        table = pd.DataFrame(shares, pd.Index([*SYSTEMS, "deviation"], name="system"))
        return self.table("mixtures", table, exact=False).round(2)

    @step
    def show_impossible(self, shares: Mapping[str, Mapping[str, Interval]]) -> None:
        """Draw the share of leads that each rule calls impossible, on each set of boards."""
        tables = {title: interval_table(each, "rule") for title, each in shares.items()}
        self.table("impossible_leads", pd.concat(tables, names=["boards"]))
        alt = "The share of leads that each system of leading rules forbids"
        self.figure("impossible_leads", figures.impossible_figure(tables), alt=alt)

    @step
    def judge_one_rule(self, stored: HeldOutFigures, seldom: Criterion) -> None:
        """Record how often champions break the rules, and how `seldom` a declarer would like."""
        for id, rules, name in (
            ("one-rule", "the standard leading rules", "standard"),
            ("some-rule", "all of eight common systems of leading rules", EVERY_SYSTEM),
        ):
            self.finding(
                id,
                measured=f"Championship leads that break {rules}",
                value=stored.impossible[name],
                note="The rules are ours: the paper lists none, and doesn't claim that people keep "
                f"to any. To rely on them we'd want {seldom.words('.0%')}. {_provenance(stored)}",
                number_format=".1%",
            )

    @step
    def judge_information(self, stored: HeldOutFigures, placed: Criterion, loss: Criterion) -> None:
        """Judge, on the stored championship figures, whether the lead tells declarer anything."""
        scores, learned = stored.scores, stored.scores["Learned, with auction"]
        rule, mixture = JUDGED
        redealt, control = stored.redealt, "the hidden cards dealt again after the lead"
        says = "The lead conveys valuable information about the leader's hand"
        self.claim(
            "rule-informs",
            source=_SOURCE,
            says=says,
            measured="Gain in the share of the led suit's cards placed with the right defender, "
            "by the paper's model with our standard rules, on championship leads",
            value=scores[rule].placed_gain,
            criterion=placed,
            control=(control, gain) if redealt and (gain := redealt[rule].placed_gain) else None,
            background=True,
            note=f"Against vacant places. {_provenance(stored)}",
            number_format=".1%",
        )
        self.claim(
            "lead-informs",
            source=_SOURCE,
            says=says,
            measured="Log loss that a mixture of systems saves on a card of the led suit (nats)",
            value=scores[mixture].led_suit_gain,
            criterion=loss,
            control=(control, redealt[mixture].led_suit_gain) if redealt else None,
            evidence_for="rule-informs",
            number_format=".3f",
        )
        self.finding(
            "learned-leads",
            measured="Log loss of the learned model on a card of the led suit, on championship "
            f"leads (vacant places: {scores[BASELINE].led_suit.estimate:.3f})",
            value=learned.led_suit,
            note=f"Its calibration error is {learned.calibration_error:.3f}. Its design was "
            "preferred to one other on these same deals, which may flatter it a little.",
            number_format=".3f",
        )

    @step(required=False)
    def show_honour(self, honour: str, chances: pd.DataFrame) -> None:
        """Draw each model's chance that the leader has the `honour`, after each card played."""
        self.table("honour", chances.rename_axis("card played"), exact=False)
        figure = figures.honour_figure(chances.rename(_with_symbol), _with_symbol(honour))
        self.figure("honour", figure, alt="The chance of a missing honour, card by card")

    @step(required=False)
    def show_play_scores(self, stored: Mapping[str, Any], tricks: int) -> pd.DataFrame:
        """Draw the stored scores of the play, and give those after so many `tricks`."""
        scores = self.table("play", pd.DataFrame(stored["scores"]).set_index(["tricks", "model"]))
        self.figure("play", figures.play_figure(scores), alt="Log loss against tricks played")
        after = scores.xs(tricks)
        self.finding(
            "learned-play",
            measured=f"Log loss that the learned model saves on each card hidden after {tricks} "
            f"tricks of championship play (vacant places: {after['log loss'][BASELINE]:.3f})",
            value=Interval(*after.filter(like="gain").loc[FITTED]),
            note=f"Stored figures for {after['boards'][FITTED]:,} boards that it wasn't fitted on.",
            number_format=".3f",
        )
        return pd.DataFrame(after[["log loss", "gain", "calibration error"]].round(3))

    @step(required=False)
    def show_queen_or_jack(self, stored: Mapping[str, Any]) -> None:
        """Record the textbook's case of restricted choice, from the stored figures."""
        self.finding(
            "queen-or-jack",
            measured="How often champions play the queen, and not the jack, from those two alone",
            value=Interval(*stored["queen"]),
            note=f"In {stored['queen_cases']:,} cases under declarer's or dummy's ace or king.",
            number_format=".0%",
        )


def _roughly(value: float) -> Interval:
    return Interval.exact(float(f"{value:.1g}"))  # an extrapolation earns one digit


def _with_symbol(name: str) -> str:
    return cards_text([Card.parse(name)])


def _provenance(stored: HeldOutFigures) -> str:
    return (
        f"Stored figures for {stored.boards['test']:,} boards of {stored.deals['test']:,} deals "
        "that no model was fitted on."
    )

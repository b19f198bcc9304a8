"""Notebook 10's tables, figures and claims."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parlour.bridge import Deals, load_deals
from parlour.bridge.formats.reading import require_source
from parlour.bridge.predictor.deal_split import split_deals
from parlour.bridge.predictor.model import Predictor
from parlour.experiments.counting.contracts import draw_split
from parlour.experiments.final_contract import advice_figures as advice
from parlour.experiments.final_contract.bidders import gain
from parlour.study import Criterion, Experiment, Interval, step
from parlour.study.arrays import Floats
from parlour.study.errors import require_int
from parlour.study.plots import dots_figure, interval_table

_LEAST = {"seed": 0, "n_train": 100, "n_test": 10, "n_seeds": 1, "n_layouts": 1}
_LEAST |= {"n_network": 10, "n_samples": 2, "n_lead_samples": 2}
_CONDITIONS = {"Not vulnerable": "bidding", "Vulnerable": "bidding, vulnerable"}
_AXIS = "IMPs a board gained on Work's rule, with a 95% interval"
_N_SHOWN = 8  # contracts


class ContractExperiment(Experiment):
    """The record of the point count paper's main claim, and of the advice that goes past it."""

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        for name, least in _LEAST.items():
            require_int(name, parameters[name], least)
        if parameters["deals_path"] is not None:
            require_source("deals_path", parameters["deals_path"])

    def unseen_split(
        self,
        deals_path: str | None,
        n_train: int,
        n_test: int,
        n_seeds: int,
        seed: int,
        n_jobs: int,
    ) -> tuple[list[Deals], Deals]:
        """Training sets, and up to `n_test` test deals on which the predictor was never trained."""
        self.uses("predictor", Predictor.load().checksum)
        if deals_path is not None:
            sets, test = draw_split(deals_path, n_train, n_test, n_seeds, seed, n_jobs)
        else:
            spare, _, test = split_deals(load_deals())
            order = np.random.default_rng(seed).permutation(len(spare))
            sets = [spare[rows] for rows in np.resize(order, (n_seeds, n_train))]
        self.uses("test deals", test[:n_test].checksum)
        return sets, test[:n_test]

    @step
    def judge_counts(self, comparison: pd.DataFrame, better: Criterion) -> None:
        """Draw the bidding tests of `compare_counts`, and judge Bamberger's count."""
        gains = comparison[["gain", "gain low", "gain high"]]
        panels = {title: pd.DataFrame(gains.loc[test]) for title, test in _CONDITIONS.items()}
        panels = {title: table.drop("Work") for title, table in panels.items()}
        self.table("counts", pd.concat(panels, names=["conditions"]))
        figure = dots_figure(panels, "Does another count bid better than Work's?", _AXIS, line=0)
        self.figure("counts", figure, alt="IMPs a board that each count gains on Work's count")
        values = {title: Interval(*table.loc["Bamberger"]) for title, table in panels.items()}
        for title, value in values.items():
            headline = title == "Not vulnerable"
            self.claim(
                "bamberger-bids" if headline else "bamberger-bids-vulnerable",
                source="Dharmalingam, abstract, §7 and §8",
                says="Bamberger's count is better than Work's for bidding the final contract",
                measured=f"IMPs a board gained by bidding on Bamberger's count, {title.lower()}",
                value=value,
                criterion=better,
                evidence_for="" if headline else "bamberger-bids",
                note="The paper gives no bidding rule, so we fit one to each count alike.",
                number_format="+.3f",
            )

    @step
    def show_bidders(
        self, bidders: Mapping[str, Sequence[Floats]], work: Sequence[Floats], test: Deals
    ) -> pd.DataFrame:
        """What each bidder gains on Work's rule, from its trick chances for each training set."""
        gains = {
            title: {name: gain(each, work, test, vulnerable) for name, each in bidders.items()}
            for title, vulnerable in zip(_CONDITIONS, (False, True), strict=True)
        }
        panels = {title: interval_table(each, "bidder") for title, each in gains.items()}
        figure = dots_figure(panels, "How much better could we bid?", _AXIS, line=0)
        self.figure("bidders", figure, alt="IMPs a board that each bidder gains on Work's count")
        for id, name, note in (
            ("fitted-count-bids", "Fitted count", "A player can add it up at the table."),
            ("network-bids", "Network", "It sees both hands, which no auction can tell."),
        ):
            if name in bidders:
                self.finding(
                    id,
                    measured=f"IMPs a board that our {name.lower()} gains on Work's count, "
                    "not vulnerable",
                    value=gains["Not vulnerable"][name],
                    note=f"Vulnerable: {gains['Vulnerable'][name]:+.2f}. {note}",
                    number_format="+.2f",
                )
        table = pd.concat(panels, names=["conditions"])
        return self.table("bidders", table, exact=False).round(2)

    @step
    def show_contracts(self, deals: Deals, contracts: pd.DataFrame) -> None:
        """Draw the top of `best_contracts`, each contract from its better side."""
        best = contracts.drop_duplicates("contract").head(_N_SHOWN)
        alt = f"Contracts' mean scores and chances of making: {best.contract.iloc[0]} does best"
        self.figure("contracts", advice.contracts_figure(deals, best), alt=alt)
        table = contracts[contracts.contract != "Pass"].set_index(["contract", "declarer"])
        self.table("contracts", table.sort_index(), exact=False)

    @step
    def show_plans(self, deals: Deals, plans: Mapping[str, advice.Plan], vulnerable: bool) -> None:
        """Draw what each of South's plans scores, against the first."""
        table = self.table("plans", advice.plan_gains(deals, plans, vulnerable), exact=False)
        alt = f"The points that each plan gains on the first: {table.gain.idxmax()} does best"
        self.figure("plans", advice.plans_figure(deals, table), alt=alt)

    @step
    def show_leads(self, deals: Deals, leads: pd.DataFrame) -> None:
        """Draw `best_leads`."""
        alt = f"How often each lead beats the contract: {leads.index[0]} does best"
        self.figure("leads", advice.leads_figure(deals, self.table("leads", leads)), alt=alt)

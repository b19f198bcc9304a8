"""How long ProbLog and the exact engine take."""

import time
from functools import partial
from timeit import repeat

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from parlour.bridge.lead import exact_chances, problog_chances
from parlour.bridge.lead.systems import System
from parlour.experiments.lead_inference.made_up_leads import problem_of_size
from parlour.study.style import PALETTE

LED_SUIT = 5  # hidden cards in the led suit, where the two models are compared
FULL_DECK = 26


def seconds_by_suit(system: System, max_suit: int) -> pd.DataFrame:
    """Both engines' processor time with the hand variable, by the length of the led suit."""
    rows = {}
    for n in range(4, 14):
        problem = problem_of_size(n, system)
        exact = repeat(partial(exact_chances, problem), timer=time.process_time, number=3)
        problog = problog_chances(problem).seconds if n <= max_suit else np.nan
        rows[n] = {"ProbLog": problog, "exact": min(exact) / 3}
    return pd.DataFrame(rows).T.rename_axis("hidden cards in the led suit")


def seconds_by_deck(system: System, max_deck: int) -> pd.DataFrame:
    """ProbLog's processor time with a variable for each card, by the number hidden."""
    sizes = pd.Index(range(8, max_deck + 1, 2), name="hidden cards in all")
    times = [problog_chances(problem_of_size(LED_SUIT, system, n), "cards").seconds for n in sizes]
    return pd.DataFrame({"ProbLog, a variable for each card": times}, sizes)


def full_deck_seconds(by_deck: pd.DataFrame) -> float:
    """The time on a full deck, if each two more cards multiplied it as the last two did."""
    before, last = by_deck.iloc[-2:, 0]
    return float(last * (last / before) ** ((FULL_DECK - by_deck.index[-1]) / 2))


def time_figure(by_deck: pd.DataFrame, by_suit: pd.DataFrame) -> Figure:
    """The two ProbLog models beside each other, and ProbLog beside the exact engine."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
    left.semilogy(by_deck, "o-", color=PALETTE[1], label="a variable for each card")
    ends = [by_deck.index[-1], FULL_DECK], [by_deck.iloc[-1, 0], full_deck_seconds(by_deck)]
    left.semilogy(*ends, ":", color=PALETTE[1], label="its last step, extended")
    hand_seconds = by_suit["ProbLog"][LED_SUIT]
    left.semilogy(FULL_DECK, hand_seconds, "o", color=PALETTE[0], label="the hand variable")
    left.set(title="Two ProbLog models, five cards in the led suit", xticks=range(8, 27, 2))
    left.set(xlabel=by_deck.index.name, ylabel="processor time for one inference (s)")
    right.semilogy(by_suit["ProbLog"], "o-", color=PALETTE[0], label="ProbLog")
    right.semilogy(by_suit["exact"], "s-", color=PALETTE[2], label="exact, in NumPy")
    right.set(title="The hand variable, on a full deck", xlabel=by_suit.index.name)
    left.legend(loc="upper left")
    right.legend(loc="upper left")
    return figure

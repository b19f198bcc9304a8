"""Scoring what the play reveals, on boards whose hidden cards are known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.lead.declarer_play import Turns, after_play, in_suit, watch
from parlour.bridge.lead.declarer_view import View
from parlour.bridge.lead.exact_engine import rule_posterior
from parlour.bridge.lead.holdings import BITS, Ints
from parlour.bridge.lead.learned.board_split import deal_numbers
from parlour.bridge.lead.learned.lead_model import LeadModel
from parlour.bridge.lead.learned.lead_scores import BASELINE, log_losses, resampled_error
from parlour.study.arrays import Array, Floats
from parlour.study.stats import mean_interval

TRICKS = (0, 1, 2, 3, 4, 6, 8)  # at 0 the lead alone has been played
FITTED = "Fitted choice of card"
MODELS = (BASELINE, "Lead model and bare facts", "Restricted choice", FITTED)


def restricted_choice(turns: Turns, suit: int, held: Ints) -> Floats:
    """The textbook's `Choice`: a defender picks at random among cards that are equals."""
    live = in_suit(turns.hidden | turns.declarer | turns.dummy | turns.table, suit)
    runs = BITS[live & ~held].cumsum(axis=1)  # equals have no other hand's live card between them
    equals = BITS[held] * (runs == np.take_along_axis(runs, turns.card[:, None] % 13, axis=1))
    return 1 / np.where(turns.card // 13 == suit, equals.sum(axis=1), 1)


def score_play(model: LeadModel, boards: Sequence[Board]) -> Iterator[dict[str, Any]]:
    """A row of figures for each number of tricks and model, with 95% intervals by deal."""
    cards = defaultdict(list)
    for board, deal in zip(boards, deal_numbers(boards), strict=True):
        held = board.deal.owners == View.of(board).seat.left
        for tricks, hidden, chances in _trick_by_trick(model, board):
            cards[tricks].append(np.array([np.full(52, deal), held, *chances])[:, hidden])
    for tricks, parts in cards.items():
        numbers, truth, *by_model = np.concatenate(parts, axis=1)
        deals, held = numbers.astype(np.int64), truth == 1
        if not np.ptp(deals):  # one deal gives no interval
            continue
        for name, given in zip(MODELS, by_model, strict=True):
            losses = log_losses(given, held)
            yield (
                {"tricks": tricks, "model": name, "boards": len(parts)}
                | mean_interval(losses, deals).columns("log loss")
                | mean_interval(log_losses(by_model[0], held) - losses, deals).columns("gain")
                | resampled_error(given, held, deals, 0).columns("calibration error")
            )


def _trick_by_trick(model: LeadModel, board: Board) -> Iterator[tuple[int, Array, list[Floats]]]:
    """Which cards are still hidden, and their chances by each of `MODELS`."""
    view, choices, done = View.of(board), (None, None, restricted_choice, model.choice), 0
    hands = [rule_posterior(view.hidden, view.lead, None, None, None), *[model.posterior(view)] * 3]
    for tricks in (n for n in TRICKS if 4 * n <= len(board.play)):
        play, hidden = watch(view, board.play[: 4 * tricks]), BITS[list(view.hidden)].ravel() == 1
        hidden[[card.index for card in play.cards]] = False
        news, done = play._replace(turns=play.turns.at(play.turns.before >= done)), 4 * tricks
        hands = [after_play(old, news, choice) for old, choice in zip(hands, choices, strict=True)]
        yield tricks, hidden, [each.card_chances().ravel() for each in hands]


def queen_or_jack(turns: Turns, leaders: Ints) -> tuple[Ints, Array]:
    """When a bare queen and jack fell under the other side's ace or king, and if the queen did."""
    bare = turns.holding(turns.led, in_suit(leaders, turns.led)) == 0b11 << 9
    under = (turns.best >= 13 * turns.led + 11) & (turns.best // 13 == turns.led)
    rows = bare & under & (turns.winner % 2 == 0) & (in_suit(turns.own, turns.led) == 0)
    return np.flatnonzero(rows), turns.card[rows] % 13 == 10

"""The play as declarer sees it, and what it says about the leader's hand.

A set of cards is one integer here, with a bit at each `Card.index`. Seats count clockwise from
declarer, so the leader is 1 and the leader's partner 3.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.cards import Card
from parlour.bridge.lead.declarer_view import View
from parlour.bridge.lead.distribution import HandDistribution
from parlour.bridge.lead.exact_engine import ImpossibleLeadError
from parlour.bridge.lead.holdings import WHOLE_SUIT, Hand, Ints
from parlour.study.arrays import Array, Floats
from parlour.study.errors import require_int

_PLAYERS = ("declarer", "the leader", "dummy", "the leader's partner")


class Turns(NamedTuple):
    """The defenders' turns after the lead, as arrays, with all that declarer had seen by each."""

    seat: Array
    card: Array
    before: Array  # how many cards had been played
    led: Array  # the suit led to this trick; 4 for a defender on lead
    best: Array  # the card that is winning the trick, and the seat that played it
    winner: Array
    needed: Array  # the tricks that the defence still needs to beat the contract
    strain: Array
    opening: Array  # the opening lead
    hidden: Array  # the sets of cards left to both defenders, to declarer and to dummy
    declarer: Array
    dummy: Array
    own: Array  # the sets that this defender has played, and that the other has
    others: Array
    leads: Array  # the sets that were led, that failed to follow suit, and on the table now
    discards: Array
    table: Array

    def at(self, rows: Array) -> "Turns":
        return Turns(*(column[rows] for column in self))

    def free_in(self, suit: int) -> Ints:
        """The turns that say something of `suit`: all but those that followed another."""
        return np.flatnonzero((self.card // 13 != self.led) | (self.led == suit))

    def holding(self, suit: Array, leaders: Array) -> Array:
        """What the player had left in `suit`, if the leader was dealt the holdings `leaders`."""
        return np.where(self.seat == 1, leaders, ~leaders) & in_suit(self.hidden, suit)


class Play(NamedTuple):
    """Legal cards in order, and the sets that they place with the leader and with partner."""

    cards: tuple[Card, ...]
    leader: int
    partner: int
    turns: Turns


Choice = Callable[[Turns, int, Ints], Floats]
"""From turns, a suit and the player's holding in it at each, to the chance of what was played."""


def in_suit(cards: Array, suit: Array) -> Array:
    """The holding that a set of cards has in a suit."""
    return cards >> 13 * suit & WHOLE_SUIT


def cards_played(played: int | str | Sequence[str | Card], board: Board | None) -> list[Card]:
    """Read `infer_lead`'s argument: cards, or a number of the board's."""
    if isinstance(played, str):
        played = re.findall(r"[^\s,;/|\-–—]+", played.replace("\ufe0f", ""))
    if isinstance(played, Sequence):
        return [Card.parse(str(card)) for card in played]
    if board is None:
        raise ValueError(f"without a board, played must be cards, as in 'H4 HQ', not {played!r}")
    return list(board.play[: require_int("played", played, 0, max(len(board.play), 1))])


def watch(view: View, cards: Sequence[Card]) -> Play:
    """Follow the play from the lead on, and refuse the first card that no deal would allow."""
    hidden, strain, rows = as_set(view.hidden), int(view.contract.strain), []
    dealt, gone = [as_set(view.declarer), 0, as_set(view.dummy), 0], [0] * 4
    seat, needed, leads, discards = 1, 8 - view.contract.level, 0, 0
    for count, card in enumerate(cards := tuple(cards) or (view.lead,)):
        if count % 4 == 0:
            led, best, winner, table = 4, -1, seat, 0
        bit, suit, left = 1 << card.index, int(card.suit), ~sum(gone)
        if seat % 2 and count:
            trick = (seat, card.index, count, led, best, winner, needed, strain, view.lead.index)
            hands = (hidden & left, dealt[0] & left, dealt[2] & left, gone[seat], gone[seat ^ 2])
            rows.append((*trick, *hands, leads, discards, table))
        lacks = 0 if led in (4, suit) else WHOLE_SUIT << 13 * led & left
        if seat % 2:
            dealt[seat] |= bit & hidden
            dealt[seat ^ 2] |= lacks & hidden
        for is_wrong, cause in (
            (not count and card != view.lead, f"is not the lead, {view.lead}"),
            (not bit & left, "has been played already"),
            (not bit & dealt[seat], "is in another hand"),
            (bit & dealt[seat ^ 2], "is of a suit that this player showed out of"),
            (lacks & dealt[seat], "fails to follow suit"),
            (max(map(int.bit_count, dealt)) > 13, "leaves a defender with more than 13 cards"),
        ):
            if is_wrong:
                raise ValueError(f"{_at_trick(count, card)}, from {_PLAYERS[seat]}, {cause}")
        if led == 4:
            led, leads = suit, leads | bit
        if best < 0 or (card.index > best if suit == best // 13 else suit == strain):
            best, winner = card.index, seat
        gone[seat], table, discards = gone[seat] | bit, table | bit, discards | bit * (suit != led)
        seat, needed = (winner, needed - winner % 2) if count % 4 == 3 else ((seat + 1) % 4, needed)
    columns = np.array(rows, np.int64).reshape(-1, len(Turns._fields)).T
    return Play(cards, dealt[1], dealt[3], Turns(*columns))


def after_play(hands: HandDistribution, play: Play, choice: Choice | None) -> HandDistribution:
    """Rule out the holdings that the play contradicts, and weigh the rest by `choice`."""
    for suit, holdings in enumerate(hands.holdings):
        fits = in_suit(play.leader, suit) & ~holdings | in_suit(play.partner, suit) & holdings == 0
        factors = 1.0 * fits
        if choice and len(rows := play.turns.free_in(suit)):
            turns = play.turns.at(rows.repeat(fits.sum()))
            chances = choice(turns, suit, turns.holding(suit, np.tile(holdings[fits], len(rows))))
            factors[fits] = chances.reshape(len(rows), -1).prod(axis=0)
        hands = hands.reweighted(suit, factors)
    return hands


def follow(
    view: View, hands: HandDistribution, play: Play, choice: Choice | None
) -> HandDistribution:
    """`after_play`, or an error that names the first card that leaves no hand possible."""
    if (after := after_play(hands, play, choice)).possible:
        return after
    follow(view, hands, watch(view, play.cards[:-1]), None)  # raises if an earlier card is to blame
    raise ImpossibleLeadError(
        f"{_at_trick(len(play.cards) - 1, play.cards[-1])} fits no hand that the model and the "
        "limits allow; loosen the limits, or allow the rule a chance of deviation"
    )


def _at_trick(count: int, card: Card) -> str:
    return f"played: at trick {count // 4 + 1}, {card}"


def as_set(hand: Hand) -> int:
    """A hand's four holdings as one set of cards."""
    return sum(mask << 13 * suit for suit, mask in enumerate(hand))

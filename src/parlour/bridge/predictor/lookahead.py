"""Labels with no solver: play one trick in every way, and let a network judge what is left.

An *ending* is a row of owners in which each suit's remaining cards have moved up to the top
ranks, and the ranks below are `GONE`. A full deal is an ending of 13 cards a hand.
"""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

from parlour.bridge.predictor.trick_net import GONE
from parlour.study.arrays import Array

_SEATS = np.arange(4)
_SUIT = np.arange(52) // 13  # of each card


@partial(jax.jit, static_argnames="n")
def random_endings(key: Array, n: int, n_cards: int) -> Array:
    """`n` random deals, played at random down to `n_cards` a hand."""

    def play(trick: Array, owners: Array) -> Array:
        luck = jax.random.uniform(jax.random.fold_in(key, trick), (2, n, 52))
        led = jnp.where(owners[:, 12::13] == GONE, -1, luck[0, :, :4]).argmax(-1)
        urge = luck[1] + (led[:, None] == _SUIT)
        return _without(owners, jnp.where(_held(owners), urge[:, None], -1).argmax(-1))

    deals = jax.random.permutation(key, jnp.tile(_SUIT, (n, 1)), axis=1, independent=True)
    return jax.lax.fori_loop(n_cards, 13, play, deals.astype(jnp.int8))


def look_ahead(judge: Callable[[Array], Array], owners: Array, n_cards: int) -> Array:
    """The endings' (n, strain, declarer) tricks, if `judge` gives those of any shorter by a card.

    A way to play the trick is a choice of one of 13 places in each hand. It is judged only once,
    whoever leads and whatever is trumps.
    """
    hands = jnp.argsort(~_held(owners), stable=True)[..., :13]
    north, east, south, west = _leads_answered(owners, hands, n_cards).swapaxes(0, 1)
    leads = north[:, :, None, None, None] & east[:, None, :, None, None]
    leads &= south[:, None, None, :, None] & west[:, None, None, None, :]
    count = (leads > 0).ravel().cumsum()
    page = 16 * len(owners)  # legal ways judged at a time

    def judge_page(number: Array, best: Array) -> Array:
        wanted = jnp.minimum(number * page + jnp.arange(page) + 1, count[-1])
        ways = jnp.searchsorted(count, wanted, method="scan_unrolled")
        row, *places = jnp.unravel_index(ways, leads.shape)
        cards = hands[row[:, None], _SEATS, jnp.stack(places, axis=1)]
        later = judge(_without(owners[row], cards)).clip(0, n_cards - 1)
        for declarer in range(4):
            leader, second, third = (declarer + np.arange(1, 4)) % 4
            winner = _winner(cards, leader)
            losers_take = jnp.take_along_axis(later, (winner[..., None] - 1) % 4, -1)[..., 0]
            tricks = jnp.where((winner - declarer) % 2, losers_take, n_cards - losers_take)
            legal = leads.ravel()[ways] >> cards[:, leader] // 13 & 1
            line = (row, declarer, places[leader], places[second], places[third])
            best = best.at[line].max(jnp.where(legal[:, None], tricks, -jnp.inf))
        return best

    # Declarer plays last to the trick. An infinity marks a line that the rules forbid.
    best = jnp.full((len(owners), 4, 13, 13, 13, 5), -jnp.inf)
    best = jax.lax.fori_loop(0, -(-count[-1] // page), judge_page, best)
    for choose in (jnp.min, jnp.max, jnp.min):
        best = choose(jnp.where(jnp.isinf(best), -best, best), axis=-2)
    return best.swapaxes(1, 2)


def _leads_answered(owners: Array, hands: Array, n_cards: int) -> Array:
    """For each card in `hands`, a bit for each suit to whose lead it is worth playing."""
    has = _held(owners).reshape(-1, 4, 4, 13).any(-1)
    voids = ((has.any(1, keepdims=True) & ~has) * 2 ** np.arange(4)).sum(-1, keepdims=True)
    touching = (jnp.diff(hands, prepend=-2) == 1) & (hands % 13 > 0)  # the card below is as good
    worth_playing = (np.arange(13) < n_cards) & ~touching
    return (worth_playing * (1 << hands // 13 | voids)).astype(jnp.int8)


def _winner(cards: Array, leader: int) -> Array:
    """The seat that wins each trick of four `cards`, in each strain."""
    suits = cards[:, None] // 13
    follows, ruffs = suits == suits[..., leader, None], suits == np.arange(5)[:, None]
    return (cards[:, None] % 13 + 13 * follows + 26 * ruffs).argmax(-1)


def _held(owners: Array) -> Array:
    return owners[:, None] == _SEATS[:, None]


def _without(owners: Array, cards: Array) -> Array:
    gone = (owners == GONE) | (cards[..., None] == np.arange(52)).any(1)
    in_order = jnp.sort(jnp.where(gone, GONE, 8 * np.arange(1, 53) + owners).reshape(-1, 13))
    return (in_order % 8).reshape(-1, 52).astype(jnp.int8)

import endplay.dds
import endplay.types
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.bridge import Card, Seat, Strain, load_deals
from parlour.bridge.solver import card_costs

DEALS = load_deals(n=50)


def ours(card):
    return Card.parse(card.suit.name[0] + card.rank.abbr)


def start(index, strain, leader):
    first, trump = endplay.types.Player(leader), endplay.types.Denom(strain)
    return endplay.types.Deal(str(DEALS[index]), first=first, trump=trump)


def random_play(position, random):
    """Fifty-two legal cards and each trick's winner, with endplay as the referee."""
    play, winners = [], []
    for count in range(1, 53):
        card = random.choice(list(position.legal_moves()))
        position.play(card)
        play.append(ours(card))
        if count % 4 == 0:
            winners.append(position.first)
    return play, winners


@pytest.mark.parametrize("strain", Strain)
@pytest.mark.parametrize("leader", Seat)
@settings(max_examples=2)
@given(st.integers(0, 49), st.randoms(use_true_random=True))
def test_the_costs_add_up_to_the_result_less_the_double_dummy_tricks(strain, leader, index, random):
    play, winners = random_play(start(index, strain, leader), random)
    deal, declarer = DEALS[index], leader.right
    given_away = sum(
        cost.tricks if (deal.owner(cost.card) - declarer) % 2 else -cost.tricks
        for cost in card_costs(deal, strain, leader, play)
    )
    result = sum((winner - declarer) % 2 == 0 for winner in winners)
    assert given_away == result - DEALS.tricks[index, strain, declarer]


@settings(max_examples=6)
@given(
    st.integers(0, 49),
    st.sampled_from(Strain),
    st.sampled_from(Seat),
    st.sampled_from([1, 6, 45, 47, 49, 52]),
    st.randoms(use_true_random=True),
)
def test_each_cost_agrees_with_a_search_of_every_card(index, strain, leader, length, random):
    play = random_play(start(index, strain, leader), random)[0][:length]
    position, costs = start(index, strain, leader), card_costs(DEALS[index], strain, leader, play)
    for card, cost in zip(play, costs, strict=True):
        forced = len(position.legal_moves()) == 1
        tricks = {card: 0} if forced else {ours(c): n for c, n in endplay.dds.solve_board(position)}
        most = max(tricks.values())
        assert (cost.card, cost.tricks) == (card, most - tricks[card])
        assert set(cost.kept_by) == {c for c in tricks if tricks[c] == most > tricks[card]}
        position.play(str(card))


def test_illegal_play_never_reaches_the_solver():
    with pytest.raises(ValueError, match="West is on lead"):
        card_costs(DEALS[0], Strain.NT, Seat.W, DEALS[0].hand(Seat.N)[:1])

import pytest
from endplay.types import Deal as EndplayDeal
from endplay.types import Player
from hypothesis import given
from hypothesis import strategies as st

from parlour.bridge import Card, Deal, Seat, random_deals
from parlour.bridge.deal import DealError

N, E, S, W = "AQT9543.A842.AT.", "J6.Q763.432.A974", "7.KJ95.98765.865", "K82.T.KQJ.KQJT32"
TEXT = f"N:{N} {E} {S} {W}"
DEALS = st.permutations([0, 1, 2, 3] * 13).map(Deal.from_owners)


def test_who_holds_what():
    deal = Deal.from_pbn(TEXT)
    assert str(deal) == TEXT
    assert eval(repr(deal)) == deal
    assert deal.owners[:13].tolist() == [3, 0, 0, 0, 1, 2, 3, 0, 0, 1, 0, 3, 0]
    assert deal.owner(Card.parse("CA")) == Seat.E
    assert deal.holding(Seat.W, 2) == "KQJ"


@pytest.mark.parametrize(
    "typed",
    [
        f"S:{S} {W} {N} {E}",
        f"west: {W}, {N}, {E}, {S}",
        TEXT.lower(),
        TEXT.replace("T", "10"),
        TEXT.replace("AT. ", "AT.- "),
        TEXT.replace("AT. ", "AT. — "),
        TEXT.replace("AQT9543", "3459TQA"),
        f"  N : {N}\t{E}\n{S}\u00a0 {W} ",
        " ".join(TEXT),
        f"N:{N} {E} {S}",
        f"N:{N} - {S} {W}",
        f"N:... {E} {S} {W}",
        f"N:{N} {E} - {W}".replace(".", ". "),
        f"N:{N} {E} {S}".replace(".", " ."),
    ],
)
def test_deals_as_people_type_them(typed):
    assert str(Deal.from_pbn(typed)) == TEXT


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (TEXT[2:], "starts with the seat"),
        ("", "starts with the seat"),
        (f"N:{N} {E}", "four hands"),
        (f"{TEXT} {W}", "four hands"),
        (f"N:{N} - - {W}", "more than one hand"),
        (TEXT.replace("J6", "J"), "East holds 12 cards"),
        (TEXT.replace("J6.", "J.").replace(" 7.", " 76."), "East holds 12 cards"),
        (TEXT.replace("J6", "JK"), "SK is dealt twice, to East and to West"),
        (TEXT.replace("J6", "Jx"), "East's hand has 'X'"),
        (TEXT.replace("J6.", "J . "), "don't divide into hands"),
        (f"N:{N} - {E} {S}".replace(".", ". "), "may be a void or the hand left out"),
    ],
)
def test_what_is_not_a_deal(typed, cause):
    with pytest.raises(DealError, match=cause):
        Deal.from_pbn(typed)


def test_only_text_is_read():
    with pytest.raises(TypeError, match="as text"):
        Deal.from_pbn(random_deals(1)[0])


@given(DEALS, st.sampled_from(Player))
def test_endplay_means_the_same_by_a_deal(deal, first):
    theirs = EndplayDeal(str(deal))
    hands = " ".join(theirs[seat].to_pbn() for seat in Player.iter_from(first))
    assert Deal.from_pbn(f"{first.abbr}:{hands}") == deal


@given(DEALS, st.sets(st.integers(0, 68), max_size=6))
def test_stray_spaces_never_change_a_deal(deal, places):
    typed = "".join(" " * (place in places) + letter for place, letter in enumerate(str(deal)))
    assert Deal.from_pbn(typed) == deal

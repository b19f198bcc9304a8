import pytest
from endplay.types import Deal as EndplayDeal
from endplay.types import Player
from hypothesis import given
from hypothesis import strategies as st

from parlour.bridge import Card, Deal, Seat, random_deals
from parlour.bridge.deal import DealError, read_hand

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
        f"n {N} e {E} s {S} w {W} ",
        f"West: {W}\nEast: {E}\nNorth: {N}\nSouth: {S}",
        *(
            "N:" + " ".join(form.format(*hand.split(".")) for hand in (N, E, S, W))
            for form in (
                "S{}.H{}.D{}.C{}",
                "s{}h{}d{}c{}",
                "♠ {} ♥ {} ♦ {} ♣ {}",
                "S{}. H{}. D{}. C{}",
            )
        ),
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


@pytest.mark.parametrize(
    "typed",
    [
        N,
        "aq109543.a842.a10.-",
        "AQT9543 A842 AT -",
        "AQT9543, A842, A10, void",
        "AQT9543-A842-AT-",
        "A Q 10 9 5 4 3 . A 8 4 2 . A 10 . —",
        "SAQT9543HA842DAT",
        "dat ha842 saqt9543",
        "S: AQT9543; H: A842; D: AT; C: -",
        "♠AQ109543 ♥A842 ♦A10 ♣–",
        "♠️ A Q 10 9 5 4 3\n♡ A 8 4 2\n♢ A 10\n♣️",
        "SA, SQ, ST, S9, S5, S4, S3, HA, H8, H4, H2, DA, D10",
        "A♠ Q♠ 10♠ 9♠ 5♠ 4♠ 3♠ A♥ 8♥ 4♥ 2♥ A♦ 10♦",
    ],
)
def test_hands_as_people_type_them(typed):
    assert read_hand(typed, "North") == Deal.from_pbn(TEXT).hand(Seat.N)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("AK52.K3.QJ94.A7", "South holds 12 cards, not 13"),
        ("", "South holds 0 cards"),
        ("AK52.KK.QJ94.A72", "South holds HK twice"),
        ("AKxx.Kx.QJxx.Axx", "South's hand has 'X', which is not a rank"),
        ("AK52.K3.QJ94A72", "South's hand .* is not four suits"),
        ("SAK52.Q3.DQJ94.CA72", r"South's hand has '\.'"),
        (13, "South's hand must be text"),
    ],
)
def test_what_is_not_a_hand(typed, cause):
    with pytest.raises(DealError, match=cause):
        read_hand(typed, "South")


@given(DEALS, st.sampled_from(["{}.{}.{}.{}", "S{} H{} D{} C{}", "♣{3} ♦{2} ♥{1} ♠{0}"]))
def test_any_hand_reads_back(deal, form):
    typed = form.format(*(deal.holding(Seat.E, suit) for suit in range(4)))
    assert read_hand(typed, "East") == deal.hand(Seat.E)


def test_a_set_of_cards_may_have_any_size():
    assert read_hand("HK4", "hidden", size=None) == (Card.parse("H4"), Card.parse("HK"))

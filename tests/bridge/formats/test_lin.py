from dataclasses import replace
from urllib.parse import quote, quote_plus

import pytest

from parlour.bridge import Board, Card, Contract, Deal, Seat, Strain
from parlour.bridge.formats import read_boards
from parlour.study import DataError

EAST = "SJ6HQ763D432CA974"
HANDS = f"3S7HKJ95D98765C865,SK82HTDKQJCKQJT32,SAQT9543HA842DATC,{EAST}"
CALLS = "mb|1S|mb|p|mb|1N|mb|2C|mb|2H|mb|3C|mb|4H|mb|d|mb|p|mb|p|mb|p|"
GAME = f"pn|a,b,c,d|st||md|{HANDS}|rh||ah|Board 7|sv|n|{CALLS}pg||pc|CA|pc|C5|mc|10|"
BOARD = Board(
    deal=Deal.from_pbn("N:AQT9543.A842.AT. J6.Q763.432.A974 7.KJ95.98765.865 K82.T.KQJ.KQJT32"),
    dealer=Seat.N,
    auction=("1S", "Pass", "1NT", "2C", "2H", "3C", "4H", "X", "Pass", "Pass", "Pass"),
    contract=Contract(4, Strain.H, 1),
    declarer=Seat.N,
    lead=Card.parse("CA"),
    vulnerability="NS",
    result=10,
    number=7,
)
VIEWER = "https://www.example.org/tools/handviewer.html?"

SAME_BOARD = {
    "plain": GAME,
    "fourth hand left out": GAME.replace(EAST, ""),
    "and its comma": GAME.replace("," + EAST, ""),
    "ranks from the bottom": GAME.replace(EAST, "S6JH367QD234C479A"),
    "void left out": GAME.replace("DATC", "DAT"),
    "lower case": GAME.lower(),
    "upper case": GAME.upper(),
    "alerts": GAME.replace("mb|1N|", "mb|1N!|an|forcing, 5% !S|"),
    "commentary": GAME.replace("mb|2C|", "nt|md|mb|2C|nt|mb 7N?|pg||"),
    "a bar in the chat": GAME.replace("mb|2C|", "nt|this | that|mb|2C|"),
    "calls run together": GAME.replace(CALLS, "mb|1Sp1NT2C2H3C4Hdppp|"),
    "final passes left out": GAME.replace("mb|p|mb|p|mb|p|", ""),
    "a break after every letter": "\n".join(GAME),
    "no last bar": GAME[:-1],
    "link": f"{VIEWER}bbo=y&lin={quote(GAME)}&tbt=y",
    "link with plus signs": f"{VIEWER}lin={quote_plus(GAME)}",
    "link with bare bars": f"{VIEWER}lin={GAME}",
    "link in a page": f'<a href="{VIEWER}bbo=y&amp;lin={quote(GAME)}">Movie</a>',
    "link by seats": f"{VIEWER}s=s7hkj95d98765c865&n=saqt9543ha842dat&e={EAST}&d=n&v=n&b=7"
    "&a=1sp1n(forcing)2c2h3c4hxppp&p=cac5&c=10",
}


@pytest.mark.parametrize("text", SAME_BOARD.values(), ids=SAME_BOARD)
def test_spellings_of_the_same_board(read, text):
    assert read(text) == [BOARD]
    assert read(f"{text}\n{text}\n") == [BOARD, BOARD]


def test_a_link_is_read_in_place_of_a_path():
    assert read_boards(SAME_BOARD["link"]) == [BOARD]


def test_a_link_may_give_a_contract_without_an_auction():
    (board,) = read_boards(SAME_BOARD["link by seats"].partition("&a=")[0] + "&a=-4hxn")
    assert board == replace(BOARD, auction=(), lead=None, result=None)


@pytest.mark.parametrize("link", [f"{VIEWER}myhand=M-1-2", "https://example.org/deals.pbn"])
def test_a_link_without_cards_is_not_fetched(link):
    with pytest.raises(DataError, match="never fetched"):
        read_boards(link)


def test_vugraph(read):
    boards = read(
        "vg|Club cup,Final,I,7,8,Home,0,Away,0|\nrs|4HNx=,4SN+1,PASS,|\npn|a,b,c,d,e,f,g,h|pg||\n"
        f"qx|o7|st||md|{HANDS}|sv|n|nt|hello|pn|a,b,c,z|pg||\n{CALLS}\npc|cA|pg||\n"
        "qx|c7|sv|n|pg||\n"
        f"qx|o8|md|{HANDS}|sv|0|mb|p|mb|p|mb|p|mb|p|pg||\n"
        "qx|c8|md||pg||\n"
    )
    first = replace(BOARD, event="Club cup")
    closed = replace(first, auction=(), contract=Contract(4, Strain.S), lead=None, result=11)
    assert boards[:2] == [first, closed]
    assert [(b.passed_out, b.number, b.vulnerability) for b in boards[2:]] == [(True, 8, "None")]
    assert [board.source.rpartition(":")[2] for board in boards] == ["4", "7", "8"]


@pytest.mark.parametrize(("bid", "tricks"), [("1S", 13), ("1H", 0), ("1N", 0)])
def test_the_result_comes_from_a_whole_play(read, bid, tricks):
    ranks = "23456789TJQKA"  # South has the spades, West the hearts, and so on
    order = ["HDCS"] + ["SHDC" if tricks else "HDCS"] * 12
    play = "".join(
        f"pc|{s}{rank}|" for suits, rank in zip(order, ranks, strict=True) for s in suits
    )
    assert read(f"md|1S{ranks},H{ranks},D{ranks},|mb|{bid}ppp|{play}")[0].result == tricks


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("pc|CA", "pc|CK", "the lead CK is in West's hand, but East is on lead"),
        ("mb|2C", "mb|1C", "West can't call 1C over 1NT"),
        ("mb|2C", "mb|9C", "'9' is not a call"),
        ("md|3", "md|", "the auction has no dealer"),
        ("SJ6", "SJ", "East holds 12 cards, not 13"),
        ("SJ6", "J6", "the hand 'J6HQ763D432CA974' doesn't start with a suit"),
        (HANDS, "", "the record has no deal"),
        ("mc|10", "mc|14", "'14' is not a result of 4HX"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_load(salvage, old, new, cause):
    text = "\n".join([GAME, GAME.replace(old, new), GAME])
    assert salvage(text) == ([BOARD, BOARD], [f"2: {cause} (skipped)"])

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

from parlour.bridge import Board, Card, Contract, Deal, Seat, Strain
from parlour.bridge.diagram import board_svg

DEAL = Deal.from_pbn("N:AQT9543.A842.AT. J6.Q763.432.A974 7.KJ95.98765.865 K82.T.KQJ.KQJT32")
BOARD = Board(
    deal=DEAL,
    dealer=Seat.N,
    auction=("4S", "Pass", "Pass", "X", "Pass", "Pass", "Pass"),
    contract=Contract(4, Strain.S, 1),
    declarer=Seat.N,
    lead=Card.parse("CA"),
    tricks=((11, 2, 11, 2), (11, 2, 11, 1), (9, 3, 9, 3), (4, 9, 4, 9), (7, 6, 7, 5)),
)


def texts(svg):
    """Each piece of text, with its x and y."""
    nodes = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return [("".join(node.itertext()), int(node.get("x")), int(node.get("y"))) for node in nodes]


def test_hands_sit_at_their_compass_points():
    at = {text: (x, y) for text, x, y in texts(DEAL._repr_svg_())}
    north, east, south, west = at["AQT9543"], at["J6"], at["7"], at["K82"]
    assert west[0] < north[0] == south[0] < east[0]
    assert north[1] < west[1] == east[1] < south[1]
    assert "—" in at


def test_a_board_shows_its_play_table_and_auction():
    found = texts(BOARD._repr_svg_())
    at = {text: (x, y) for text, x, y in found}  # the last of each, so the auction's seats
    assert {"4♠X by North", "Lead: ♣A", "Dealer: North"} <= at.keys()
    assert (at["4♠"][0], at["X"][0]) == (at["N"][0], at["W"][0])
    assert [text for text, _, y in found if y == at["1"][1]] == ["W", "9", "3", "1", "2", "5"]


def test_a_long_auction_stays_inside_the_picture():
    svg = replace(BOARD, auction=("1C", "Pass") * 40)._repr_svg_()
    assert max(y for _, _, y in texts(svg)) < int(ElementTree.fromstring(svg).get("height"))


def test_a_passed_out_board_says_so():
    assert "Passed out" in Board(DEAL, auction=("Pass",) * 4)._repr_svg_()


@pytest.mark.parametrize("event", ["<script>a</script>", '"&♥]]>', "=1+1"])
def test_users_text_stays_text(event):
    svg = replace(BOARD, event=event + "\x01")._repr_svg_()
    assert event in [text.strip() for text, _, _ in texts(svg)]


PLAYED = replace(BOARD, play=tuple(map(Card.parse, ["CA", "C5", "C2", "S3", "SA", "S6"])))


def test_the_play_is_drawn_by_trick_and_player():
    at = {text: (x, y) for text, x, y in texts(board_svg(PLAYED))}
    assert at["♣A"][0] == at["♣5"][0] == at["♠3"][0] < at["♠A"][0] == at["♠6"][0]
    assert at["♣2"][1] < at["♠3"][1] == at["♠A"][1] < at["♣A"][1] == at["♠6"][1] < at["♣5"][1]


def test_a_costly_card_is_marked_in_the_hand_and_in_the_play():
    svg = board_svg(PLAYED, {Card.parse("SA")})
    root = ElementTree.fromstring(svg)
    assert [node.text for node in root.iterfind(".//*[@fill='#D55E00']")] == ["A"]
    (box,) = root.iterfind(".//*[@stroke='#D55E00']")
    ((x, y),) = [(x, y) for text, x, y in texts(svg) if text == "♠A"]
    assert 0 < x - int(box.get("x")) < int(box.get("width"))
    assert 0 < y - int(box.get("y")) < int(box.get("height"))


@pytest.mark.parametrize("thing", [DEAL, PLAYED])
def test_a_static_viewer_gets_an_image_with_nothing_to_strip(thing):
    bundle, _ = DisplayFormatter().format(thing)
    assert set(bundle) == {"text/plain", "image/svg+xml"}
    for node in ElementTree.fromstring(bundle["image/svg+xml"]).iter():
        assert node.tag.partition("}")[2] in {"svg", "title", "g", "rect", "path", "text", "tspan"}
        assert not {"style", "class"} & set(node.attrib)

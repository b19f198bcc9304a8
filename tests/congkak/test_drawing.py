from xml.etree import ElementTree

from parlour.congkak import Position, Rules
from parlour.congkak.drawing import boards, line_boards
from parlour.congkak.match import refilled


def elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def test_the_last_move_is_ringed_under_its_number():
    svg = Position.start().play(0).play(5)._repr_svg_()
    (ring,) = [circle for circle in elements(svg, "circle") if circle.get("stroke-width") == "4"]
    column = [text for text in elements(svg, "text") if text.get("x") == ring.get("cx")]
    assert max(column, key=lambda text: float(text.get("y"))).text == "5"
    assert "Player 0 sowed hole 5" in svg


def test_burnt_holes_and_stores_are_shown():
    svg = refilled(Rules(), (68, 30))._repr_svg_()
    assert sum(circle.get("class") == "burnt" for circle in elements(svg, "circle")) == 3
    assert {"19", "2"} <= {text.text for text in elements(svg, "text")}


def test_a_caption_stays_text():
    assert elements(boards([(Position.start(), "<b>&")]).svg, "text")[0].text == "<b>&"


def test_a_line_is_drawn_in_steps():
    title = elements(line_boards(Position.start(), (0, 1, 6), every=2).svg, "title")[0]
    assert title.text == "Moves 1–2: holes 0, 1 Move 3: hole 6"

"""A Congkak board as SVG: player 0 at the bottom, each player's store on their left."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from parlour.congkak.position import Position
from parlour.study.style import PALETTE

_PITCH, _RADIUS, _STORE_RADIUS, _PROW = 54, 22, 38, 132
_HEIGHT, _ROW_OFFSET, _CAPTION = 176, 28, 24
_WOOD, _RIM, _HOLLOW, _SEED, _MARK = "#B5793F", "#6B4020", "#4A2C16", "#C9A878", "#F0E442"
_INK = "#767676"  # legible on light and dark pages


class Picture(NamedTuple):
    """SVG that shows itself in Jupyter."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<Congkak boards>"


def position_svg(position: Position) -> str:
    """The position, with the hole last sown ringed, under a line on that move and who is next."""
    last = [f"Player {move.player} sowed hole {move.hole}." for move in position.history[-1:]]
    ending = f"The round ends {position.stores[0]}:{position.stores[1]}."
    caption = " ".join(
        [*last, ending if position.is_over else f"Player {position.player} to move."]
    )
    return boards([(position, caption)], scale=1).svg


def boards(
    captioned: Sequence[tuple[Position, str]],
    columns: int = 2,
    scale: float = 0.68,
    from_store: bool = False,
) -> Picture:
    """Positions in a grid, each under its caption. Holes are numbered from 0, or `from_store` 1."""
    if not captioned:
        raise ValueError("there are no positions to draw")
    width = max(_width(position) for position, _ in captioned) + 12
    height = _HEIGHT + _CAPTION + 18
    columns = min(columns, len(captioned))
    cells = "".join(
        f'<g transform="translate({index % columns * width} {index // columns * height})">'
        f"{_caption(caption, _width(position))}"
        f'<g transform="translate(0 {_CAPTION})">{_board(position, from_store)}</g></g>'
        for index, (position, caption) in enumerate(captioned)
    )
    full_width, full_height = columns * width, math.ceil(len(captioned) / columns) * height
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {full_width} '
        f'{full_height}" width="{full_width * scale:.0f}" height="{full_height * scale:.0f}" '
        'font-family="sans-serif" text-anchor="middle">'
        f"<title>{escape(' '.join(caption for _, caption in captioned))}</title>{cells}</svg>"
    )


def line_boards(position: Position, line: Iterable[int], every: int = 1) -> Picture:
    """The boards along a line of play: one after each `every` moves, and the last."""
    holes, captioned = list(line), []
    for first in range(0, len(holes), every):
        chunk = holes[first : first + every]
        for hole in chunk:
            position = position.play(hole)
        label = f"Move {first + 1}: hole"
        if len(chunk) > 1:
            label = f"Moves {first + 1}–{first + len(chunk)}: holes"
        captioned.append((position, f"{label} {', '.join(map(str, chunk))}"))
    return boards(captioned)


def _width(position: Position) -> int:
    return position.rules.holes * _PITCH + 2 * _PROW


def _board(position: Position, from_store: bool) -> str:
    size, width, middle = position.rules.holes, _width(position), _HEIGHT / 2
    top, bottom, bow = middle - 66, middle + 66, _PROW - 20
    parts = [
        f'<path d="M2 {middle} Q30 {top} {bow} {top} H{width - bow} Q{width - 30} {top} '
        f"{width - 2} {middle} Q{width - 30} {bottom} {width - bow} {bottom} H{bow} "
        f'Q30 {bottom} 2 {middle}Z" fill="{_WOOD}" stroke="{_RIM}" stroke-width="3"/>'
    ]
    last = position.history[-1][:2] if position.history else None
    for player, sign in enumerate((1, -1)):  # player 1's half is player 0's, turned about
        store_x = width / 2 - sign * (size * _PITCH / 2 + _STORE_RADIUS + 8)
        parts.append(_hollow(store_x, middle, _STORE_RADIUS, position.stores[player], _RIM))
        label_y = middle + sign * 78
        name = "▸ " * (player == position.player and not position.is_over) + f"Player {player}"
        parts.append(_text(store_x, label_y, name, 14, PALETTE[player], True))
        for hole, seeds in enumerate(position.holes[player]):
            x, y = width / 2 + sign * ((size - 1) / 2 - hole) * _PITCH, middle + sign * _ROW_OFFSET
            rim = _MARK if last == (player, hole) else _RIM
            is_burnt = hole < position.burnt[player]
            parts.append(_burnt(x, y) if is_burnt else _hollow(x, y, _RADIUS, seeds, rim))
            parts.append(_text(x, label_y, str(size - hole if from_store else hole), 13, _INK))
    return "".join(parts)


def _hollow(x: float, y: float, radius: int, seeds: int, rim: str) -> str:
    is_store, centre = radius == _STORE_RADIUS, f'cx="{x:g}" cy="{y:g}"'
    # Seeds are the dots of a dashed circle, so they lie around the wall, clear of the number.
    dots = " ".join([f"0 {math.tau:.2f}"] * min(seeds - 1, radius - 7) + ["0 999"])
    return (
        f'<circle {centre} r="{radius}" fill="{_HOLLOW}" stroke="{rim}" '
        f'stroke-width="{4 if rim == _MARK else 2}"/>'
        f'<circle {centre} r="{radius - 6}" fill="none" stroke="{_SEED}" stroke-linecap="round" '
        f'stroke-width="{5 if seeds else 0}" stroke-dasharray="{dots}"/>'
    ) + _text(x, y, str(seeds) if seeds or is_store else "", 26 if is_store else 17, "#FFF", True)


def _burnt(x: float, y: float) -> str:
    return (
        f'<circle class="burnt" cx="{x:g}" cy="{y:g}" r="{_RADIUS}" fill="#1C1C1C"/>'
        f'<path d="M{x - 9:g} {y - 9:g}l18 18m0 -18l-18 18" stroke="#999" stroke-width="3"/>'
    )


def _text(x: float, y: float, words: str, size: int, colour: str, bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x:g}" y="{y + size * 0.35:g}" font-size="{size}" fill="{colour}"{weight}>'
        f"{escape(words)}</text>"
    )


def _caption(text: str, width: float) -> str:
    # A letter is about half as wide as it is tall, so a long caption shrinks until it fits.
    return _text(width / 2, 14, text, min(18, int(1.9 * width / max(len(text), 1))), _INK)

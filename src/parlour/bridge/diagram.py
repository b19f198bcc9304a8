"""A deal drawn as a bridge diagram, in SVG."""

from collections.abc import Sequence
from html import escape

from parlour.bridge.cards import SUIT_SYMBOLS, Seat
from parlour.bridge.deal import Deal

_CORNERS = {Seat.N: (150, 8), Seat.E: (280, 100), Seat.S: (150, 192), Seat.W: (16, 100)}
_INK = ("#1A1A1A", "#C0392B", "#C0392B", "#1A1A1A")


def deal_svg(deal: Deal, caption: Sequence[str] = ()) -> str:
    """The four hands around a compass, with the lines of `caption` in the top left corner."""
    parts = [
        '<rect x=".5" y=".5" width="419" height="287" rx="8" fill="#FFFEFA" stroke="#CCC"/>',
        '<rect x="160" y="110" width="70" height="70" rx="6" fill="#00694D"/>',
    ]
    for seat, (x, y) in zip(Seat, ((195, 127), (218, 150), (195, 173), (172, 150)), strict=True):
        parts.append(f'<text x="{x}" y="{y}" fill="white" text-anchor="middle">{seat}</text>')
    for seat, (x, y) in _CORNERS.items():
        for suit, symbol in enumerate(SUIT_SYMBOLS):
            ranks = deal.holding(seat, suit) or "—"
            parts.append(
                f'<text x="{x}" y="{y + 20 * (suit + 1)}" fill="{_INK[suit]}">{symbol}</text>'
                f'<text x="{x + 17}" y="{y + 20 * (suit + 1)}" letter-spacing="1">{ranks}</text>'
            )
    for row, line in enumerate(caption):
        parts.append(f'<text x="16" y="{26 + 16 * row}" font-size="11">{escape(line)}</text>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="420" height="288" viewBox="0 0 420 288" '
        f'role="img" font-family="sans-serif" font-size="14"><title>{deal}</title>'
        f"{''.join(parts)}</svg>"
    )

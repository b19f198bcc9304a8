"""Deals and boards drawn as bridge diagrams, in SVG."""

from collections.abc import Collection, Iterable, Sequence
from html import escape
from itertools import groupby
from textwrap import wrap

from parlour.bridge.board import Board, Table
from parlour.bridge.cards import RANKS, SUIT_SYMBOLS, Card, Seat, Strain
from parlour.bridge.deal import Deal

_WIDTH, _HEIGHT, _AUCTION_WIDTH = 440, 288, 170
_CORNERS = {Seat.N: (168, 8), Seat.E: (286, 100), Seat.S: (168, 192), Seat.W: (16, 100)}
_COMPASS = {Seat.N: (215, 127), Seat.E: (238, 150), Seat.S: (215, 173), Seat.W: (192, 150)}
_BLACK, _RED, _GREY = "#1A1A1A", "#C0392B", "#767676"
_BLUE, _ORANGE, _BOLD = "#0072B2", "#D55E00", 'font-weight="bold"'
_CAPTION_LENGTH = 24  # characters that fit beside North's hand


def deal_svg(deal: Deal) -> str:
    """The four hands around a compass."""
    return board_svg(Board(deal))


def board_svg(
    board: Board, costly: Collection[Card] = (), notes: Sequence[str] = (), name: str = ""
) -> str:
    """The deal with whatever is known of its auction, contract, play and double dummy table.

    The `costly` cards are marked, `notes` go underneath, and `name` stands for the number.
    It has no script or style, so that it shows wherever an image does.
    """
    parts = [*_hands(board, costly), *_lines(_setting(board, name), 22)]
    parts += _lines(_outcome(board), 228)
    width, height = _WIDTH, _HEIGHT
    if board.tricks is not None:
        parts += _table(board.tricks, board)
    if board.auction and board.dealer is not None:
        # West is on the left, so the dealer's first call may start some way along the row.
        calls = [""] * board.dealer.left + list(board.auction)
        width, height = width + _AUCTION_WIDTH, max(height, 62 + 18 * ((len(calls) - 1) // 4))
        parts += _auction(calls, height)
    if len(board.play) > 1:
        parts += [_rule(width, height), *_tricks(board, costly, width, height + 18)]
        height += 100
    if lines := [line for note in notes for line in wrap(note, (width - 32) // 6)]:
        parts += [_rule(width, height), *_lines(lines, height + 20)]
        height += 16 * len(lines) + 16
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="14" '
        f'fill="{_BLACK}"><title>{board.deal}</title><rect x=".5" y=".5" width="{width - 1}" '
        f'height="{height - 1}" rx="8" fill="#FFFEFA" stroke="#CCC"/>{"".join(parts)}</svg>'
    )


def cards_text(cards: Iterable[Card]) -> str:
    """Cards as players write them: `♠K 10 4, ♦9`."""
    ordered = sorted(cards, key=lambda card: (card.suit, -card.rank))
    return ", ".join(
        suit.symbol + " ".join(RANKS[card.rank].replace("T", "10") for card in held)
        for suit, held in groupby(ordered, lambda card: card.suit)
    )


def _rule(width: int, y: int) -> str:
    return f'<path d="M12 {y}H{width - 12}" stroke="#DDD"/>'


def _text(x: int, y: int, markup: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{markup}</text>'


def _inked(text: str) -> str:
    """Any text made safe for XML, with hearts and diamonds in red."""
    markup = escape("".join(c if c.isprintable() else " " for c in text))
    for symbol in "♥♦":
        markup = markup.replace(symbol, f'<tspan fill="{_RED}">{symbol}</tspan>')
    return markup


def _lines(lines: list[str], y: int) -> list[str]:
    known = enumerate(filter(None, lines))
    return [_text(16, y + 16 * row, _inked(line), 'font-size="11"') for row, line in known]


def _hands(board: Board, costly: Collection[Card]) -> list[str]:
    parts = ['<rect x="180" y="110" width="70" height="70" rx="6" fill="#00694D"/>']
    for seat, (x, y) in _CORNERS.items():
        parts.append(_text(*_COMPASS[seat], seat.name, 'fill="white" text-anchor="middle"'))
        pair = board.pairs[seat % 2]
        if name := board.players[seat] or (pair and f"Pair {pair}") or board.teams[seat % 2]:
            parts.append(_text(x, y + 5, _inked(_cut(name)), f'font-size="10" fill="{_GREY}"'))
        for suit, symbol in enumerate(SUIT_SYMBOLS):
            held = [card for card in board.deal.hand(seat)[::-1] if card.suit == suit]
            ranks = "".join(_rank(card, card == board.lead, card in costly) for card in held) or "—"
            parts.append(_text(x, y + 20 * (suit + 1), _inked(symbol)))
            parts.append(_text(x + 17, y + 20 * (suit + 1), ranks, 'letter-spacing="1"'))
    return parts


def _rank(card: Card, led: bool, costly: bool) -> str:
    if not (led or costly):
        return RANKS[card.rank]
    line = ' text-decoration="underline"' if led else ""
    colour = _ORANGE if costly else _BLUE
    return f'<tspan fill="{colour}" {_BOLD}{line}>{RANKS[card.rank]}</tspan>'


def _tricks(board: Board, costly: Collection[Card], width: int, top: int) -> list[str]:
    """A column for each trick and a row for each player. The card that led is underlined."""
    step = (width - 48) // 13
    parts = ['<g font-size="11" text-anchor="middle">']
    parts += [_text(22, top + 18 * (seat.left + 1), seat.name, _BOLD) for seat in Seat]
    for place, card in enumerate(board.play):
        x, y = 36 + step // 2 + step * (place // 4), top + 18 * (board.deal.owner(card).left + 1)
        if card in costly:
            parts.append(
                f'<rect x="{x - 15}" y="{y - 12}" width="30" height="17" rx="4" fill="#FFE3CC" '
                f'stroke="{_ORANGE}"/>'
            )
        if place % 4 == 0:
            parts.append(_text(x, top, str(place // 4 + 1), f'fill="{_GREY}"'))
            parts.append(f'<path d="M{x - 10} {y + 3}h20" stroke="{_BLUE}"/>')
        parts.append(_text(x, y, _inked(cards_text([card]))))
    return [*parts, "</g>"]


def _cut(text: str) -> str:
    return f"{text[: _CAPTION_LENGTH - 1]}…" if text[_CAPTION_LENGTH:] else text


def _setting(board: Board, name: str) -> list[str]:
    return [
        _cut(board.event),
        board.room and f"{board.room} room",
        f"Board {name or board.number}" if name or board.number is not None else "",
        "" if board.dealer is None else f"Dealer: {board.dealer.full_name}",
        "" if board.vulnerability is None else f"Vulnerable: {board.vulnerability}",
    ]


def _outcome(board: Board) -> list[str]:
    lines = ["Passed out"] if board.passed_out else []
    if board.contract is not None:
        by = "" if board.declarer is None else f" by {board.declarer.full_name}"
        lines.append(with_symbol(str(board.contract)) + by)
    if board.lead is not None:
        lines.append(f"Lead: {cards_text([board.lead])}")
    if board.result is not None:
        lines.append(f"Tricks taken: {board.result}")
    return lines


def with_symbol(call: str) -> str:
    return call.translate(str.maketrans("SHDC", SUIT_SYMBOLS))


def _table(tricks: Table, board: Board) -> list[str]:
    """Double dummy tricks, in bold where they make a contract; the board's own is ringed."""
    style = 'font-size="11" text-anchor="middle"'
    parts = []
    for row, seat in enumerate((Seat.N, Seat.S, Seat.E, Seat.W)):
        parts.append(_text(318, 232 + 15 * row, seat.name, style))
        for column, strain in enumerate((Strain.C, Strain.D, Strain.H, Strain.S, Strain.NT)):
            x, y, count = 338 + 21 * column, 232 + 15 * row, tricks[strain][seat]
            if row == 0:
                parts.append(_text(x, y - 16, _inked(strain.symbol), style))
            if board.contract and (board.contract.strain, board.declarer) == (strain, seat):
                parts.append(
                    f'<rect x="{x - 10}" y="{y - 11}" width="20" height="14" rx="4" '
                    f'fill="none" stroke="{_BLUE}"/>'
                )
            weight = _BOLD if count > 6 else f'fill="{_GREY}"'
            parts.append(_text(x, y, f"{count:d}", f"{style} {weight}"))
    return parts


def _auction(calls: list[str], height: int) -> list[str]:
    parts = [f'<path d="M{_WIDTH} 12V{height - 12}" stroke="#DDD"/>']
    for index, call in enumerate(["W", "N", "E", "S", *map(with_symbol, calls)]):
        row, column = divmod(index, 4)
        style = _BOLD if row == 0 else f'fill="{_GREY}"' * (call == "Pass")
        x, y = _WIDTH + 28 + 38 * column, 26 + 18 * row
        parts.append(_text(x, y, _inked(call), f'font-size="12" text-anchor="middle" {style}'))
    return parts

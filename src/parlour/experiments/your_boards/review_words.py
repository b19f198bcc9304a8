"""A review in players' words: its tables, its pictures' captions and their phrases."""

from collections.abc import Mapping, Sequence

from parlour.bridge.board import Board
from parlour.bridge.cards import Seat
from parlour.bridge.diagram import cards_text, with_symbol
from parlour.bridge.points import WORK
from parlour.bridge.scoring import conditions
from parlour.experiments.your_boards.board_review import Review
from parlour.experiments.your_boards.players import SIDES
from parlour.study.record.claims import markdown_table, plain

_TIE = "\N{NO-BREAK SPACE}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def contents(boards: Sequence[Board], n_found: int) -> str:
    """What the boards are, and how much is known of them."""
    events = list(dict.fromkeys(board.event for board in boards if board.event))
    known = {
        "a contract": sum(board.contract is not None for board in boards),
        "a lead": sum(board.lead is not None for board in boards),
        "the play": sum(len(board.play) > 1 for board in boards),
        "a result": sum(board.result is not None for board in boards),
    }
    text = f"**{counted(len(boards), 'board')}**"
    text += f" of the {n_found:,} found" if len(boards) < n_found else ""
    text += f", on {counted(len({board.deal for board in boards}), 'deal')}"
    if events:
        text += f" ({plain(events[0]) if len(events) == 1 else counted(len(events), 'event')})"
    if not any(known.values()):
        return f"{text}. It is a hand record, with no contracts, leads or results."
    return f"{text}. Recorded: {', '.join(f'{what} on {n:,}' for what, n in known.items())}."


def duration(seconds: float) -> str:
    if seconds < 90 * 60:
        return counted(max(1, round(seconds / 60)), "minute")
    return counted(round(seconds / 3600), "hour")


def scorecard(reviews: Sequence[Review]) -> str:
    """A table with a row for each board, and the columns that any of them can fill."""
    hand_record = all(r.gain is None and not r.board.contract for r in reviews)
    return _table([_line(review, hand_record) for review in reviews])


def dearest_cards(reviews: Sequence[Review], most: int) -> str:
    """A table of the cards that lost most tricks."""
    costly = [(r, place, c) for r in reviews for place, c in enumerate(r.costs) if c.tricks]
    if not costly:
        known = any(review.costs for review in reviews)
        return "No recorded card lost a trick." if known else "No lead or play is recorded."
    rows = [
        {
            "Board": review.name,
            "Contract": _contract(review.board),
            "Trick": str(place // 4 + 1) if place else "lead",
            "Player": review.player(cost).full_name,
            "Card": cards_text([cost.card]),
            "Tricks lost": str(cost.tricks),
            "Cards that kept them": cards_text(cost.kept_by),
        }
        for review, place, cost in sorted(costly, key=lambda found: -found[2].tricks)[:most]
    ]
    shown = f" These {most} lost most:" if len(costly) > most else ""
    total = counted(sum(len(review.costs) for review in reviews), "card")
    return f"Of {total} recorded, **{len(costly):,}** lost tricks.{shown}\n\n{_table(rows)}"


def caption(review: Review) -> list[str]:
    """The sentences under a board's diagram."""
    board, points = review.board, WORK(review.board.deal)[0]
    lines = [f"Points: {', '.join(f'{seat} {points[seat]:.0f}' for seat in Seat)}."]
    lines.append(f"Par: {par(review)}, for {signed(review.par.score)} to NS.")
    if review.makeable is not None:
        best = _outcome(review, review.makeable)
        lines.append(f"With best play: {best}, {signed(review.score(review.makeable))} to NS.")
    if review.gain is not None:
        lines.append(f"At the table: {result(review)}. {standing(review)}.")
    for place, cost in enumerate(review.costs):
        if cost.tricks:
            lines.append(f"{card(review, place)}. Best: {cards_text(cost.kept_by)}.")
    if len(board.play) > 1 and board.result not in (None, review.after_play):
        lines.append(f"Best play from the last card recorded takes {review.after_play} in all.")
    return lines


def _line(review: Review, hand_record: bool) -> dict[str, str]:
    board, later = review.board, review.costs[1:]
    dealer, vulnerability = conditions(board)
    lost = (
        f"{side}{_TIE}{tricks}"
        for parity, side in enumerate(SIDES)
        if (tricks := sum(cost.tricks for cost in later if review.player(cost) % 2 == parity))
    )
    whose, at_par = "Your" if review.seats else "NS", not review.standing.imps
    return {
        "Board": review.name,
        "You sat": "".join(seat.name for seat in review.seats),
        "Dealer": dealer.full_name if hand_record else "",
        "Vul.": vulnerability.replace("All", "Both"),
        "NS points": f"{WORK(board.deal)[0, ::2].sum():.0f}" if hand_record else "",
        "Contract": _outcome(review, board.result),
        "Lead": cards_text([board.lead]) if board.lead else "",
        "Table score": signed(review.table_score),
        "Stated score": signed(board.score) * (board.score != review.table_score)
        or "/".join(f"{share:.0%}" for share in board.awarded or ()),
        f"{whose} matchpoints": _matchpoints(review),
        f"{whose} IMPs": "" if at_par else signed(review.gain),
        "Par": par(review),
        "Par score": signed(review.par.score),
        f"{whose} IMPs v par": signed(review.gain) if at_par else "",
        "Best play": _margin(review.margin(review.makeable)),
        "Lead cost": "" if review.lead_cost is None else str(review.lead_cost),
        "Play cost": (", ".join(lost) or "0") if later else "",
    }


def result(review: Review) -> str:
    """What happened at the table, and the score for the side whose result is told."""
    points, side, shares = review.counted_score, review.side, review.board.awarded
    score = f"{shares[side]:.0%}" if shares else signed(points and points * (-1) ** side)
    parts = _outcome(review, review.board.result), score and f"{score} to {SIDES[side]}"
    return ", ".join(filter(None, parts))


def standing(review: Review) -> str:
    """That side's result against the other room, the field or par."""
    found, who = review.standing, review.board.teams[review.side] or SIDES[review.side]
    text = versus(review.gain, found.yardstick)
    if found.other:
        return f"{who} got {text} ({result(Review(found.other[0], seats=review.seats))})"
    return f"{who} got {f'{_matchpoints(review)} matchpoints and ' * bool(found.top)}{text}"


def versus(imps: float | None, yardstick: str) -> str:
    return f"{signed(imps)} IMP{'s' * (imps not in (1, -1))} against {yardstick}"


def _matchpoints(review: Review) -> str:
    won, top = review.standing.matchpoints, review.standing.top
    return f"{round(won[review.side], 1):g} of {top}" if top else ""


def card(review: Review, place: int) -> str:
    cost = review.costs[place]
    card = f"{review.player(cost).full_name}'s {cards_text([cost.card])}"
    return f"Trick {place // 4 + 1}: {card} lost {counted(cost.tricks, 'trick')}"


def _contract(board: Board) -> str:
    if board.contract is None:
        return "Passed out" if board.passed_out else ""
    by = "" if board.declarer is None else f"{_TIE}{board.declarer}"
    return with_symbol(str(board.contract)) + by


def par(review: Review) -> str:
    ways = (
        f"{with_symbol(str(contract))}{_TIE}{seats}{_TIE}{_margin(extra)}"
        for contract, seats, extra in review.par.contracts
    )
    return ", ".join(ways) or "Passed out"


def _outcome(review: Review, tricks: int | None) -> str:
    return f"{_contract(review.board)}{_TIE}{_margin(review.margin(tricks))}".strip()


def _margin(extra: int | None) -> str:
    return "=" if extra == 0 else signed(extra)


def signed(number: float | None) -> str:
    if number is None:
        return ""
    return f"{round(number, 1):+g}".replace("-", "\N{MINUS SIGN}") if round(number, 1) else "0"


def _table(rows: Sequence[Mapping[str, str]]) -> str:
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    return markdown_table(headings, [[row[heading] for heading in headings] for row in rows])

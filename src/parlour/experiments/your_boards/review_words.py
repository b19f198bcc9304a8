"""A review in players' words: its summary, its tables and its pictures' captions."""

from collections.abc import Mapping, Sequence

from parlour.bridge.board import Board
from parlour.bridge.cards import SUIT_SYMBOLS, SUITS, Seat
from parlour.bridge.deal import Deal
from parlour.bridge.diagram import cards_text
from parlour.bridge.points import WORK
from parlour.bridge.scoring import conditions
from parlour.experiments.your_boards.board_review import STAGES, Review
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


def costliest(reviews: Sequence[Review], stage: str) -> list[Review]:
    """The boards on which a stage cost either side, the dearest first, and one for each deal."""
    dearest: dict[Deal, Review] = {}
    for review in sorted(reviews, key=lambda review: -abs(review.swings[stage])):
        if review.swings[stage]:
            dearest.setdefault(review.board.deal, review)
    return list(dearest.values())


def summary(reviews: Sequence[Review], each: int) -> str:
    """A table of the boards that cost most at each stage."""
    rows = [
        {
            "Stage": f"**{stage}**" if place == 0 else "",
            "Board": review.name,
            "Contract": _contract(review.board),
            "Side": "NS" if review.swings[stage] < 0 else "EW",
            "IMPs": str(abs(review.swings[stage])),
            "What happened": _story(review, stage),
        }
        for stage in STAGES
        for place, review in enumerate(costliest(reviews, stage)[:each])
    ]
    if rows:
        return _table(rows)
    if any(review.score(review.makeable) is not None for review in reviews):
        return "Nothing that is recorded cost either side an IMP."
    return "No board has a contract to judge. Each one's par is below."


def scorecard(reviews: Sequence[Review]) -> str:
    """A table with a row for each board, and the columns that any of them can fill."""
    hand_record = not any(review.board.contract for review in reviews)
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
    lines.append(f"Par: {_par(review)}, for {_signed(review.par.score)} to NS.")
    if review.makeable is not None:
        best = _outcome(review, review.makeable)
        lines.append(f"With best play: {best}, for {_against_par(review, review.makeable)}.")
    if review.table_score is not None:
        result = _outcome(review, board.result)
        lines.append(f"At the table: {result}, for {_against_par(review, board.result)}.")
    for place, cost in enumerate(review.costs):
        if cost.tricks:
            lines.append(f"{_card(review, place)}. Best: {cards_text(cost.kept_by)}.")
    if len(board.play) > 1 and board.result not in (None, review.after_play):
        lines.append(f"Best play from the last card recorded takes {review.after_play} in all.")
    return lines


def _line(review: Review, hand_record: bool) -> dict[str, str]:
    board, later = review.board, review.costs[1:]
    dealer, vulnerability = conditions(board)
    lost = (
        f"{side}{_TIE}{tricks}"
        for parity, side in enumerate(("NS", "EW"))
        if (tricks := sum(cost.tricks for cost in later if review.player(cost) % 2 == parity))
    )
    return {
        "Board": review.name,
        "Dealer": dealer.full_name if hand_record else "",
        "Vul.": vulnerability.replace("All", "Both"),
        "NS points": f"{WORK(board.deal)[0, ::2].sum():.0f}" if hand_record else "",
        "Contract": _outcome(review, board.result),
        "Lead": cards_text([board.lead]) if board.lead else "",
        "NS score": _signed(review.table_score),
        "Par": _par(review),
        "Par score": _signed(review.par.score),
        "IMPs v par": _signed(review.over_par(review.table_score)),
        "Best play": _margin(review.margin(review.makeable)),
        "Lead cost": "" if review.lead_cost is None else str(review.lead_cost),
        "Play cost": (", ".join(lost) or "0") if later else "",
    }


def _story(review: Review, stage: str) -> str:
    if stage == "Bidding":
        reached = _signed(review.score(review.makeable))
        return f"Worth {reached} to NS, where par is {_par(review)} for {_signed(review.par.score)}"
    if stage == "Lead":
        lead = review.costs[0]
        gave = f"{cards_text([lead.card])} gave {counted(lead.tricks, 'trick')}"
        return f"{gave}. Best: {cards_text(lead.kept_by)}"
    taken = review.after_play if review.board.result is None else review.board.result
    verb = "Heading for" if review.board.result is None else "Took"
    story = f"{verb} {taken}, where best play takes {review.after_lead}"
    declarer_lost = (taken or 0) < (review.after_lead or 0)
    blamed = [
        (cost.tricks, -place)
        for place, cost in enumerate(review.costs)
        if place and cost.tricks and review.declares(cost) == declarer_lost
    ]
    return f"{story}. {_card(review, -max(blamed)[1])}" if blamed else story


def _card(review: Review, place: int) -> str:
    cost = review.costs[place]
    card = f"{review.player(cost).full_name}'s {cards_text([cost.card])}"
    return f"Trick {place // 4 + 1}: {card} lost {counted(cost.tricks, 'trick')}"


def _against_par(review: Review, tricks: int | None) -> str:
    points = review.score(tricks)
    gap = review.over_par(points) or 0
    distance = f"{counted(abs(gap), 'IMP')} {'above' if gap > 0 else 'below'}"
    return f"{_signed(points)}, {distance if gap else 'level with'} par"


def _contract(board: Board) -> str:
    if board.contract is None:
        return "Passed out" if board.passed_out else ""
    by = "" if board.declarer is None else f"{_TIE}{board.declarer}"
    return _symbols(str(board.contract)) + by


def _par(review: Review) -> str:
    ways = (
        f"{_symbols(str(contract))}{_TIE}{seats}{_TIE}{_margin(extra)}"
        for contract, seats, extra in review.par.contracts
    )
    return ", ".join(ways) or "Passed out"


def _outcome(review: Review, tricks: int | None) -> str:
    return f"{_contract(review.board)}{_TIE}{_margin(review.margin(tricks))}".strip()


def _margin(extra: int | None) -> str:
    return "=" if extra == 0 else _signed(extra)


def _symbols(contract: str) -> str:
    return contract.translate(str.maketrans(SUITS, SUIT_SYMBOLS))


def _signed(number: int | None) -> str:
    if number is None:
        return ""
    return f"{number:+}".replace("-", "\N{MINUS SIGN}") if number else "0"


def _table(rows: Sequence[Mapping[str, str]]) -> str:
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    return markdown_table(headings, [[row[heading] for heading in headings] for row in rows])

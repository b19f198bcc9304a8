"""The review's opening, in short lists that read on a phone: the result, and what made it."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from parlour.bridge.diagram import cards_text
from parlour.experiments.your_boards import review_words as words
from parlour.experiments.your_boards.board_review import STAGES, Review, costliest
from parlour.experiments.your_boards.players import SIDES
from parlour.experiments.your_boards.review_words import counted, signed
from parlour.study.record.claims import plain

_MOST_MATCHES = 12
_TITLES = ("Bidding, against par", "Leads, against the best lead", "Play, against best play")


def summary(reviews: Sequence[Review], swings: pd.DataFrame, each: int) -> str:
    """The player's own result; or else the match's, and the boards that gained or cost most."""
    scores = [
        f"IMPs: **{plain(first)} {imps[imps > 0].sum()}, {plain(second)} {-imps[imps < 0].sum()}**"
        f", on {counted(len(imps), 'board')} with a score in both rooms."
        for (_, first, second), imps in swings.groupby(["event", "team 1", "team 2"])["IMPs"]
    ]
    scores[_MOST_MATCHES:] = ["`swings.csv` has the other matches."] * (len(scores) > _MOST_MATCHES)
    text = _section("Match score", scores)
    if own := [review for review in reviews if review.seats]:
        return f"Your result: **{_total(own)}**.\n\n{text}{''.join(_by_role(own))}"
    largest = costliest([review for review in reviews if review.standing.imps])[:each]
    text += _section("Largest swings", (_item(r, words.standing(r)) for r in largest))
    for stage, title in zip(STAGES, _TITLES, strict=True):
        judged = [review for review in reviews if stage != "Bidding" or not review.standing.imps]
        text += _section(title, (_lost(r, stage) for r in costliest(judged, stage)[:each]))
    if any(review.score(review.makeable) is not None for review in reviews):
        return text or "Nothing that is recorded cost either side an IMP."
    return text or "No board has a contract to judge. Each one's par is below."


def _by_role(own: Sequence[Review]) -> Iterator[str]:
    roles = {role: list[Review]() for role in ("As declarer", "On lead", "In defence", "The rest")}
    for r in sorted((r for r in own if r.gain is not None), key=lambda r: (_share([r]), r.gain)):
        defended = r.board.declarer is not None and r.board.declarer % 2 != r.side
        role = "In defence" if defended else "As declarer" if r.board.declarer in r.seats else ""
        roles[role or "The rest"].append(r)
    led = [r for r in roles["In defence"] if r.costs and r.player(r.costs[0]) in r.seats]
    roles["On lead"] = sorted(led, key=lambda r: -r.costs[0].tricks)  # luck must not hide a cost
    for role, some in roles.items():
        ends = [("Best: ", some[-1]), ("Worst: ", some[0])] if some[1:] else [("", r) for r in some]
        stage = "Lead" if role == "On lead" else "Play"
        lines = [end + _item(r, words.standing(r), _story(r, stage)) for end, r in ends]
        yield _section(role, [f"In all: {_total(some)}.", *lines] if some[1:] else lines)


def _share(reviews: Sequence[Review]) -> float:
    """The share of the matchpoints, or a half where there are none."""
    won = sum(r.standing.matchpoints[r.side] for r in reviews if r.standing.top)
    return won / tops if (tops := sum(r.standing.top for r in reviews)) else 0.5


def _total(reviews: Sequence[Review]) -> str:
    """The result of some boards, by each yardstick that they have."""
    totals = [f"{_share(reviews):.1%} of the matchpoints"] * any(r.standing.top for r in reviews)
    for name in sorted({review.standing.yardstick for review in reviews}, reverse=True):
        if imps := [r.gain for r in reviews if r.standing.yardstick == name and r.gain is not None]:
            totals.append(f"{words.versus(sum(imps), name)} on {counted(len(imps), 'board')}")
    return ", and ".join(totals) or "no board has a score"


def _lost(review: Review, stage: str) -> str:
    swing = review.swings[stage]
    loss = f"{SIDES[swing > 0]} lost {counted(abs(swing), 'IMP')}"
    return _item(review, loss, _story(review, stage))


def _item(review: Review, *sentences: str) -> str:
    head = f"**Board {review.name}**, {words.result(review)}"
    return ". ".join([head, *map(plain, filter(None, sentences))]) + "."


def _section(title: str, lines: Iterable[str]) -> str:
    items = "".join(f"- {line}\n" for line in lines)
    return items and f"### {title}\n\n{items}\n"


def _story(review: Review, stage: str) -> str:
    if stage == "Bidding":
        reached, par = signed(review.score(review.makeable)), signed(review.par.score)
        return f"Worth {reached} to NS with best play, where par is {words.par(review)} for {par}"
    if stage == "Lead":
        lead = review.costs[0]
        gave = f"The {cards_text([lead.card])} lead gave {counted(lead.tricks, 'trick')}"
        return f"{gave}. Better: {cards_text(lead.kept_by)}" if lead.tricks else gave
    taken = review.after_play if review.board.result is None else review.board.result
    verb = "is heading for" if review.board.result is None else "took"
    story = f"Declarer {verb} {taken}, where best play takes {review.after_lead}"
    declarer_lost = (taken or 0) < (review.after_lead or 0)
    blamed = [
        (cost.tricks, -place)
        for place, cost in enumerate(review.costs)
        if place and cost.tricks and review.declares(cost) == declarer_lost
    ]
    blame = f". {words.card(review, -max(blamed)[1])}" if blamed else ""
    return "" if taken == review.after_lead else story + blame

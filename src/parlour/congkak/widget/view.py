"""What the browser is told about the table. It is given no rules, only things to draw."""

from typing import Any

from parlour.congkak.match import Match
from parlour.congkak.widget.animation import frames, still
from parlour.congkak.widget.players import DIFFICULTIES
from parlour.congkak.widget.table import Table


def view_of(table: Table) -> dict[str, Any]:
    """The frames to show, the words around them, and the state of every control."""
    match, latest = table.shown, table.latest
    film = frames(match, latest.moves[-1]) if table.sowing else []
    return {
        "frames": [frame._asdict() for frame in film or [still(match)]],
        "burnt": match.position.burnt,
        "names": match.names,
        "rounds": match.rounds,
        "round": _round(match),
        "status": _status(table, is_sealed=not film),
        "notice": table.notice or _news(match),
        "mover": None if match.is_over else match.player,
        "legal": table.legal_holes,
        "hint": table.hint,
        "busy": table.busy,
        "ends_round": len(latest.rounds) > len(match.rounds),
        "replaying": table.replay_at is not None,
        "can_undo": table.can_undo,
        "can_replay": bool(table.match.moves),
        "players": table.players,
        "choices": table.choices,
        "difficulty": table.difficulty,
        "difficulties": DIFFICULTIES,
    }


def summary(match: Match) -> str:
    """One line on who plays and how far they are."""
    return f"{match.names[0]} against {match.names[1]}. {_result(match) or _round(match) + '.'}"


def _status(table: Table, is_sealed: bool) -> str:
    match = table.shown
    name = match.names[match.player]
    if table.sowing and is_sealed:
        return f"{name} chose in secret."
    if table.sowing:
        return "Sowing…" if match.in_opening else f"{name}: sowing hole {table.latest.moves[-1]}…"
    if match.is_over:
        return _result(match)
    if table.replay_at is not None:
        return f"{name} to choose…"
    if table.busy:
        return f"{name} is thinking…"
    if not table.legal_holes:
        return f"{name} can't move."
    return "Your turn: choose a hole." if name == "You" else f"{name}'s turn: choose a hole."


def _round(match: Match) -> str:
    if match.is_over:
        return "Match over"
    opening = ", simultaneous opening" if match.in_opening else ""
    return f"Round {len(match.rounds) + 1} of {match.rules.max_rounds}{opening}"


def _result(match: Match) -> str:
    if not match.is_over:
        return ""
    score = f"{max(match.position.stores)} to {min(match.position.stores)}"
    if match.winner is None:
        return f"The match is tied, {score}."
    return f"{match.names[match.winner]} won the match, {score}."


def _news(match: Match) -> str:
    """At the start of a later round, why the board has just changed."""
    if match.is_over or not match.rounds or match.position.history:
        return ""
    losses = [
        f" {name} could not refill {burnt} hole{'s' * (burnt > 1)}, now burnt."
        for name, burnt in zip(match.names, match.position.burnt, strict=True)
        if burnt
    ]
    first, second = match.rounds[-1]
    return f"Round {len(match.rounds)} ended {first}:{second}.{''.join(losses)}"

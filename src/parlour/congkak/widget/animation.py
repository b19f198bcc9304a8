"""A move, seed by seed, for showing it."""

from typing import Literal, NamedTuple

from parlour.congkak.engine.jit import Record
from parlour.congkak.engine.sowing import drop, land, lift, must_choose
from parlour.congkak.match import Match
from parlour.congkak.opening import holes_and_stores, place_of, sowing_of
from parlour.congkak.position import Holes, Position, game_of, legal_hole

Event = Literal["still", "lift", "drop", "relay", "capture", "sweep"]
Place = tuple[int, int]


class Frame(NamedTuple):
    """The table just after `event`. Holes, stores and hands always hold every seed.

    `places` says where each player's hand is, as (side, hole), where a hole equal to the number
    of holes is that side's store; or None for a player who is not sowing.
    """

    event: Event
    holes: Holes
    stores: tuple[int, int]
    hands: tuple[int, int] = (0, 0)
    places: tuple[Place | None, Place | None] = (None, None)


class Film(NamedTuple):
    """What is seen from a choice up to the next, or to the end of the round.

    There are no `frames` for a choice in the opening that stays sealed until the other player's.
    `chosen` has the hole of each player who chose. A landing is a player, what became of their last
    seed, and the seeds that it banked. `is_tied` says whether both finished in one tick.
    """

    frames: list[Frame]
    chosen: dict[int, int]
    landings: list[tuple[int, str, int]]
    is_tied: bool = False


def still(match: Match) -> Frame:
    """The table while `match` waits for a choice. In the opening, a hand may be in mid-air."""
    if match._opening is None:
        return Frame("still", match.position.holes, match.position.stores)
    return _frame("still", match._opening.sowing(), match.rules.holes)


def frames(state: Match | Position, hole: int) -> list[Frame]:
    """The frames of `film_of`."""
    return film_of(state, hole).frames


def film_of(state: Match | Position, hole: int) -> Film:
    """Sow `hole` a seed at a time."""
    position = state.position if isinstance(state, Match) else state
    opening = state._opening if isinstance(state, Match) else None
    hole, player = legal_hole(position, hole), position.player
    game, size = game_of(position), position.rules.holes
    chosen, landings = {player: hole}, []
    if opening is None:
        sowing, after = sowing_of(position), position.play(hole)
        sowing["finished_at"][1 - player] = -1
    else:
        sowing, following = opening.sowing(), opening.choose(hole)
        if not isinstance(following, Position) and following.sealed:
            return Film([], {}, [])
        after = following if isinstance(following, Position) else following.position
        chosen |= {move.player: move.hole for move in opening.sealed}
    for chooser, choice in chosen.items():
        lift(sowing, chooser, choice)
    film = [_frame("lift", sowing, size)]
    while not (sowing["finished_at"].all() or any(must_choose(game, sowing, p) for p in (0, 1))):
        hands = sowing["hand"].tolist()
        drop(game, sowing)
        if any(hands):
            film.append(_frame("drop", sowing, size))
        land(game, sowing)
        landed = _frame("relay", sowing, size)
        landings += [_landing(film[-1], landed, p, position) for p in (0, 1) if hands[p] == 1]
        if landed.holes != film[-1].holes:
            event: Event = "relay" if landed.stores == film[-1].stores else "capture"
            film.append(landed._replace(event=event, places=film[-1].places))
    if after.is_over and after.stores != film[-1].stores:
        film.append(Frame("sweep", after.holes, after.stores))
    return Film(film, chosen, landings, len(set(sowing["finished_at"])) == 1)


def _landing(
    dropped: Frame, landed: Frame, player: int, position: Position
) -> tuple[int, str, int]:
    side, hole = dropped.places[player] or (0, 0)
    banked = landed.stores[player] - dropped.stores[player]
    if hole == position.rules.holes:
        kind = "store"
    elif landed.hands[player] or banked:
        kind = "capture" if banked else "relay"
    elif not landed.holes[side][hole]:
        kind = "taken"
    elif landed.holes[side][hole] > 1:
        kind = "occupied"
    else:
        kind = "no capture" if side == player else "empty"
    return player, kind, banked


def _frame(event: Event, sowing: Record, size: int) -> Frame:
    def place(player: int) -> Place | None:
        if sowing["finished_at"][player] or not (sowing["hand"][player] or sowing["tick"]):
            return None
        return place_of(sowing, player, size)

    hands = int(sowing["hand"][0]), int(sowing["hand"][1])
    return Frame(event, *holes_and_stores(sowing, size), hands, (place(0), place(1)))

"""A match in progress at the board: what may happen next, and what is on show. It draws nothing."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from parlour.congkak.agents import Champion
from parlour.congkak.agents.basic import one_of
from parlour.congkak.match import Agent, Match, name_of
from parlour.congkak.rules import Rules
from parlour.congkak.widget.players import AGENTS, DIFFICULTIES, PERSON
from parlour.study.errors import DataError

_HINT_NODES = 200_000


class Table:
    """The state behind the board. Nothing moves by itself: `advance` takes each automatic step."""

    sowing: bool  # whether the last move is still being shown
    replay_at: int | None  # during a replay, the number of moves shown so far
    hint: int | None
    notice: str  # the answer to the last request

    def __init__(
        self,
        players: tuple[str | Agent, str | Agent],
        difficulty: str,
        rules: Rules | None,
        seed: int,
        folder: Path,
    ) -> None:
        self._agents, self._folder = dict(AGENTS), folder
        self.players = self._enrol(players[0]), self._enrol(players[1])
        self._sit_down([Match.start(rules, seed, self._names())])
        self.set_difficulty(difficulty)

    @property
    def match(self) -> Match:
        """The match after every move made."""
        return self._states[-1]

    @property
    def latest(self) -> Match:
        """The match after the move on show: `match`, except in a replay."""
        return self._states[-1 if self.replay_at is None else self.replay_at]

    @property
    def shown(self) -> Match:
        """The match that the scores describe: a move doesn't count until it has been sown."""
        return self._states[len(self.latest.moves) - self.sowing]

    @property
    def choices(self) -> list[str]:
        """Everyone who can take a seat."""
        return [PERSON, *self._agents]

    @property
    def busy(self) -> bool:
        """Whether `advance` has something to do."""
        agent_is_next = not (self.match.is_over or self._is_persons_turn(self.match))
        return self.sowing or self.replay_at is not None or (agent_is_next and not self._stalled)

    @property
    def legal_holes(self) -> tuple[int, ...]:
        """The holes that a person may choose now."""
        free = not self.busy and self._is_persons_turn(self.match)
        return tuple(self.match.position.legal_moves()) if free else ()

    @property
    def can_undo(self) -> bool:
        return not self.busy and any(map(self._is_persons_turn, self._states[:-1]))

    def sow(self, side: int, hole: int) -> None:
        """Play a person's click. One that is no move changes nothing."""
        if side == self.match.player and hole in self.legal_holes:
            self._play(hole)

    def advance(self) -> None:
        """Finish showing a move, or else start the next one of a replay or of an agent."""
        if self.sowing:
            self.sowing = False
            if self.replay_at == len(self.match.moves):
                self.replay_at = None
        elif self.replay_at is not None:
            self.replay_at, self.sowing = self.replay_at + 1, True
        elif self.busy:
            self._let_agent_move()

    def undo(self) -> None:
        """Go back to the last choice that a person made."""
        if self.can_undo:
            states = self._states[:-1]
            while not self._is_persons_turn(states[-1]):
                states.pop()
            self._sit_down(states)

    def ask_for_hint(self) -> None:
        """Mark the hole that the Champion would choose."""
        if self.legal_holes:
            analysis = Champion(nodes=_HINT_NODES).analyse(self.match.position)
            self.hint, self.notice = analysis.hole, f"Try hole {analysis.hole}."
            if not self.match.in_opening:  # where the outlook hangs on guesses and coins
                outlook = "With best play," if analysis.exact else "At a guess,"
                self.notice += f" {outlook} your lead ends at {round(analysis.value):+d} seeds."

    def toggle_replay(self) -> None:
        """Show the match from its start, or stop showing it."""
        starting = self.replay_at is None and bool(self.match.moves)
        self._sit_down(self._states)
        self.replay_at = 0 if starting else None

    def new_match(self) -> None:
        """Start again under the same rules, with the next seed."""
        self._sit_down([Match.start(self.match.rules, self.match.seed + 1, self._names())])

    def seat(self, side: int, player: str) -> None:
        """Hand one side to another player, who takes over the match as it stands."""
        chosen = self._enrol(player)
        self.players = (self.players[0], chosen) if side else (chosen, self.players[1])
        self._sit_down(self._states)

    def set_difficulty(self, difficulty: str) -> None:
        self.difficulty = one_of("difficulty", difficulty, DIFFICULTIES)

    def save(self, name: str) -> None:
        """Write the match. An earlier match is replaced, but no other kind of file."""
        if (path := self._path(name)).exists():
            try:
                Match.load(path)
            except DataError:
                raise ValueError(f"{path} is not a saved match, so it was left alone") from None
        self.match.save(path)
        self.notice = f"Saved as {path}."

    def load(self, name: str) -> None:
        self.open(Match.load(self._path(name)))
        self.notice = f"Loaded {self._path(name)}."

    def open(self, match: Match) -> None:
        """Take up a match, to replay it or to play on."""
        self._sit_down(list(match.replay()))

    def _path(self, name: str) -> Path:
        name = name.strip().removesuffix(".json")
        if not name or Path(name).name != name:
            raise ValueError(f"Give the match a name without a folder, not {name!r}.")
        return self._folder / f"{name}.json"

    def _sit_down(self, states: list[Match]) -> None:
        # A finished match keeps the names of those who played it.
        names = states[-1].names if states[-1].is_over else self._names()
        self._states = [replace(state, names=names) for state in states]
        self.sowing = self._stalled = False
        self.replay_at = self.hint = None
        self.notice = ""

    def _play(self, hole: int) -> None:
        self._states.append(self.match.play(hole))
        self.sowing, self.hint, self.notice = True, None, ""

    def _let_agent_move(self) -> None:
        match, player = self.match, self.players[self.match.player]
        # Seeded by the move's number, so that undoing a move and repeating it gets the same reply.
        rng = np.random.default_rng([match.seed, len(match.moves)])
        try:
            agent = self._agents[player](match.rules, DIFFICULTIES.index(self.difficulty))
            self._play(agent(match.position, rng))
        except Exception as error:  # a user's agent may fail in any way, and Jupyter would hide it
            self._stalled = True
            self.notice = f"{player} failed ({type(error).__name__}: {error}). Seat another player."

    def _is_persons_turn(self, match: Match) -> bool:
        return not match.is_over and self.players[match.player] == PERSON

    def _enrol(self, player: str | Agent) -> str:
        if isinstance(player, str):
            return one_of("a player that is no agent", player, self.choices)
        name = name_of(player)
        while name in self.choices:
            name += "′"
        self._agents[name] = lambda rules, level: player
        return name

    def _names(self) -> tuple[str, str]:
        bottom, top = self.players
        if bottom == top:
            return ("Blue", "Orange") if top == PERSON else (f"Blue {top}", f"Orange {top}")
        return "You" if bottom == PERSON else bottom, "You" if top == PERSON else top

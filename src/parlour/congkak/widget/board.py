"""The widget: it passes the browser's requests to the table, and the table's view back."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from parlour.congkak.drawing import boards
from parlour.congkak.match import Agent, Match
from parlour.congkak.rules import Rules
from parlour.congkak.widget.players import PERSON
from parlour.congkak.widget.table import Table
from parlour.congkak.widget.view import summary, view_of
from parlour.study.paths import StrPath

_SPEEDS = ("slow", "normal", "fast", "instant")


class CongkakBoard(anywidget.AnyWidget):
    """A Congkak match to play by clicking. It never blocks the notebook.

    Parameters
    ----------
    opponent, player : str or agent
        Who has the top row and the bottom row: "Person", "Champion", "MinMax", "Neural MinMax",
        "Neural net", "Random", or any callable `(position, rng) -> hole`.
    difficulty : {"beginner", "easy", "medium", "hard", "expert"}
        How far the named searching agents look ahead.
    rules : Rules, optional
    seed : int
        Decides the opening's coins and the agents' random choices.
    speed : {"slow", "normal", "fast", "instant"}
        How fast seeds are sown.
    folder : path
        Where the Save and Load buttons keep matches.
    """

    _esm = Path(__file__).with_name("board.js").read_text("utf-8")
    _css = Path(__file__).with_name("board.css").read_text("utf-8")
    _view = traitlets.Dict().tag(sync=True)
    speed = traitlets.Enum(_SPEEDS, "normal").tag(sync=True)

    def __init__(
        self,
        opponent: str | Agent = "Champion",
        *,
        player: str | Agent = PERSON,
        difficulty: str = "easy",
        rules: Rules | None = None,
        seed: int = 0,
        speed: str = "normal",
        folder: StrPath = "matches",
    ) -> None:
        self.comm = None  # ipywidgets closes it on deletion, even after a refused argument
        if speed not in _SPEEDS:
            raise ValueError(f"speed must be one of {', '.join(_SPEEDS)}, not {speed!r}")
        self._table = Table((player, opponent), difficulty, rules, seed)
        self._folder = Path(folder)
        super().__init__(speed=speed, _view=view_of(self._table) | {"serial": 0})
        self.on_msg(self._receive)

    @property
    def match(self) -> Match:
        """The match so far. Assign one, such as `Match.load(path)`, to replay it or play on."""
        return self._table.match

    @match.setter
    def match(self, match: Match) -> None:
        self._table.open(match)
        self._publish()

    def _receive(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        table = self._table
        try:
            match request:
                case {"do": "sow" | "shown" | "undo" | "hint", "serial": serial} if (
                    serial != self._view["serial"]
                ):
                    return  # about a board that has since changed: a double click, or a second view
                case {"do": "sow", "side": int(side), "hole": int(hole)}:
                    if not table.sow(side, hole):
                        return
                case {"do": "shown"}:
                    table.advance()
                case {"do": "undo"} if table.can_undo:
                    table.undo()
                case {"do": "hint"} if table.legal_holes:
                    table.ask_for_hint()
                case {"do": "replay"}:
                    table.toggle_replay()
                case {"do": "new"}:
                    table.new_match()
                case {"do": "seat", "side": int(side), "player": str(player)}:
                    table.seat(side, player)
                case {"do": "difficulty", "difficulty": str(difficulty)}:
                    table.set_difficulty(difficulty)
                case {"do": "save", "name": str(name)}:
                    table.save(self._path(name))
                case {"do": "load", "name": str(name)}:
                    table.open(Match.load(self._path(name)))
                    table.notice = f"Loaded {self._path(name)}."
                case _:
                    return
        except (OSError, ValueError) as error:
            table.notice = str(error)
        self._publish()

    def _publish(self) -> None:
        self._view = view_of(self._table) | {"serial": self._view["serial"] + 1}

    def _path(self, name: str) -> Path:
        name = name.strip().removesuffix(".json")
        if not name or Path(name).name != name:
            raise ValueError(f"Give the match a name without a folder, not {name!r}.")
        return self._folder / f"{name}.json"

    def __repr__(self) -> str:
        return f"<Congkak board: {summary(self.match)}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        picture = boards([(self.match.position, summary(self.match))], scale=1)
        bundle = {"text/plain": repr(self), "image/svg+xml": picture.svg}
        live, metadata = (not _is_unattended() and super()._repr_mimebundle_(**kwargs)) or ({}, {})
        return live | bundle, metadata


def _is_unattended() -> bool:
    """Whether a batch tool such as papermill runs this cell: those declare that no one can type."""
    from IPython.core.getipython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and kernel.get_parent().get("content", {}).get("allow_stdin") is False

"""Which cell of a notebook recorded what, so that cells can be run again in any order."""

import ast
import symtable
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field
from typing import Any

_KEPT_AS = "__ledgers__"


@dataclass
class _Cell:
    source: str = ""
    records: dict[tuple[str, str], Any] = field(default_factory=dict)
    inputs: dict[str, int] = field(default_factory=dict)  # the stamps of the cells it drew on
    failed: bool = False

    @property
    def stamp(self) -> int:
        """The same for the same code on the same inputs, so a plain rerun outdates nothing."""
        return hash((self.source, frozenset(self.inputs.items())))


class Ledger:
    """Records filed by the cell that made them. Outside IPython, all of it is one cell."""

    def __init__(self) -> None:
        self.settle: Callable[[set[str]], None] = lambda names: None
        self._cells: dict[str, _Cell] = {}
        self._makers: dict[str, str] = {}  # a variable's name, and the cell that last set it
        self._running = _Cell()
        self._key: str | None = None
        self._opener: str | None = None
        self._explored = False  # a run from top to bottom can't be stale
        self._shell: Any = None

    @classmethod
    def open(cls, name: str, namespace: MutableMapping[str, Any]) -> "Ledger":
        """A new ledger, or the one that the cell now running opened before."""
        from IPython.core.getipython import get_ipython

        shell = get_ipython()
        if shell is None or shell.user_ns is not namespace:
            return cls()
        ledger: Ledger | None = namespace.setdefault(_KEPT_AS, {}).get(name)
        if ledger is None or ledger._key != ledger._opener:
            ledger = namespace[_KEPT_AS][name] = cls()
            ledger._shell = shell
            shell.events.register("pre_run_cell", ledger._before)
            shell.events.register("post_run_cell", ledger._after)
        ledger._running.records.clear()
        return ledger

    @property
    def source(self) -> str:
        """The code of the cell now running."""
        return self._running.source

    def set_parameter(self, name: str, value: object) -> None:
        """Treat a parameter as a cell of its own, so that a change outdates only its readers."""
        key = self._makers[name] = f"parameter {name}"
        self._cells[key] = _Cell(f"{name} = {value!r}")

    def record(self, kind: str, name: str, value: object) -> None:
        """File `value` under the cell now running."""
        for cell in self._cells.values():
            cell.records.pop((kind, name), None)
        self._running.records[kind, name] = value

    def records(self, kind: str) -> dict[str, Any]:
        """The latest records of a kind, in the order that their cells first ran."""
        cells = (self._cells | {self._key: self._running}).values()
        return {key[1]: kept for c in cells for key, kept in c.records.items() if key[0] == kind}

    def outdated(self) -> list[str]:
        """The first line of each cell that must run again before the records agree."""
        recorders = [key for key, cell in self._cells.items() if cell.records and key != self._key]
        needed = {source for key in recorders for source in self._upstream(key)}
        return [
            cell.source.strip().splitlines()[0]
            for key, cell in self._cells.items()
            if key in needed and self._explored and any(map(self._changed, self._upstream(key)))
        ]

    def _changed(self, key: str) -> bool:
        cell = self._cells[key]
        return cell.failed or any(self._cells[k].stamp != was for k, was in cell.inputs.items())

    def _upstream(self, key: str) -> set[str]:
        found, fresh = set[str](), {key}
        while fresh:
            found |= fresh
            fresh = {source for each in fresh for source in self._cells[each].inputs} - found
        return found

    def _before(self, info: Any) -> None:
        self._key, self._running = info.cell_id or info.raw_cell, _Cell(info.raw_cell)
        self._explored |= self._key in self._cells

    def _after(self, result: Any) -> None:
        if result is None or result.error_before_exec or not result.info.raw_cell.strip():
            return
        cell, key = self._running, result.info.cell_id or result.info.raw_cell
        self._key, self._running, self._opener = None, _Cell(), self._opener or key
        cell.source, cell.failed = result.info.raw_cell, not result.success
        if cell.failed:
            cell.records = self._cells.get(key, cell).records | cell.records
            self._explored = True
        code = self._shell.transform_cell(cell.source)
        reads, writes = _reads_and_writes(code)
        self._cells[key] = cell
        makers = {self._makers[name] for name in reads if name in self._makers}
        cell.inputs = {k: self._cells[k].stamp for k in makers if key not in self._upstream(k)}
        self._makers |= dict.fromkeys(writes, key)
        statements = ast.parse(code).body
        if all(map(_is_setting, statements)):
            self._explored |= any(isinstance(line, ast.AnnAssign) for line in statements)
            self.settle(writes)


def _reads_and_writes(code: str) -> tuple[set[str], set[str]]:
    """The global variables that `code` uses and sets. Imported names never go stale."""

    def symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
        yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
        for child in table.get_children():
            yield from symbols(child)

    found = list(symbols(symtable.symtable(code, "cell", "exec")))
    reads = {symbol.get_name() for symbol in found if symbol.is_referenced()}
    return reads, {symbol.get_name() for symbol in found if symbol.is_assigned()}


def _is_setting(statement: ast.stmt) -> bool:
    """Whether a parameters cell could hold this line."""
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
        return not any(isinstance(node, ast.Name) for node in ast.walk(statement.value))
    return isinstance(statement, ast.ImportFrom)

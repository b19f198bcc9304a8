"""Finding notebooks, and settling the parameters that each will run with."""

import ast
import difflib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import GenericAlias, NoneType
from typing import Any, NamedTuple

import yaml

from parlour.study.errors import DataError
from parlour.study.paths import NOTEBOOKS
from parlour.study.record.parameters import SCALARS, ParameterError, convert

PROFILES_FILE = "profiles.yml"
OUT_DIR = "out_dir"
RESULTS_DIR = "results_dir"  # a notebook with this parameter reads the others' results


class Parameter(NamedTuple):
    """One line of a parameters cell."""

    kind: Any
    default: Any
    comment: str


@dataclass(frozen=True)
class Notebook:
    """A notebook's file, and what can be known of it without running it."""

    path: Path
    cells: list[tuple[str, str]]  # each one's type and source
    parameters: dict[str, Parameter]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        headings = (text for kind, text in self.cells if kind == "markdown" and text[:2] == "# ")
        return next(headings, f"# {self.name}").splitlines()[0][2:]

    @property
    def code(self) -> str:
        return "\n".join(text for kind, text in self.cells if kind == "code")

    @classmethod
    def read(cls, path: Path) -> "Notebook":
        try:
            cells = json.loads(path.read_bytes())["cells"]
            texts = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
            tagged = ["parameters" in cell["metadata"].get("tags", ()) for cell in cells]
        except (ValueError, KeyError, TypeError) as error:
            raise DataError(f"{path}: not a Jupyter notebook ({error})") from None
        declared = texts[tagged.index(True)][1] if any(tagged) else ""
        return cls(path, texts, _read_parameters(path, declared))

    def settle(self, profile: str, settings: Mapping[str, object]) -> dict[str, Any]:
        """The values to run with: the defaults, under the profile's, under `settings`."""
        chosen, declared = _profile_values(self, profile) | dict(settings), self.parameters
        try:
            return {n: convert(n, chosen.get(n, p.default), p.kind) for n, p in declared.items()}
        except ParameterError as error:
            raise ParameterError(f"{self.name}: {error}") from None


def find_notebooks(wanted: Sequence[str] = ()) -> list[Notebook]:
    """The notebooks meant by paths, names or the starts of names; with none, the whole suite."""
    shipped = {path.stem: path for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    paths: dict[str, Path] = {}
    for name in wanted:
        path = _find(name, shipped)
        if paths.setdefault(path.stem, path).resolve() != path.resolve():
            raise ValueError(f"{path} and {paths[path.stem]} would share one results folder")
    return [Notebook.read(path) for path in (paths or shipped).values()]


def check_names(names: Iterable[str], notebooks: Sequence[Notebook]) -> None:
    """Refuse a name that is no notebook's parameter, and suggest the nearest."""
    known = {name for notebook in notebooks for name in notebook.parameters} - {OUT_DIR}
    for name in names:
        if name == OUT_DIR:
            raise ParameterError(f"the runner sets {OUT_DIR} itself: use --out")
        if name not in known:
            owner = f"{notebooks[0].name} has no" if len(notebooks) == 1 else "no notebook has a"
            raise ParameterError(f"{owner} parameter {name!r}; {_suggestion(name, known)}")


def _find(name: str, shipped: Mapping[str, Path]) -> Path:
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name)
    start = name.removesuffix(".ipynb")
    matches = [stem for stem in shipped if stem.startswith(start.zfill(2))]
    if len(matches) != 1:
        raise ValueError(f"there is no notebook {name!r}; {_suggestion(start, shipped)}")
    return shipped[matches[0]]


def _suggestion(name: str, known: Iterable[str]) -> str:
    choices = sorted(map(str, known))
    nearest = difflib.get_close_matches(str(name), choices, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from: {', '.join(choices)}"


def _profile_values(notebook: Notebook, profile: str) -> dict[str, object]:
    beside = notebook.path.with_name(PROFILES_FILE)
    path = beside if beside.exists() else NOTEBOOKS / PROFILES_FILE
    try:
        profiles = dict(yaml.safe_load(path.read_bytes()))
        values = dict((profiles.get(profile) or {}).get(notebook.name) or {})
        if profile not in profiles:
            raise ParameterError(f"no profile {profile!r}; {_suggestion(profile, profiles)}")
        check_names(values, [notebook])
    except ParameterError as error:
        raise ParameterError(f"{path}: {error}") from None
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise DataError(f"{path}: expected profile, notebook, then parameters ({error})") from None
    return values


def _read_parameters(path: Path, source: str) -> dict[str, Parameter]:
    # Papermill's own inspection misses `int | None` and any line with a second "=".
    parameters = {}
    lines = source.encode().splitlines()  # ast counts columns in bytes
    try:
        for statement in ast.parse(source).body:
            rest = lines[(statement.end_lineno or 0) - 1][statement.end_col_offset :].decode()
            match statement:
                case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                    kind = _annotated_type(annotation)
                case ast.Assign([ast.Name(name)], value):
                    kind = _type_of(_literal(value))
                case ast.ImportFrom("typing"):
                    continue
                case _:
                    raise ValueError(f"`{ast.unparse(statement)}` is not an assignment")
            parameters[name] = Parameter(kind, _literal(value), rest.strip("# "))
    except (SyntaxError, ValueError) as error:
        raise ParameterError(f"{path}: in the parameters cell, {error}") from None
    return parameters


def _literal(value: ast.expr) -> Any:
    try:
        return ast.literal_eval(value)
    except ValueError:
        raise ValueError(
            f"`{ast.unparse(value)}` is not a literal, and would not follow the values "
            "that a run sets; compute it in a later cell"
        ) from None


def _annotated_type(node: ast.expr) -> Any:
    match node:
        case ast.Constant(None):
            return NoneType
        case ast.Name(name) if name in SCALARS:
            return SCALARS[name]
        case ast.Subscript(ast.Name("list"), item):
            return GenericAlias(list, _annotated_type(item))
        case ast.Subscript(ast.Name("Optional"), item):
            return _annotated_type(item) | NoneType
        case ast.BinOp(left, ast.BitOr(), right):
            return _annotated_type(left) | _annotated_type(right)
    raise ValueError(f"`{ast.unparse(node)}` is not int, float, bool, str, a list or Optional")


def _type_of(default: object) -> Any:
    if isinstance(default, list | tuple) and default:
        return GenericAlias(list, _type_of(default[0]))
    if not isinstance(default, int | float | str):
        raise ValueError(f"the default {default!r} shows no type; annotate the parameter")
    return type(default)

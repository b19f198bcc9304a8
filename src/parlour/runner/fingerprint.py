"""A digest of everything that a notebook's results depend on, to tell when they are stale."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from parlour._moved import MOVED
from parlour.runner.notebooks import OUT_DIR, RESULTS_DIR, Notebook
from parlour.study.paths import DATA, PACKAGE, REFERENCE
from parlour.study.record.claims import CLAIMS_FILE

_SUBPACKAGES = ("study", "ccnn", "bridge", "congkak", "experiments")


def fingerprint(notebook: Notebook, values: Mapping[str, Any]) -> str:
    """Changes with the notebook, its parameters, the files they name, and its code and data."""
    used = _subpackages(notebook.code)
    files = [notebook.path, *_data_files(used, notebook.code)]
    for name in sorted(used):
        files += _files_in(PACKAGE / name)
    for name, value in values.items():
        if name == RESULTS_DIR:
            for folder in (Path(value or REFERENCE), REFERENCE):
                claims = sorted(folder.glob(f"*/{CLAIMS_FILE}"))
                files += [path for path in claims if path.parent.name != notebook.name]
        elif name.endswith("_path") and value:
            files += _files_in(Path(value))
    settings = {name: value for name, value in values.items() if name not in (OUT_DIR, RESULTS_DIR)}
    digest = hashlib.sha256(json.dumps([settings, _environment()], sort_keys=True).encode())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _subpackages(code: str) -> set[str]:
    """Those that `code` imports, and those that they do. A doubtful import counts as all."""
    if re.search(r"^\s*(from parlour import|import parlour\s*$)", code, re.MULTILINE):
        return set(_SUBPACKAGES)
    found: set[str] = set()
    for old, new in MOVED.items():
        if old.rpartition(".")[2] in code:
            code += "".join(f"\nparlour.{path}" for path in new.split())
    while fresh := {name for name in _SUBPACKAGES if f"parlour.{name}" in code} - found:
        found |= fresh
        code = "".join(map(_source, fresh))
    return found


def _data_files(used: Iterable[str], code: str) -> Iterator[Path]:
    """Every shipped data file, but for those that only unused subpackages name."""
    own = code + "".join(map(_source, used))
    everything = "".join(map(_source, _SUBPACKAGES))
    for path in sorted(DATA.glob("*.*")):
        if path.suffix != ".md" and (path.name in own or path.name not in everything):
            yield path


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if _is_file(path) else []
    return [p for p in sorted(path.rglob("*")) if p.is_file() and "__pycache__" not in p.parts]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a hand viewer URL is too long for a file name
        return False


def _source(subpackage: str) -> str:
    return "".join(path.read_text("utf-8") for path in (PACKAGE / subpackage).rglob("*.py"))


@cache
def _environment() -> list[str]:
    # The folders' names hold the versions, and are far quicker to read than the metadata.
    installed = (path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    return sorted({sys.version, *installed})

"""Comparing a run with the reference results."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path

from parlour.study.files import load_json
from parlour.study.record.claims import Claim, load_claims
from parlour.study.record.results_folder import RUN_FILE

_SHOWN = 5  # differences listed for one table
_ROUNDING = 1e-6  # relative; tables are written to eight digits


def compare(reference: Path, fresh: Path) -> list[str]:
    """How one notebook's `fresh` results depart from its `reference`, a line for each."""
    old, new = (load_json(folder / RUN_FILE, "run", 1) for folder in (reference, fresh))
    differences = [
        f"parameter {name} is {new['parameters'].get(name)!r}, and was {value!r}"
        for name, value in old["parameters"].items()
        if new["parameters"].get(name) != value
    ]
    differences += _compare_claims(load_claims(reference), load_claims(fresh))
    for name in sorted(old["tolerances"].keys() | new["tolerances"].keys()):
        file = f"tables/{name}.csv"
        if name not in old["tolerances"] or name not in new["tolerances"]:
            differences.append(f"{file} is {'new' if name in new['tolerances'] else 'missing'}")
            continue
        found = list(_compare_tables(reference / file, fresh / file, old["tolerances"][name]))
        differences += [f"{file}: {line}" for line in found[:_SHOWN]]
        if len(found) > _SHOWN:
            differences.append(f"{file}: and {len(found) - _SHOWN} more")
    return differences


def _compare_claims(reference: list[Claim], fresh: list[Claim]) -> Iterator[str]:
    remaining = {claim.id: claim for claim in fresh}
    for old in reference:
        new = remaining.pop(old.id, None)
        if new is None:
            yield f"claim {old.id} is missing"
        elif old.timed:
            continue
        elif new.verdict != old.verdict:
            yield f"claim {old.id} is '{new.verdict}', and was '{old.verdict}'"
        elif old.value and new.value:
            estimate = new.value.estimate
            if not (old.value.covers(estimate) or _close(estimate, old.value.estimate, 1e-9)):
                yield f"claim {old.id} measures {estimate:.6g}, and was {old.value:.6g}"
        elif old.value != new.value:
            yield f"claim {old.id} has {'a' if new.value else 'no'} value now"
    yield from (f"claim {name} is new" for name in remaining)


def _compare_tables(reference: Path, fresh: Path, tolerance: float) -> Iterator[str]:
    (columns, *old_rows), (new_columns, *new_rows) = _rows(reference), _rows(fresh)
    if new_columns != columns:
        yield f"the columns are {new_columns}, and were {columns}"
    elif len(new_rows) != len(old_rows):
        yield f"{len(new_rows)} rows, and there were {len(old_rows)}"
    else:
        for line, (old_row, new_row) in enumerate(zip(old_rows, new_rows, strict=True), 2):
            for column, old, new in zip(columns, old_row, new_row, strict=True):
                if old != new and not _close(old, new, tolerance):
                    moved = f"{column} is {new or 'empty'}, and was {old or 'empty'}"
                    yield f"line {line} ({old_row[0]}), {moved} (tolerance {tolerance:g})"


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def _close(first: str | float, second: str | float, tolerance: float) -> bool:
    try:
        return math.isclose(float(first), float(second), rel_tol=_ROUNDING, abs_tol=tolerance)
    except ValueError:  # text
        return False

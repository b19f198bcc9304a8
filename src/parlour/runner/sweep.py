"""One notebook over a grid of parameters, gathered into one table."""

import hashlib
import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import GenericAlias

import pandas as pd

from parlour.runner.batch import Job
from parlour.runner.notebooks import Notebook, check_names
from parlour.study.record.claims import claims_rows, load_claims
from parlour.study.record.parameters import ParameterError, convert


def plan_sweep(
    notebook: Notebook, profile: str, settings: Mapping[str, str], grid: Mapping[str, str]
) -> list[Job]:
    """A job for every combination of the grid's comma-separated values."""
    check_names([*grid, *settings], [notebook])
    axes = {}
    for name, text in grid.items():
        axes[name] = convert(name, f"[{text}]", GenericAlias(list, notebook.parameters[name].kind))
        if not axes[name]:
            raise ParameterError(f"the grid gives parameter {name} no values")
    jobs = {}
    for combination in itertools.product(*axes.values()):
        point = dict(zip(axes, combination, strict=True))
        values = notebook.settle(profile, {**settings, **point})
        # Named by content, so that a wider grid reuses the runs of a narrower one.
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
        jobs[digest] = Job(notebook, values, f"{notebook.name}-{digest[:8]}", profile)
    return list(jobs.values())


def gather_sweep(
    jobs: Sequence[Job], swept: Sequence[str], out: Path, table: str | None = None
) -> pd.DataFrame:
    """Every run's claims, or its rows of `table`, each beside the swept parameters."""
    frames = []
    for job in jobs:
        frame = _table(out / job.label, table)
        for position, name in enumerate(swept):
            value = job.values[name]
            column = f"{name} (parameter)" if name in frame else name
            frame.insert(position, column, json.dumps(value) if isinstance(value, list) else value)
        frames.append(frame.assign(run=job.label))
    return pd.concat(frames, ignore_index=True)


def _table(folder: Path, name: str | None) -> pd.DataFrame:
    if name is None:
        return pd.DataFrame(claims_rows(load_claims(folder))).rename(columns={"id": "claim"})
    paths = {path.stem: path for path in sorted(folder.glob("t*/*.csv"))}  # tables and timings
    if name not in paths:
        raise ValueError(f"{folder} has no table {name!r}; choose from: {', '.join(paths)}")
    return pd.read_csv(paths[name], keep_default_na=False, na_values=[""])

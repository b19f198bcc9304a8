"""Running notebooks side by side, and publishing each one's results once it has succeeded."""

import math
import os
import shutil
import sys
import time
import uuid
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from parlour.runner.fingerprint import fingerprint
from parlour.runner.notebooks import OUT_DIR, RESULTS_DIR, Notebook, check_names
from parlour.study.files import write_atomically
from parlour.study.parallel import BATCH_VARIABLE
from parlour.study.paths import REFERENCE
from parlour.study.record import results_folder as results
from parlour.study.record.ownership import FAILED, forget_failure, note_failure
from parlour.study.record.results_folder import LOCK_FILE, RUN_FILE, run_record

STAGING = ".parlour-running"
EXECUTED_FILE = "executed.ipynb"
_THREADED = ("MKL", "NUMBA", "OMP", "OPENBLAS")
_THREAD_LIMITS = ("LOKY_MAX_CPU_COUNT", *(f"{library}_NUM_THREADS" for library in _THREADED))


@dataclass(frozen=True)
class Job:
    """A notebook, its parameters, and the name of the results folder that it will fill."""

    notebook: Notebook
    values: dict[str, Any]
    label: str
    profile: str = "paper"
    environment: Mapping[str, str] = field(default_factory=dict)  # variables set for its kernel

    @cached_property
    def digest(self) -> str:
        """Its fingerprint, as it was before the run."""
        return fingerprint(self.notebook, self.values, self.environment)


def plan_jobs(
    notebooks: Sequence[Notebook], profile: str, settings: Mapping[str, Any]
) -> list[Job]:
    """A job for each notebook. A setting goes to all that have the parameter, and one must."""
    check_names(settings, notebooks)
    return [Job(each, each.settle(profile, settings), each.name, profile) for each in notebooks]


def run_jobs(jobs: Sequence[Job], out: Path, cores: int | None, force: bool) -> int:
    """Bring every job's results in `out` up to date, and return the exit status."""
    for job in jobs:
        results.check_replaceable(out / job.label, *(each.values for each in jobs))
    experiments = [job for job in jobs if RESULTS_DIR not in job.values]
    summaries = [
        replace(job, values=job.values | {RESULTS_DIR: job.values[RESULTS_DIR] or str(out)})
        for job in jobs
        if RESULTS_DIR in job.values
    ]
    problems = []
    try:
        for group in (experiments, summaries):
            if due := [job for job in group if _is_due(job, out, force)]:
                problems += _run_together(due, out, cores or cpu_count())
    finally:
        shutil.rmtree(out / STAGING, ignore_errors=True)
        results.remove_if_empty(out / FAILED)
    sys.stderr.writelines(problems)
    return int(bool(problems))


def _is_due(job: Job, out: Path, force: bool) -> bool:
    record = run_record(out / job.label)
    same = (record.get("fingerprint"), record.get("profile")) == (job.digest, job.profile)
    if force or not same or results.own_files(out / job.label) != set(record["files"]):
        return True
    forget_failure(out, job.label)
    _announce("unchanged", job.label)
    return False


def _run_together(jobs: list[Job], out: Path, cores: int) -> list[str]:
    """Run the jobs on `cores`, and return a message for each that failed."""
    # The slowest start first, so that the cores run out of work together.
    jobs.sort(key=lambda job: -run_record(REFERENCE / job.notebook.name).get("seconds", math.inf))
    staging, problems = out.resolve() / STAGING / uuid.uuid4().hex, []
    # By how many are left, the cores for each. `parallel_map` reads them from a file as it goes.
    shares = [str(max(cores // max(left, 1), 1)) for left in range(len(jobs) + 1)]
    limits = dict.fromkeys(_THREAD_LIMITS, shares[-1])
    limits[BATCH_VARIABLE] = str(write_atomically(staging / ".cores", shares.pop()))
    pool, (lifeline, grip) = ThreadPoolExecutor(cores), os.pipe()
    try:
        runs = {
            pool.submit(_run, job, staging / job.label, out, limits, lifeline): job.label
            for job in jobs
        }
        for run in as_completed(runs):
            if problem := run.result():
                label = runs[run]
                problem = note_failure(out, label, problem, staging / label / EXECUTED_FILE)
                problems.append(f"error: {label} failed: {problem}\n")
                _announce("FAILED", label)
            write_atomically(limits[BATCH_VARIABLE], shares.pop())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        os.close(grip)  # which ends every kernel that is still running
        pool.shutdown()
        os.close(lifeline)
    return problems


def _run(job: Job, stage: Path, out: Path, limits: dict[str, str], lifeline: int) -> str | None:
    from parlour.runner.execute import execute

    values = job.values | ({OUT_DIR: str(stage)} if OUT_DIR in job.values else {})
    environment, start = {**limits, **job.environment}, time.monotonic()
    _announce("running", job.label)
    try:
        stage.mkdir()
        problem = execute(job.notebook.path, stage / EXECUTED_FILE, values, environment, lifeline)
        if problem is None:
            seconds = round(time.monotonic() - start)
            _publish(stage, out / job.label, job, seconds)
            forget_failure(out, job.label)
            _announce("done", f"{job.label} in {seconds} s")
    except OSError as error:
        return str(error)
    return problem


def _publish(stage: Path, target: Path, job: Job, seconds: int) -> None:
    # A notebook of the user's own may keep no Experiment, or write to `out_dir` by itself.
    recorded = next(filter(run_record, stage.iterdir()), stage)
    record = run_record(recorded) or {"notebook": job.notebook.name, "parameters": job.values}
    record |= {"profile": job.profile, "seconds": seconds, "fingerprint": job.digest}
    files = {
        path.relative_to(recorded if recorded in path.parents else stage).as_posix(): path
        for path in stage.rglob("*")
        if path.is_file() and path not in (stage / LOCK_FILE, recorded / RUN_FILE)
    }
    results.replace_run(target, record, {name: path.read_bytes() for name, path in files.items()})


def _announce(status: str, text: str) -> None:
    tqdm.write(f"{status:>9}  {text}")
    sys.stdout.flush()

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
from pathlib import Path
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from parlour.runner.fingerprint import fingerprint
from parlour.runner.notebooks import OUT_DIR, RESULTS_DIR, Notebook, check_names
from parlour.runner.out_folder import STAGING, forget_failure, note_failure, remove_if_empty
from parlour.study.files import write_atomically
from parlour.study.parallel import BATCH_VARIABLE
from parlour.study.paths import REFERENCE
from parlour.study.record.ownership import FAILED
from parlour.study.record.results_folder import (
    LOCK_FILE,
    RUN_FILE,
    check_replaceable,
    own_files,
    replace_run,
    run_record,
)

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

    @property
    def expected_seconds(self) -> float:
        """What the reference run took. A notebook without one may take any time."""
        return float(run_record(REFERENCE / self.notebook.name).get("seconds", math.inf))


def plan_jobs(
    notebooks: Sequence[Notebook], profile: str, settings: Mapping[str, Any]
) -> list[Job]:
    """A job for each notebook. A setting goes to all that have the parameter, and one must."""
    check_names(settings, notebooks)
    return [Job(each, each.settle(profile, settings), each.name, profile) for each in notebooks]


def run_jobs(
    jobs: Sequence[Job], out: Path, cores: int | None = None, force: bool = False
) -> dict[str, str]:
    """Bring every job's results in `out` up to date. Returns what went wrong, by label."""
    for job in jobs:
        check_replaceable(out / job.label, *(each.values for each in jobs))
    batch = _Batch(out, cores or cpu_count(), force)
    try:
        batch.run([job for job in jobs if RESULTS_DIR not in job.values])
        batch.run([job for job in jobs if RESULTS_DIR in job.values])
    finally:
        shutil.rmtree(out / STAGING, ignore_errors=True)
        remove_if_empty(out / FAILED)
    return batch.problems


class _Batch:
    def __init__(self, out: Path, cores: int, force: bool) -> None:
        self.out, self.cores, self.force = out, cores, force
        self.problems: dict[str, str] = {}
        self._staging = out.resolve() / STAGING
        self._stopped = False

    def run(self, jobs: Sequence[Job]) -> None:
        """Start the slowest first, so that the cores run out of work together."""
        stale = self._stale(sorted(jobs, key=lambda job: -job.expected_seconds))
        if not stale:
            return
        limits = dict.fromkeys(_THREAD_LIMITS, self._share_cores(len(stale)))
        limits[BATCH_VARIABLE] = str(self._staging / "cores")
        pool, (lifeline, grip) = ThreadPoolExecutor(self.cores), os.pipe()
        try:
            runs = [pool.submit(self._run_one, *due, limits, lifeline) for due in stale]
            for done, run in enumerate(as_completed(runs), 1):
                run.result()
                self._share_cores(max(len(runs) - done, 1))
        except BaseException:
            self._stopped = True
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            os.close(grip)  # which ends every kernel that is still running
            pool.shutdown()
            os.close(lifeline)

    def _stale(self, jobs: Sequence[Job]) -> list[tuple[Job, str]]:
        stale = []
        for job in jobs:
            if RESULTS_DIR in job.values and not job.values[RESULTS_DIR]:
                job = replace(job, values=job.values | {RESULTS_DIR: str(self.out)})
            digest = fingerprint(job.notebook, job.values, job.environment)
            record = run_record(self.out / job.label)
            same = (record.get("fingerprint"), record.get("profile")) == (digest, job.profile)
            if same and not self.force and own_files(self.out / job.label) == set(record["files"]):
                forget_failure(self.out, job.label)
                _announce("unchanged", job.label)
            else:
                stale.append((job, digest))
        return stale

    def _share_cores(self, notebooks: int) -> str:
        """Say how many cores each may use now, in a file that `parallel_map` reads as it goes."""
        share = str(max(self.cores // notebooks, 1))
        write_atomically(self._staging / "cores", share)
        return share

    def _run_one(self, job: Job, digest: str, limits: dict[str, str], lifeline: int) -> None:
        from parlour.runner.execute import execute

        stage = self._staging / uuid.uuid4().hex
        values = job.values | ({OUT_DIR: str(stage)} if OUT_DIR in job.values else {})
        executed, environment = stage / EXECUTED_FILE, {**limits, **job.environment}
        start = time.monotonic()
        _announce("running", job.label)
        try:
            stage.mkdir()
            problem = execute(job.notebook.path, executed, values, environment, lifeline)
            if problem is None:
                seconds = round(time.monotonic() - start)
                notes = {"profile": job.profile, "seconds": seconds, "fingerprint": digest}
                _publish(stage, self.out / job.label, job, notes)
                forget_failure(self.out, job.label)
                _announce("done", f"{job.label} in {seconds} s")
        except OSError as error:
            problem = str(error)
        if problem and not self._stopped:
            self.problems[job.label] = note_failure(self.out, job.label, problem, executed)
            _announce("FAILED", job.label)


def _publish(stage: Path, target: Path, job: Job, notes: dict[str, Any]) -> None:
    # A notebook of the user's own may keep no Experiment, or write to `out_dir` by itself.
    recorded = next(filter(run_record, stage.iterdir()), stage)
    record = run_record(recorded) or {"notebook": job.notebook.name, "parameters": job.values}
    files = {
        path.relative_to(recorded if recorded in path.parents else stage).as_posix(): path
        for path in stage.rglob("*")
        if path.is_file() and path not in (stage / LOCK_FILE, recorded / RUN_FILE)
    }
    replace_run(target, record | notes, {name: path.read_bytes() for name, path in files.items()})


def _announce(status: str, text: str) -> None:
    tqdm.write(f"{status:>9}  {text}")
    sys.stdout.flush()

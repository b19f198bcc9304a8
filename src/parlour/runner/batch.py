"""Running notebooks side by side, and publishing each one's results once it has succeeded."""

import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from joblib import cpu_count
from tqdm import tqdm

from parlour.runner.fingerprint import fingerprint
from parlour.runner.notebooks import OUT_DIR, RESULTS_DIR, Notebook, check_names
from parlour.study.errors import DataError
from parlour.study.files import json_text, load_json, replace_folder, write_atomically
from parlour.study.parallel import BATCH_VARIABLE
from parlour.study.record.results_folder import LOCK_FILE, RUN_FILE, check_replaceable

EXECUTED_FILE = "executed.ipynb"
_FAILED = "failed"
_STAGING = ".running"
_THREADED = ("MKL", "NUMBA", "OMP", "OPENBLAS")
_THREAD_LIMITS = ("LOKY_MAX_CPU_COUNT", *(f"{library}_NUM_THREADS" for library in _THREADED))


@dataclass(frozen=True)
class Job:
    """A notebook, its parameters, and the name of the results folder that it will fill."""

    notebook: Notebook
    values: dict[str, Any]
    label: str


def plan_jobs(
    notebooks: Sequence[Notebook], profile: str, settings: Mapping[str, Any]
) -> list[Job]:
    """A job for each notebook. A setting goes to all that have the parameter, and one must."""
    check_names(settings, notebooks)
    return [Job(each, each.settle(profile, settings), each.name) for each in notebooks]


@contextmanager
def exclusive(out: Path) -> Iterator[None]:
    """Have the folder `out` to ourselves, waiting for any other run in it."""
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / LOCK_FILE)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run in {out} to finish", flush=True)
        held = lock.acquire()
    with held:
        yield


def run_jobs(
    jobs: Sequence[Job], out: Path, cores: int | None = None, force: bool = False
) -> dict[str, str]:
    """Bring every job's results in `out` up to date. Returns what went wrong, by label."""
    for job in jobs:
        check_replaceable(out / job.label)
    batch = _Batch(out, cores or cpu_count(), force)
    try:
        batch.run([job for job in jobs if RESULTS_DIR not in job.values])
        batch.run([job for job in jobs if RESULTS_DIR in job.values])
    finally:
        shutil.rmtree(out / _STAGING, ignore_errors=True)
        with suppress(OSError):
            (out / _FAILED).rmdir()  # only if it is empty
    return batch.problems


@dataclass
class _Batch:
    out: Path
    cores: int
    force: bool
    problems: dict[str, str] = field(default_factory=dict)
    stopped: bool = False

    def run(self, jobs: Sequence[Job]) -> None:
        stale: list[tuple[Job, str]] = []
        for job in jobs:
            if job.values.get(RESULTS_DIR, ...) is None:
                job = replace(job, values=job.values | {RESULTS_DIR: str(self.out)})
            digest = fingerprint(job.notebook, job.values)
            if not self.force and _is_current(self.out / job.label, digest):
                _announce("unchanged", job.label)
            else:
                stale.append((job, digest))
        slots, (lifeline, grip) = min(self.cores, len(stale)) or 1, os.pipe()
        pool, threads = ThreadPoolExecutor(slots), self.cores // slots
        try:
            for run in [pool.submit(self._run_one, *due, threads, lifeline) for due in stale]:
                run.result()
        except BaseException:
            self.stopped = True
            raise
        finally:
            os.close(grip)  # which ends every kernel that is still running
            pool.shutdown(cancel_futures=True)
            os.close(lifeline)

    def _run_one(self, job: Job, digest: str, threads: int, lifeline: int) -> None:
        from parlour.runner.execute import execute

        stage = self.out.resolve() / _STAGING / uuid.uuid4().hex
        kept = self.out / _FAILED / f"{job.label}.ipynb"
        values = job.values | ({OUT_DIR: str(stage)} if OUT_DIR in job.values else {})
        limits = dict.fromkeys(_THREAD_LIMITS, str(threads)) | {BATCH_VARIABLE: "1"}
        start = time.monotonic()
        _announce("running", job.label)
        try:
            stage.mkdir(parents=True)
            problem = execute(job.notebook.path, stage / EXECUTED_FILE, values, limits, lifeline)
            if problem is None:
                _publish(stage, self.out / job.label, job, digest)
                kept.unlink(missing_ok=True)
                _announce("done", f"{job.label} in {time.monotonic() - start:.0f} s")
                return
            if self.stopped:
                return
            if (stage / EXECUTED_FILE).exists():
                kept.parent.mkdir(exist_ok=True)
                (stage / EXECUTED_FILE).replace(kept)
                problem += f"\n  Its partial output is in {kept}"
        except OSError as error:
            problem = str(error)
        self.problems[job.label] = problem
        _announce("FAILED", job.label)


def _publish(stage: Path, target: Path, job: Job, digest: str) -> None:
    # A notebook of the user's own may keep no Experiment, and so have left no folder.
    draft = next((path.parent for path in stage.glob(f"*/{RUN_FILE}")), stage / job.label)
    draft.mkdir(exist_ok=True)
    (stage / EXECUTED_FILE).replace(draft / EXECUTED_FILE)
    record = {"notebook": job.notebook.name, "parameters": job.values}
    if (draft / RUN_FILE).exists():
        record = load_json(draft / RUN_FILE, "run", 1)
    record |= {"fingerprint": digest, "files": _sizes(draft)}
    write_atomically(draft / RUN_FILE, json_text("run", 1, record))
    replace_folder(draft, target)


def _is_current(folder: Path, digest: str) -> bool:
    try:
        record = load_json(folder / RUN_FILE, "run", 1)
    except (FileNotFoundError, DataError):
        return False
    return record.get("fingerprint") == digest and record["files"].items() <= _sizes(folder).items()


def _sizes(folder: Path) -> dict[str, int]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != RUN_FILE)
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def _announce(status: str, text: str) -> None:
    tqdm.write(f"{status:>9}  {text}")
    sys.stdout.flush()

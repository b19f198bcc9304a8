"""Running notebooks side by side, and publishing each one's results once it has succeeded."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from joblib import cpu_count
from tqdm import tqdm

from parlour.runner.fingerprint import fingerprint
from parlour.runner.notebooks import OUT_DIR, RESULTS_DIR, Notebook
from parlour.study.errors import DataError
from parlour.study.files import (
    json_text,
    load_json,
    replace_folder,
    restore_folder,
    write_atomically,
)
from parlour.study.parallel import BATCH_VARIABLE
from parlour.study.record.results_folder import LOCK_FILE, RUN_FILE, check_replaceable

EXECUTED_FILE = "executed.ipynb"
_FAILED = "failed"
_THREAD_LIMITS = (
    "LOKY_MAX_CPU_COUNT",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
)


@dataclass(frozen=True)
class Job:
    """A notebook, its parameters, and the name of the results folder that it will fill."""

    notebook: Notebook
    values: dict[str, Any]
    label: str


@contextmanager
def exclusive(out: Path) -> Iterator[None]:
    """Have the folder `out` to ourselves, waiting for any other run in it."""
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run in {out} to finish", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def run_jobs(
    jobs: Sequence[Job], out: Path, cores: int | None = None, force: bool = False
) -> dict[str, str]:
    """Bring every job's results in `out` up to date. Returns what went wrong, by label."""
    batch = _Batch(out, cores or cpu_count(), force)
    for job in jobs:
        restore_folder(out / job.label)
        check_replaceable(out / job.label)
    try:
        batch.run([job for job in jobs if RESULTS_DIR not in job.values])
        batch.run([job for job in jobs if RESULTS_DIR in job.values])
    finally:
        shutil.rmtree(batch.staging, ignore_errors=True)
        with suppress(OSError):
            (out / _FAILED).rmdir()  # only if it is empty
    return batch.problems


class _Batch:
    def __init__(self, out: Path, cores: int, force: bool) -> None:
        self.out, self.cores, self.force = out, cores, force
        self.staging = out / ".running"
        self.problems: dict[str, str] = {}
        self._children: list[subprocess.Popen[str]] = []
        self._starting = threading.Lock()
        self._stopped = False
        shutil.rmtree(self.staging, ignore_errors=True)  # left by a run that was killed

    def run(self, jobs: Sequence[Job]) -> None:
        stale, digests = [], []
        for job in jobs:
            values = dict(job.values)
            if RESULTS_DIR in values:
                values[RESULTS_DIR] = values[RESULTS_DIR] or str(self.out)
            digest = fingerprint(job.notebook, values)
            if not self.force and _is_current(self.out / job.label, digest):
                _announce("unchanged", job.label)
            else:
                stale.append(Job(job.notebook, values, job.label))
                digests.append(digest)
        if not stale:
            return
        slots = min(self.cores, len(stale))
        with ThreadPoolExecutor(slots) as pool:
            try:
                list(pool.map(self._run_one, stale, digests, repeat(self.cores // slots)))
            except BaseException:
                self._stop()
                raise

    def _stop(self) -> None:
        with self._starting:
            self._stopped = True
            for child in self._children:
                assert child.stdin is not None
                with suppress(OSError):
                    child.stdin.close()

    def _run_one(self, job: Job, digest: str, threads: int) -> None:
        stage = self.staging / uuid.uuid4().hex
        kept = self.out / _FAILED / f"{job.label}.ipynb"
        start = time.monotonic()
        try:
            stage.mkdir(parents=True)
            problem = self._execute(job, stage, threads)
            if self._stopped:
                return
            if problem is None:
                _publish(stage, self.out / job.label, job, digest)
                kept.unlink(missing_ok=True)
                _announce("done", f"{job.label} in {time.monotonic() - start:.0f} s")
                return
            if (stage / EXECUTED_FILE).exists():
                kept.parent.mkdir(exist_ok=True)
                (stage / EXECUTED_FILE).replace(kept)
                problem += f"\n  Its partial output is in {kept}"
        except OSError as error:
            problem = str(error)
        self.problems[job.label] = problem
        _announce("FAILED", job.label)

    def _execute(self, job: Job, stage: Path, threads: int) -> str | None:
        values = job.values | ({OUT_DIR: str(stage)} if OUT_DIR in job.values else {})
        order = {
            "source": str(job.notebook.path.resolve()),
            "target": str((stage / EXECUTED_FILE).resolve()),
            "parameters": values,
        }
        environment = os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads))
        environment.pop("MPLBACKEND", None)
        environment[BATCH_VARIABLE] = "1"
        log = stage / "log.txt"
        with self._starting, log.open("wb") as errors:
            if self._stopped:
                return None
            child = subprocess.Popen(
                [sys.executable, "-m", "parlour.runner.execute"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                text=True,
                start_new_session=True,  # out of a kill's reach, so that it can clean up after one
            )
            self._children.append(child)
            print(json.dumps(order), file=child.stdin, flush=True)
        _announce("running", job.label)
        layout = "{desc} {bar} {n}/{total} cells, {elapsed}"
        cells = job.notebook.n_cells
        with (
            child,
            tqdm(desc=job.label, total=cells, leave=False, disable=None, bar_format=layout) as bar,
        ):
            for line in child.stdout or ():
                message = json.loads(line)
                if "problem" in message:
                    return None if message["problem"] is None else str(message["problem"])
                bar.update(min(message["cell"], cells) - bar.n)
        return f"its process ended unexpectedly\n{log.read_text(errors='replace')[-2000:]}"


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

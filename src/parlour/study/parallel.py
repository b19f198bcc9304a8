"""Running independent tasks on this machine's cores, or on a Dask cluster."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

from parlour.study.cluster import SCHEDULER_VARIABLE, dask_backend

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_VARIABLE = "PARLOUR_BATCH"
_IN_TASK = ContextVar("in_task", default=False)  # a task must not wait for workers of its own


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    n_jobs: int = -1,
    description: str | None = None,
) -> list[Result]:
    """`[function(item) for item in items]`, computed by `n_jobs` processes (-1: every core).

    With `PARLOUR_SCHEDULER` set, the tasks go to that Dask cluster instead. A `description`
    labels a progress bar, shown when someone is watching.
    """
    return list(parallel_imap(function, items, n_jobs, description))


def parallel_imap(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    n_jobs: int = -1,
    description: str | None = None,
) -> Iterator[Result]:
    """Like `parallel_map`, but yields the results, in order, as they become ready."""
    import joblib
    from tqdm.auto import tqdm

    if n_jobs == 0:
        raise ValueError("n_jobs must be a number of workers, or -1 for every core, not 0")
    # Dask would copy a task's large arguments to one worker only, and lose them if it died.
    tasks = [joblib.delayed(partial(_run_task, function, item))() for item in items]
    backend: AbstractContextManager[object] = nullcontext()
    if len(tasks) <= 1 or _IN_TASK.get():
        n_jobs = 1
    elif address := os.environ.get(SCHEDULER_VARIABLE):
        backend, n_jobs = dask_backend(address), -1
    hidden = description is None or _IN_TASK.get() or not is_interactive()
    with backend:
        results = joblib.Parallel(n_jobs=n_jobs, return_as="generator")(tasks)
        yield from tqdm(results, description, len(tasks), leave=False, disable=hidden)


def is_interactive() -> bool:
    """Whether a person is watching: in a terminal, or in a notebook that Jupyter serves."""
    if os.environ.get(BATCH_VARIABLE):
        return False
    return "JPY_SESSION_NAME" in os.environ or sys.stderr.isatty()


def _run_task(function: Callable[[Item], Result], item: Item) -> Result:
    from threadpoolctl import threadpool_limits

    token = _IN_TASK.set(True)
    try:
        # BLAS rounds differently on different numbers of threads; results must not.
        with threadpool_limits(1):
            return function(item)
    finally:
        _IN_TASK.reset(token)

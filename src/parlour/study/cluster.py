"""Running tasks on a Dask cluster, and noticing when the cluster is lost."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

SCHEDULER_VARIABLE = "PARLOUR_SCHEDULER"
PATIENCE_SECONDS = 10
_TASKS_A_THREAD = 8  # sent ahead, so that one slow task doesn't leave the other workers idle


def run_on_cluster(address: str, tasks: Iterable[Callable[[], Result]]) -> Generator[Result]:
    """Each task's result, in order. A task carries its data, so any worker can repeat it."""
    with connect(address) as client:
        sent: deque[Any] = deque()
        for place, task in enumerate(tasks):
            sent.append(client.submit(task, pure=False, priority=-place))
            while len(sent) >= _TASKS_A_THREAD * _threads(client, address):
                yield _result(sent.popleft(), client, address)
        while sent:
            yield _result(sent.popleft(), client, address)


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at `address`, once it has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise ConnectionError(
            f"using the scheduler {address} needs Dask: install Parlour's `cluster` extra"
        ) from None
    try:
        client: Any = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ConnectionError(f"can't reach a Dask scheduler at {address}: {error}") from None
    try:
        _threads(client, address)
        yield client
    finally:
        with suppress(TimeoutError):  # a lost scheduler never says goodbye
            client.close(timeout=1)


def _result(future: Any, client: Any, address: str) -> Any:
    while True:
        try:
            return future.result(timeout=PATIENCE_SECONDS)
        except (TimeoutError, CancelledError):
            if future.status == "error":  # the task's own exception
                raise
            if future.cancelled():
                raise ConnectionError(f"lost the Dask scheduler at {address}") from None
            _threads(client, address)


def _threads(client: Any, address: str) -> int:
    """How many threads the workers have, allowing a while for the first to join."""
    for _ in range(10):
        try:
            counts = client.sync(client.scheduler.ncores, callback_timeout=PATIENCE_SECONDS)
        except (OSError, AttributeError, CancelledError):  # a closed client has no `scheduler`
            raise ConnectionError(f"lost the Dask scheduler at {address}") from None
        if counts:
            return sum(counts.values())
        time.sleep(PATIENCE_SECONDS / 10)
    raise ConnectionError(
        f"the Dask scheduler at {address} has no workers: start `dask worker {address}`"
    )

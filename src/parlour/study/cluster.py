"""Handing joblib's work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from distributed import Client

SCHEDULER_VARIABLE = "PARLOUR_SCHEDULER"
PATIENCE_SECONDS = 10


@contextmanager
def dask_backend(address: str) -> Iterator[None]:
    """Send joblib's tasks to the scheduler at `address` while the block runs."""
    import joblib

    with connect(address), joblib.parallel_config(backend="dask"):
        yield


def connect(address: str) -> "Client":
    """A client of the scheduler at `address`, once it has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise ConnectionError(
            f"using the scheduler {address} needs Dask: install Parlour's `cluster` extra"
        ) from None
    try:
        client = Client(address, timeout=PATIENCE_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ConnectionError(f"can't reach a Dask scheduler at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except TimeoutError:
        client.close()  # type: ignore[no-untyped-call]
        raise ConnectionError(
            f"the Dask scheduler at {address} has no workers: start `dask worker {address}`"
        ) from None
    return client

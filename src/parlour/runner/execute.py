"""The child process that runs one notebook under papermill.

It reads a job as one line of JSON, and prints a line for each cell that has run. When its
standard input closes, as it does however the runner dies, it takes the kernel and the kernel's
workers down with it.
"""

import json
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

_LONGEST_SOCKET_FOLDER = 80  # a Unix socket's whole path has about 100 bytes


def execute(
    source: str, target: str, parameters: dict[str, Any], scratch: Path, tell: Callable[..., None]
) -> str | None:
    """Run the notebook `source` into `target`. Returns what went wrong, or None."""
    # jsonschema loads this optional URL checker if it can, which takes seconds, to no purpose here.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    import papermill
    import zmq
    from jupyter_client.kernelspec import KernelSpec
    from jupyter_client.manager import AsyncKernelManager
    from nbclient.exceptions import DeadKernelError

    use_ipc = zmq.has("ipc") and len(os.fsencode(scratch)) < _LONGEST_SOCKET_FOLDER
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]

    class OwnKernel(AsyncKernelManager):
        """Runs on this interpreter, whatever kernels are registered, and needs no ports."""

        def __init__(self, **options: Any) -> None:
            super().__init__(connection_file=str(scratch / "kernel.json"), **options)
            self._kernel_spec = KernelSpec(argv=launch, language="python")
            if use_ipc:
                self.transport, self.ip = "ipc", str(scratch / "socket")

    finished = []

    def on_cell_executed(cell_index: int, **_: Any) -> None:
        finished.append(cell_index)
        tell(cell=cell_index)

    os.environ["IPYTHONDIR"] = str(scratch)  # users' start-up files must not change results
    try:
        notebook = papermill.execute_notebook(
            # Papermill would fill in {braces} in a plain string.
            Path(source.replace("{", "{{").replace("}", "}}")),
            Path(target.replace("{", "{{").replace("}", "}}")),
            parameters,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=180,
            kernel_manager_class=OwnKernel,
            shutdown_kernel="immediate",
            on_cell_executed=on_cell_executed,
        )
    except papermill.PapermillExecutionError as error:
        return _in_cell(error.exec_count, error.source, f"{error.ename}: {error.evalue}")
    except DeadKernelError:
        return f"the kernel died in cell [{len(finished) + 1}]; was it out of memory?"
    for cell in notebook.cells:
        # Papermill takes sys.exit(0) for success, and skips the cells after it.
        if any(output.output_type == "error" for output in cell.get("outputs", ())):
            return _in_cell(cell.execution_count, cell.source, "it stopped the notebook early")
        if cell.cell_type == "code" and cell.source.strip() and not cell.execution_count:
            return _in_cell(len(finished) + 1, cell.source, "it did not run")
    return None


def _in_cell(number: int, source: str, problem: str) -> str:
    return f"cell [{number}] `{source.strip().splitlines()[0]}`: {problem}"


def _watch(scratch: Path, finished: threading.Event) -> None:
    """Wait for the end of the job or of the runner, then leave nothing running."""
    started: set[psutil.Process] = set()  # workers outlive a dead kernel, so note them early
    while not finished.wait(1):
        started.update(psutil.Process().children(recursive=True))
    for process in started.union(psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def main() -> None:
    """Run the job on standard input, and print how it ended."""
    job = json.loads(sys.stdin.readline())
    scratch = Path(tempfile.mkdtemp(prefix="parlour-"))
    finished = threading.Event()

    # The kernel inherits standard output, and must not write into our messages.
    messages = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def tell(**message: object) -> None:
        print(json.dumps(message), file=messages, flush=True)

    def await_runner() -> None:
        os.read(sys.stdin.fileno(), 1)
        finished.set()

    threading.Thread(target=await_runner, daemon=True).start()
    watcher = threading.Thread(target=_watch, args=(scratch, finished))
    watcher.start()
    try:
        try:
            problem = execute(**job, scratch=scratch, tell=tell)
        except Exception as error:  # a full disk, a kernel that can't start
            problem = f"{type(error).__name__}: {error}"
        tell(problem=problem)
    finally:
        finished.set()
        watcher.join()


if __name__ == "__main__":
    main()

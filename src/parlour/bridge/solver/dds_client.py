"""The child processes in which DDS runs.

DDS keeps its search in globals, and can't be told to stop. So each thread that is solving has a
process to itself, and an interrupt kills it. A process is kept for the next question.
"""

import atexit
import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from queue import LifoQueue
from subprocess import PIPE, Popen
from typing import Any


class _Pool:
    """A place for a process on each core. A place is empty until a question needs it."""

    def __init__(self) -> None:
        self.seconds, self.interrupts = 0.0, 0
        self.idle: LifoQueue[Popen[bytes] | None] = LifoQueue()
        for _ in range(os.cpu_count() or 1):
            self.idle.put(None)


def ask(job: str, *arguments: object) -> Any:
    """The answer of a function of `dds_server`."""
    pool, is_main = _pool(os.getpid()), threading.current_thread() is threading.main_thread()
    interrupts, server = pool.interrupts, pool.idle.get()
    try:
        if pool.interrupts != interrupts and not is_main:
            raise KeyboardInterrupt  # Ctrl-C came while this thread was waiting
        if server is None or server.poll() is not None:
            script, packages = Path(__file__).with_name("dds_server.py"), distribution("endplay")
            command = [sys.executable, "-P", "-S", str(script), str(packages.locate_file(""))]
            server = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
            atexit.register(_stop, server)
        assert server.stdin and server.stdout and server.stderr
        with suppress(BrokenPipeError):  # it has died, and the silence below will say so
            os.write(server.stdin.fileno(), json.dumps([job, *arguments]).encode() + b"\n")
        if not (line := server.stdout.readline()):
            if server.wait() == -signal.SIGINT:
                pool.interrupts += 1
                raise KeyboardInterrupt  # Python itself tells only the main thread
            cause = server.stderr.read().decode().strip() or f"status {server.returncode}"
            raise RuntimeError(f"the double dummy solver stopped: {cause}")
        answer, seconds = json.loads(line)
        pool.seconds += seconds
        return answer
    except BaseException:
        _stop(server)
        raise
    finally:
        pool.idle.put(server)


def cpu_time() -> float:
    """`time.process_time`, plus the processor time of the solver's answers."""
    return time.process_time() + _pool(os.getpid()).seconds


@cache
def _pool(pid: int) -> _Pool:
    return _Pool()  # by pid, so that a forked process gets its own


def _stop(server: "Popen[bytes] | None") -> None:
    if server:
        with server:
            server.kill()

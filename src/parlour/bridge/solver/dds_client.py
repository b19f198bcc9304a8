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
from importlib.util import find_spec
from pathlib import Path
from queue import LifoQueue
from subprocess import PIPE, Popen
from typing import Any


class _Server:
    """One process, started when a question needs it."""

    def __init__(self) -> None:
        self._process: Popen[bytes] | None = None
        self._clock = 0.0
        self.seconds = 0.0
        self.interrupts = 0
        atexit.register(self.stop)

    def ask(self, question: bytes) -> Any:
        try:
            process = self._running()
            assert process.stdin and process.stdout and process.stderr
            with suppress(BrokenPipeError):  # it has died, and the silence below will say so
                os.write(process.stdin.fileno(), question)
            if not (line := process.stdout.readline()):
                if process.wait() == -signal.SIGINT:
                    self.interrupts += 1
                    raise KeyboardInterrupt  # Python itself tells only the main thread
                cause = process.stderr.read().decode().strip() or f"status {process.returncode}"
                raise RuntimeError(f"the double dummy solver stopped: {cause}")
            answer, clock = json.loads(line)
        except BaseException:
            self.stop()
            raise
        self.seconds, self._clock = self.seconds + clock - self._clock, clock
        return answer

    def stop(self) -> None:
        process, self._process, self._clock = self._process, None, 0.0
        if process is not None:
            with process:
                process.kill()

    def _running(self) -> "Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.stop()
            endplay = find_spec("endplay")
            if endplay is None or endplay.origin is None:
                raise ModuleNotFoundError("the double dummy solver needs the package endplay")
            script, folder = Path(__file__).with_name("dds_server.py"), Path(endplay.origin)
            command = [sys.executable, "-P", "-S", str(script), str(folder.parents[1])]
            self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        return self._process


def ask(job: str, *arguments: object) -> Any:
    """The answer of a function of `dds_server`."""
    servers, idle = _pool(os.getpid())
    interrupts = [each.interrupts for each in servers]
    server = idle.get()
    try:
        missed = interrupts != [each.interrupts for each in servers]
        if missed and threading.current_thread() is not threading.main_thread():
            raise KeyboardInterrupt  # Ctrl-C came while this thread was waiting
        return server.ask(json.dumps([job, *arguments]).encode() + b"\n")
    finally:
        idle.put(server)


def cpu_time() -> float:
    """`time.process_time`, plus the processor time of the solver's answers."""
    return time.process_time() + sum(server.seconds for server in _pool(os.getpid())[0])


@cache
def _pool(pid: int) -> tuple[list[_Server], LifoQueue[_Server]]:
    """A server for each core, and those that are idle. A forked process gets its own."""
    servers = [_Server() for _ in range(os.cpu_count() or 1)]
    idle: LifoQueue[_Server] = LifoQueue()
    for server in servers:
        idle.put(server)
    return servers, idle

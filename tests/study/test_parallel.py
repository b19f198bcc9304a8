import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

BUSY = """\
import os, time
from parlour.study import parallel_map

def work(seconds):
    open(f"{{os.getpid()}}.pid", "w").close()
    time.sleep(seconds)

try:
    parallel_map(work, [{seconds}] * 100_000, n_jobs={n_jobs})
except KeyboardInterrupt:
    print("stopped", flush=True)
    input()
"""


@pytest.mark.parametrize(("n_jobs", "seconds"), [(1, 0.005), (2, 600)])
def test_an_interrupt_ends_the_map_and_its_workers(tmp_path, n_jobs, seconds):
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    command = [sys.executable, "-c", script + BUSY.format(n_jobs=n_jobs, seconds=seconds)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        try:
            while len(pids := {int(path.stem) for path in tmp_path.glob("*.pid")}) < n_jobs:
                assert process.poll() is None
                time.sleep(0.05)
            os.kill(process.pid, signal.SIGINT)
            assert process.stdout.readline() == "stopped\n"
            assert not any(map(psutil.pid_exists, pids - {process.pid}))
        finally:
            process.communicate("\n")

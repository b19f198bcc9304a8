"""Threads, interrupts and kills, each tried on a Python process of its own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from parlour.bridge import load_deals, solve
from parlour.bridge.solver import cpu_time

PRELUDE = """
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C
from concurrent.futures import ThreadPoolExecutor
from parlour.bridge import *
from parlour.bridge.solver import par, solve_contract
FREAK = Deal.from_pbn("N:Q853.AJ962.KT74. AJ962.KT74..Q853 KT74..Q853.AJ962 .Q853.AJ962.KT74")
SOLID = Deal.from_pbn("N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432")
"""
PATIENCE = 30  # seconds; far above the time to stop, and far below the freak deal's


@contextmanager
def python(code):
    command = [sys.executable, "-u", "-c", PRELUDE + code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def searching(pid):
    """The solver's processes under `pid` that have been at work for a while."""
    with suppress(psutil.Error):
        return [
            child
            for child in psutil.Process(pid).children(recursive=True)
            if "dds_server" in " ".join(child.cmdline()) and child.cpu_times().user > 0.3
        ]


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_threads_can_make_their_first_calls_together():
    code = """
deals, start = load_deals(n=1), threading.Barrier(4)
calls = [
    lambda: (solve(deals) == deals.tricks).all(),
    lambda: solve(SOLID)[0, 0, 0] == 13,
    lambda: solve_contract(deals, Strain.H, Seat.E)[0] == deals.tricks[0, 1, 1],
    lambda: par(SOLID).score == 1510,
]
print(all(ThreadPoolExecutor(4).map(lambda call: (start.wait(), call())[1], calls)))
"""
    with python(code) as process:
        assert process.communicate(timeout=2 * PATIENCE)[0] == "True\n"
        assert process.returncode == 0


@pytest.mark.parametrize(
    ("call", "send"),
    [
        ("solve(FREAK)", os.kill),
        ("solve([FREAK] * 21, n_jobs=2)", os.killpg),
        ("ThreadPoolExecutor().submit(solve, FREAK).result()", os.killpg),
    ],
)
def test_ctrl_c_ends_a_search_and_the_next_call_works(call, send):
    code = f"try: {call}\nexcept KeyboardInterrupt: print(par(SOLID).score)"
    with python(code) as process:
        servers = wait_for(lambda: searching(process.pid))
        send(process.pid, signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[0] == "1510\n"
        wait_for(lambda: all(map(ended, servers)))


def test_jupyters_interrupt_ends_a_search():
    kernel, client = start_new_kernel()
    stop = "KeyboardInterrupt"
    try:
        client.execute(PRELUDE + "solve(FREAK)", stop_on_error=False)
        servers = wait_for(lambda: searching(kernel.provisioner.pid))
        kernel.interrupt_kernel()
        wait_for(lambda: client.get_shell_msg(timeout=PATIENCE)["content"].get("ename") == stop)
        assert all(map(ended, servers))
        reply = client.execute("assert par(SOLID).score == 1510", reply=True, timeout=PATIENCE)
        assert reply["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    ("call", "stop"),
    [
        ("solve(FREAK)", signal.SIGKILL),
        ("solve([FREAK] * 21, n_jobs=2)", signal.SIGKILL),
        ("solve([FREAK] * 21, n_jobs=2)", signal.SIGTERM),
    ],
)
def test_no_worker_or_search_outlives_a_caller_that_is_killed(call, stop):
    with python(call) as process:
        wait_for(lambda: searching(process.pid))
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        wait_for(lambda: all(map(ended, children)))


def test_ctrl_c_also_stops_threads_that_were_waiting_for_a_solver():
    code = """
os.cpu_count = lambda: 1
par(SOLID)
runs = [ThreadPoolExecutor().submit(solve, FREAK) for _ in range(3)]
try: threading.Event().wait()
except KeyboardInterrupt: print(*(type(run.exception()).__name__ for run in runs))
print(ThreadPoolExecutor().submit(par, SOLID).result().score)
"""
    with python(code) as process:
        wait_for(lambda: searching(process.pid))
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=PATIENCE)[0]
    assert said.split() == ["KeyboardInterrupt"] * 3 + ["1510"]


def test_a_solver_that_is_killed_is_an_error_and_is_replaced():
    code = "try: solve(FREAK)\nexcept RuntimeError as error: print(error, par(SOLID).score)"
    with python(code) as process:
        wait_for(lambda: searching(process.pid))[0].kill()
        said = process.communicate(timeout=PATIENCE)[0]
    assert said == "the double dummy solver stopped: status -9 1510\n"


def test_a_forked_process_does_not_share_its_parents_solver():
    code = """
table = solve(SOLID)
child = os.fork()
right = all(par(table, "N", "All" if child else "None").score == (2210 if child else 1510)
            for _ in range(200))
if not child:
    raise SystemExit(not right)
print(right, os.wait()[1], par(table).score)
"""
    with python(code) as process:
        assert process.communicate(timeout=PATIENCE)[0] == "True 0 1510\n"


def test_the_solvers_work_shows_on_its_clock():
    before = cpu_time() - time.process_time()
    solve(load_deals(n=1))
    assert cpu_time() - time.process_time() > before + 0.001

"""Measuring and reporting, for the benchmark scripts beside this one."""

import subprocess
import sys
import time
from collections.abc import Callable

import psutil


def cpu_seconds(function: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time that `function` took in `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = _processor_time()
        function()
        times.append(_processor_time() - start)
    return min(times)


def _processor_time() -> float:
    # The solver works in a process of its own.
    helpers = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(helper.cpu_times()[:2]) for helper in helpers)


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a fresh Python process that runs `code`."""
    # On Linux ru_maxrss starts at the parent's size, so a small process stands in between.
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run([sys.executable, '-c', sys.argv[1]], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = subprocess.check_output([sys.executable, "-c", launcher, code], text=True)
    return int(output.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)


def report(
    name: str,
    value: float,
    unit: str = "",
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    detail: str = "",
) -> None:
    """Print one measurement, and whether it meets its target."""
    met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
    limits = (("≥", at_least), ("≤", at_most))
    target = ", ".join(f"{sign} {limit:,g}" for sign, limit in limits if limit is not None)
    status = ("met" if met else "MISSED") if target else ""
    figure = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    notes = "; ".join(filter(None, [target and f"target {target}", detail]))
    print(f"{status:>7}  {name}: {figure} {unit}" + (f"  ({notes})" if notes else ""), flush=True)


def skip(name: str, why: str) -> None:
    """Say that a measurement could not be made here."""
    print(f"skipped  {name}: {why}", flush=True)

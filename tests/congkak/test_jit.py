import subprocess
import sys

import numba

from parlour.congkak.engine import jit

EVERY_KERNEL = """
from parlour.congkak import *
from parlour.congkak.agents import Champion, MinMax
from parlour.congkak.widget.animation import frames
from parlour.experiments.congkak_win_rates.random_play import random_rounds

start = Position.start()
perft(start, 3), banking_line(start, 50), search(Position.start(Rules.kalah(6, 1)))
frames(start, 3), random_rounds(Rules(), 2), play_match(Champion(500), MinMax(3))
"""
REPORT = """
import sys
from numba.core.dispatcher import Dispatcher

modules = [module for name, module in sys.modules.items() if "congkak.engine" in name]
kernels = {k for module in modules for k in vars(module).values() if isinstance(k, Dispatcher)}
print(sum(k.stats.cache_misses.total() for k in kernels), sum(len(k.signatures) for k in kernels))
"""


def test_a_second_process_compiles_nothing():
    exec(EVERY_KERNEL, {})
    output = subprocess.check_output([sys.executable, "-c", EVERY_KERNEL + REPORT], text=True)
    compiled, loaded = map(int, output.split())
    assert compiled == 0
    assert loaded >= 10


def test_kernels_run_where_no_cache_can_be_written(monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)

    def double(number):
        return 2 * number

    kernel = jit.kernel(double)
    assert (kernel(21), kernel.stats.cache_path) == (42, None)

import subprocess
import sys

# Each call runs once small, to compile it, and then at a size that would take hours.
SCRIPT = """
import os, signal, threading
import numpy as np
from parlour.congkak import *
from parlour.congkak.agents import *
from parlour.congkak.analysis.learned_value import Evaluation

signal.signal(signal.SIGINT, signal.default_int_handler)
start, rng, ENDLESS = Position.start(), np.random.default_rng(0), 1 << 60
boards = rng.integers(8, size=(20_000, 2, 7), dtype=np.uint8)
calls = {
    "perft": lambda big: perft(start, 20 if big else 2),
    "depth": lambda big: search(start, 40 if big else 2, ENDLESS),
    "exact": lambda big: search(Position.start(Rules.kalah(6, 9 if big else 1)), None, ENDLESS),
    "line": lambda big: banking_line(start, 98 if big else 9, max_nodes=ENDLESS),
    "outcome": lambda big: outcome(Position.start(Rules.kalah(6, 9 if big else 1)), ENDLESS),
    "opening": lambda big: solve_opening(Rules.kalah(6, 9 if big else 1), ENDLESS),
    "Champion": lambda big: Champion(ENDLESS if big else 99).analyse(Position.start(Rules(9, 9))),
    "race": lambda big: Champion(ENDLESS if big else 999).analyse(Match.start().position),
    "fit": lambda big: Evaluation.fit(boards, boards[:, 0, 0], epochs=10**6 if big else 1),
}
for name, call in calls.items():
    call(False)
    threading.Timer(0.15, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        call(True)
    except KeyboardInterrupt:
        print(name)
print(perft(start, 4))
"""


def test_ctrl_c_stops_every_long_call_and_leaves_the_engine_working():
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True, timeout=300)
    names = "perft depth exact line outcome opening Champion race fit"
    assert " ".join(output.split()) == f"{names} 1406"

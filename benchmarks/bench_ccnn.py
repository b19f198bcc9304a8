"""The cascade's speed and accuracy beside FANN's; scaling; memory."""

import ctypes
import ctypes.util
import tempfile
from pathlib import Path

import numpy as np
from harness import cpu_seconds, peak_megabytes, report, skip
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from threadpoolctl import threadpool_limits

from parlour.bridge import Seat, Strain, load_deals, random_deals
from parlour.bridge.encodings import TRICK_STEP, owner, scale_tricks
from parlour.ccnn import CascadeCorrelationRegressor

UNITS, POOL, TRAIN, TEST = 10, 8, 5_000, 2_500
FANN_LINEAR, FANN_TANH, FANN_LINEAR_ERROR = 0, 5, 0  # from fann_data.h

MILLION_ROWS = """
import numpy as np
from threadpoolctl import threadpool_limits
from parlour.ccnn import CascadeCorrelationRegressor
X = np.random.default_rng(0).normal(size=(1_000_000, 52))
y = X[:, 0] * X[:, 1] + np.abs(X[:, 2])
with threadpool_limits(1):
    CascadeCorrelationRegressor(early_stopping=False).fit(X, y).predict(X)
"""


class Fann:
    """FANN's cascade, with tanh candidates, a linear output and otherwise its own defaults."""

    def __init__(self, library, X, y):
        self._library = ctypes.CDLL(library)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rows")
            header = f"{len(X)} {X.shape[1]} 1"
            np.savetxt(path, np.column_stack([X, y]), fmt="%.7g", header=header, comments="")
            self._rows = self._new("read_train_from_file", bytes(path))
        self._layers = (ctypes.c_uint * 2)(X.shape[1], 1)

    def fit(self):
        self._net = self._new("create_shortcut_array", 2, self._layers)
        self._call("set_activation_function_output", FANN_LINEAR)
        self._call("set_train_error_function", FANN_LINEAR_ERROR)
        self._call("set_cascade_activation_functions", (ctypes.c_int * 1)(FANN_TANH), 1)
        self._call("set_cascade_activation_steepnesses", (ctypes.c_float * 1)(1.0), 1)
        self._call("set_cascade_num_candidate_groups", POOL)
        before = self._call("get_total_neurons")
        self._call("cascadetrain_on_data", self._rows, UNITS, 0, ctypes.c_float(0))
        grown = self._call("get_total_neurons") - before, self._call("get_cascade_num_candidates")
        if grown != (UNITS, POOL):
            raise RuntimeError(f"FANN's units and pool were {grown}, not {(UNITS, POOL)}")

    def predict(self, X):
        self._library.fann_run.restype = ctypes.POINTER(ctypes.c_float)
        return [self._call("run", row.ctypes.data_as(ctypes.c_void_p))[0] for row in X]

    def _call(self, name, *arguments):
        return getattr(self._library, f"fann_{name}")(self._net, *arguments)

    def _new(self, name, *arguments):
        function = getattr(self._library, f"fann_{name}")
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))


def main():
    deals = load_deals(n=TRAIN + TEST)
    X, y = owner(deals), scale_tricks(deals.tricks[:, Strain.S, Seat.S])
    train = X[:TRAIN], y[:TRAIN]

    def rmse(model):
        return root_mean_squared_error(y[TRAIN:], model.predict(X[TRAIN:])) / TRICK_STEP

    ours = CascadeCorrelationRegressor(UNITS, n_candidates=POOL, early_stopping=False)
    our_seconds = cpu_seconds(lambda: ours.fit(*train), repeats=5)
    if library := ctypes.util.find_library("floatfann"):
        fann = Fann(library, *train)
        seconds = cpu_seconds(fann.fit, repeats=2)
        detail = f"{our_seconds:.3f} s against {seconds:.2f} s"
        report("cascade speed", seconds / our_seconds, "× FANN", at_least=50, detail=detail)
        mean = np.mean([rmse(ours.set_params(random_state=s).fit(*train)) for s in range(10)])
        detail = f"mean of 10 seeds, {mean:.3f} tricks against {rmse(fann):.3f}"
        report("cascade test RMSE", mean / rmse(fann), "× FANN", at_most=1.02, detail=detail)
    else:
        skip("cascade against FANN", "libfann is not installed (on Debian: apt install libfann2)")

    linear = rmse(LinearRegression().fit(*train))
    worst = max(rmse(CascadeCorrelationRegressor(random_state=s).fit(*train)) for s in range(10))
    detail = f"worst of 10 seeds, {worst:.3f} tricks against {linear:.3f}"
    report("default cascade test RMSE", worst / linear, "× linear", at_most=1.01, detail=detail)

    # Below 25,000 rows the number of steps is fixed, which would flatter the ratio.
    inputs = owner(random_deals(300_000))
    target = np.abs(inputs[:, :13].sum(axis=1)) + inputs[:, 25] * inputs[:, 38]
    small = cpu_seconds(lambda: ours.fit(inputs[:30_000], target[:30_000]))
    large = cpu_seconds(lambda: ours.fit(inputs, target), repeats=2)
    detail = f"{small:.2f} s for 30,000 rows, {large:.2f} s for 300,000"
    report("cascade time for ten times the rows", large / small, "×", at_most=12, detail=detail)

    detail = "25 units; includes the 416 MB of inputs"
    megabytes = peak_megabytes(MILLION_ROWS)
    report("cascade memory for 1,000,000 rows", megabytes, "MB", at_most=2000, detail=detail)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

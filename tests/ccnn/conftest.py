import numpy as np
import pytest


@pytest.fixture(params=["fast", "momentum", "quickprop"])
def solver(request):
    return request.param


@pytest.fixture
def curved():
    """300 rows of 3 inputs, and a target that no plane fits."""
    X = np.random.default_rng(0).uniform(-2, 2, size=(300, 3))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2]

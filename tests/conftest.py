import os

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("Agg")
os.environ.pop("PARLOUR_SCHEDULER", None)

settings.register_profile("parlour", derandomize=True, deadline=None, database=None)
settings.load_profile("parlour")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's cache, and from each other's."""
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def private_plot_style():
    """An Experiment sets the plot style, which must not reach the next test."""
    with matplotlib.rc_context():
        yield

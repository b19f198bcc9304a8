import os

import pytest
from hypothesis import settings

os.environ.setdefault("MPLBACKEND", "Agg")
os.environ.pop("PARLOUR_SCHEDULER", None)

settings.register_profile("parlour", derandomize=True, deadline=None, database=None)
settings.load_profile("parlour")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's cache, and from each other's."""
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path_factory.mktemp("cache")))

import pytest

from parlour.experiments.counting.contracts import load_split


@pytest.fixture(scope="session")
def split():
    """Training and test deals, all from among the paper's 5,000 training deals."""
    return load_split(None, 1500, 1000, n_jobs=1)

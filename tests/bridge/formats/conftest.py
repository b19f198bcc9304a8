import warnings

import pytest

from parlour.bridge.formats import BadRecordsWarning, read_boards


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Save text or bytes under a name that gives no hint of the format."""
    path = tmp_path_factory.mktemp("formats") / "boards"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read(saved):
    """The boards in some content that must have no bad record."""
    return lambda content: read_boards(saved(content), strict=True)


@pytest.fixture(scope="session")
def salvage(saved):
    """The boards in some content, and its problems as `line: cause`."""

    def read_with_problems(content):
        path = saved(content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("error")
            warnings.simplefilter("always", BadRecordsWarning)
            boards = read_boards(path)
        assert len(caught) <= 1
        problems = [problem for warning in caught for problem in warning.message.problems]
        return boards, [problem.removeprefix(f"{path}:") for problem in problems]

    return read_with_problems

"""What is wrong with a record, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from parlour.study.errors import DataError

MOST_LISTED = 200


class RecordError(ValueError):
    """One record can't be read. `part` is the PBN tag at fault, in lower case."""

    def __init__(self, cause: str, part: str = "") -> None:
        super().__init__(cause)
        self.part = part


class BadRecordsWarning(UserWarning):
    """Some records could not be read in full. `problems` has `file:line: cause` for every one."""

    def __init__(self, problems: Sequence[str]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        count = len(self.problems)
        return f"{count:,} bad record{'s' * (count != 1)}:{listing(self.problems)}"


@dataclass
class Report:
    """The bad records of one file. With `strict`, the first one is an error."""

    file: str
    strict: bool
    problems: list[str] = field(default_factory=list)

    def place(self, line: int) -> str:
        return f"{self.file}:{line}"

    def add(self, line: int, cause: object, remedy: str = "skipped") -> None:
        problem = f"{self.place(line)}: {cause}"
        if self.strict:
            raise DataError(problem) from None
        self.problems.append(f"{problem} ({remedy})")


def listing(problems: Sequence[str]) -> str:
    """The problems, one to a line."""
    shown = list(problems[:MOST_LISTED])
    if len(problems) > MOST_LISTED:
        shown.append(f"and {len(problems) - MOST_LISTED:,} more")
    return "".join(f"\n  {problem}" for problem in shown)


def quoted(text: str) -> str:
    """A file's own words, short enough and safe enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")

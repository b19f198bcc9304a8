"""Writing and removing pages, failure notes and sweep tables, and never a user's file.

A file is Parlour's while it matches the checksum in a hidden file beside it.
"""

import re
from contextlib import suppress
from pathlib import Path

from parlour.study.files import file_checksum, write_atomically

FAILED = "failed"
# What shows that Parlour once wrote a file. Releases that kept no checksums left nothing more.
_SIGNATURE = re.compile(
    r" · Parlour</title>|\A.*,run\r?\n|\A(cell \[\d+\] `|the kernel died)"
    r'|"exception": true,\n.*\n.*"output_path": .*[.-]running/'
)


def write_own(path: Path, content: str | bytes) -> Path:
    """Write a file as Parlour's. A user's file of that name, or an edited one, is set aside."""
    if path.exists() and not is_own(path):
        path.rename(free_name(path))
    write_atomically(_seal(path), file_checksum(write_atomically(path, content)))
    return path


def remove_own(*paths: Path) -> None:
    """Remove those of the files that are Parlour's."""
    for path in paths:
        if is_own(path):
            path.unlink()
        if _seal(path).exists() and not path.exists():
            _seal(path).unlink()


def is_own(path: Path) -> bool:
    """Whether the file is there, just as Parlour wrote it."""
    if path.is_file() and _seal(path).exists():
        return _seal(path).read_text() == file_checksum(path)
    return _is_signed(path)


def check_free(*paths: Path) -> None:
    """Refuse to write where a file lies that Parlour never wrote."""
    for path in paths:
        if path.exists() and not _is_signed(path):
            raise FileExistsError(f"--out {path.parent}: this would replace your own {path.name}")


def note_failure(out: Path, label: str, problem: str, partial: Path) -> str:
    """Leave the problem in one line for the report, with any `partial` notebook, and word both."""
    forget_failure(out, label)
    with suppress(OSError):  # the problem may be a full disk
        write_own(out / FAILED / f"{label}.txt", " ".join(problem.split()) + "\n")
        kept = write_own(out / FAILED / f"{label}.ipynb", partial.read_bytes())
        problem += f"\n  Its partial output is in {kept}"
    return problem


def forget_failure(out: Path, label: str) -> None:
    """Remove what `note_failure` left."""
    remove_own(out / FAILED / f"{label}.txt", out / FAILED / f"{label}.ipynb")


def failure_notes(out: Path) -> list[Path]:
    """A file for each notebook that failed in its last run into `out`, with the problem."""
    return sorted(filter(is_own, out.glob(f"{FAILED}/*.txt")))


def free_name(path: Path) -> Path:
    """`path`, with `.yours` added until nothing has that name."""
    while path.exists() or path.is_symlink():
        path = path.with_name(f"{path.name}.yours")
    return path


def _seal(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _is_signed(path: Path) -> bool:
    return path.is_file() and bool(_SIGNATURE.search(path.read_text("utf-8", "replace")))

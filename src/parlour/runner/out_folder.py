"""The folder that `--out` names: taking turns in it, noting failures there, and clearing it."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from parlour.study.files import write_atomically
from parlour.study.record.results_folder import (
    EARLIER,
    FAILED,
    LOCK_FILE,
    replace_run,
    run_record,
    users_files,
)

STAGING = ".parlour-running"
PAGE_SIGNATURE = " · Parlour</title>".encode()  # in the head of every release's pages


def output_folder(text: str, option: str = "--out") -> Path:
    """The folder that an option names, if it can be made or written in."""
    path = Path(text).expanduser()
    nearest = next(place for place in (path, *path.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise NotADirectoryError(f"{option} {text}: {nearest} is a file, and a folder is needed")
    if not os.access(nearest, os.W_OK):
        raise PermissionError(f"{option} {text}: the folder {nearest} can't be written")
    return path


def output_file(text: str) -> Path:
    """The file that `--out` names, if it can be written."""
    path = Path(text).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"--out {text}: it is a folder, and a file's name is needed")
    return output_folder(str(path.parent)) / path.name


@contextmanager
def exclusive(out: Path) -> Iterator[None]:
    """Have the folder `out` to ourselves, waiting for any other run in it."""
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / LOCK_FILE)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run in {out} to finish", flush=True)
        held = lock.acquire()
    with held:
        yield


def note_failure(out: Path, label: str, problem: str, partial: Path) -> str:
    """Leave the problem in one line for the report, with any `partial` notebook, and word both."""
    forget_failure(out, label)
    with suppress(OSError):  # the problem may be a full disk
        note = write_atomically(out / FAILED / f"{label}.txt", " ".join(problem.split()) + "\n")
        problem += f"\n  Its partial output is in {partial.replace(note.with_suffix('.ipynb'))}"
    return problem


def forget_failure(out: Path, label: str) -> None:
    """Remove what `note_failure` left."""
    for suffix in (".txt", ".ipynb"):
        with suppress(FileNotFoundError, NotADirectoryError):
            (out / FAILED / f"{label}{suffix}").unlink()


def remove_if_empty(*folders: Path) -> None:
    """Remove each folder that holds nothing."""
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def clear(out: Path, shipped: Iterable[str]) -> None:
    """Remove the runs in `out`, their report and their failures. Everything else stays."""
    with exclusive(out):
        # A run under another name than its notebook's is a copy that somebody wants to keep.
        runs = [path for path in out.iterdir() if run_record(path).get("notebook") == path.name]
        for folder in [*runs, *filter(run_record, out.glob(f"{EARLIER}/*-{'[0-9a-f]' * 8}"))]:
            if folder.is_symlink():
                continue
            if users_files(folder):  # a bare record stays with them, to let the next run in
                replace_run(folder, {"notebook": run_record(folder)["notebook"]}, {})
            else:
                shutil.rmtree(folder)
        for name in {"index", *shipped, *(folder.name for folder in runs)}:
            forget_failure(out, name)
            if (page := out / f"{name}.html").is_file() and PAGE_SIGNATURE in page.read_bytes():
                page.unlink()
        shutil.rmtree(out / STAGING, ignore_errors=True)
        (out / LOCK_FILE).unlink()
    remove_if_empty(out / EARLIER, out / FAILED, out)

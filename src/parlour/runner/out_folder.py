"""The folder that `--out` names: taking turns in it, noting failures there, and clearing it."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from parlour.study.files import json_text, write_atomically
from parlour.study.paths import expanded
from parlour.study.record.ownership import FAILED, remove_own, write_own
from parlour.study.record.results_folder import (
    EARLIER,
    LOCK_FILE,
    RUN_FILE,
    own_files,
    run_record,
    users_files,
)

STAGING = ".parlour-running"


def output_folder(text: str, option: str = "--out") -> Path:
    """The folder that an option names, if it can be made or written in."""
    path = expanded(text)
    nearest = next(place for place in (path, *path.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise NotADirectoryError(f"{option} {text}: {nearest} is a file, and a folder is needed")
    if not os.access(nearest, os.W_OK):
        raise PermissionError(f"{option} {text}: the folder {nearest} can't be written")
    return path


def output_file(text: str) -> Path:
    """The file that `--out` names, if it can be written."""
    path = expanded(text)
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
        write_own(out / FAILED / f"{label}.txt", " ".join(problem.split()) + "\n")
        kept = write_own(out / FAILED / f"{label}.ipynb", partial.read_bytes())
        problem += f"\n  Its partial output is in {kept}"
    return problem


def forget_failure(out: Path, label: str) -> None:
    """Remove what `note_failure` left."""
    remove_own(out / FAILED / f"{label}.txt", out / FAILED / f"{label}.ipynb")


def remove_if_empty(*folders: Path) -> None:
    """Remove each folder that holds nothing."""
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def clear(out: Path, shipped: Iterable[str]) -> None:
    """Remove the runs in `out`, their report and their failures. Everything else stays."""
    with exclusive(out):
        shutil.rmtree(out / STAGING, ignore_errors=True)
        # A run under another name than its notebook's is a copy that somebody wants to keep.
        runs = [path for path in out.iterdir() if run_record(path).get("notebook") == path.name]
        for name in {"index", *shipped, *(folder.name for folder in runs)}:
            forget_failure(out, name)
            remove_own(out / f"{name}.html")
        for folder in [*runs, *filter(run_record, out.glob(f"{EARLIER}/*-{'[0-9a-f]' * 8}"))]:
            if not folder.is_symlink():
                _clear_run(folder)
        (out / LOCK_FILE).unlink()
    remove_if_empty(out / EARLIER, out / FAILED, out)


def _clear_run(folder: Path) -> None:
    if not users_files(folder):
        return shutil.rmtree(folder)
    for name in own_files(folder):
        (folder / name).unlink()
    remove_if_empty(*sorted(folder.rglob("*"), reverse=True))
    # A bare record lets the next run in. If the disk is still full, the old one does as well.
    bare = {"notebook": run_record(folder)["notebook"], "files": {}}
    with suppress(OSError):
        write_atomically(folder / RUN_FILE, json_text("run", 1, bare))

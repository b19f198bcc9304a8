"""Putting a run's files in place of the last run's, without losing what should be kept."""

import hashlib
import json
import os
import shutil
from collections.abc import Container, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from parlour.study.errors import DataError
from parlour.study.files import (
    file_checksum,
    json_text,
    load_json,
    replace_folder,
    restore_folder,
    write_atomically,
)
from parlour.study.record.ownership import FAILED, free_name

RUN_FILE = "run.json"
LOCK_FILE = ".parlour-lock"
EARLIER = "earlier"
_WRITING_SECONDS = 10  # a run's files are all written within this time of its record


def exclusive(out: Path) -> AbstractContextManager[object]:
    """Have the folder `out` to ourselves, waiting for any other run in it."""
    from filelock import FileLock, Timeout

    lock = FileLock(out / LOCK_FILE)
    with suppress(Timeout):
        return lock.acquire(blocking=False)
    print(f"Waiting for another run in {out} to finish", flush=True)
    return lock.acquire()


def publish(folder: Path, files: Mapping[str, str | bytes]) -> Path | None:
    """Make `files`, which include a run.json, the results in `folder`.

    A run there with other parameters or data, or with tables that `files` lack, is moved aside,
    and its new place returned.
    """
    contents = dict(files)
    record = json.loads(contents.pop(RUN_FILE))
    with exclusive(folder.parent):
        check_replaceable(folder, record.get("parameters", {}))
        earlier = _keep_earlier(folder, record, contents)
        replace_run(folder, record, contents)
    return earlier


def replace_run(folder: Path, record: Mapping[str, Any], files: Mapping[str, str | bytes]) -> None:
    """Swap a run's record and files into `folder` in one step, keeping what a user put there.

    A user's file whose name the run needs gains the suffix `.yours`.
    """
    check_replaceable(folder)
    draft = folder.with_name(f".{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        sums = {n: file_checksum(write_atomically(draft / n, files[n])) for n in sorted(files)}
        listing = {"files": {name: (draft / name).stat().st_size for name in sums}, "sha256": sums}
        write_atomically(draft / RUN_FILE, json_text("run", 1, {**record, **listing}))
        for path in users_files(folder, files):
            kept = free_name(draft / path.relative_to(folder))
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, kept, follow_symlinks=False)
        for new in (draft, *draft.rglob("*")):
            old = folder / new.relative_to(draft)
            with suppress(OSError):  # it is new, or the disk has no permissions
                if old.is_dir() == new.is_dir():
                    shutil.copymode(old, new, follow_symlinks=False)
        replace_folder(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_run(folder: Path) -> None:
    """Remove a run's own files. Its record stays with any of a user's, to let the next run in."""
    for name in own_files(folder) | (set() if users_files(folder) else {RUN_FILE}):
        (folder / name).unlink()
    remove_if_empty(*sorted(folder.rglob("*"), reverse=True), folder)


def remove_if_empty(*folders: Path) -> None:
    """Remove each folder that holds nothing."""
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def check_replaceable(folder: Path, *readers: Mapping[str, Any]) -> None:
    """Refuse to publish over anything but an empty folder or a run's results.

    Nor may those results be input to the `readers`, which are notebooks' parameters.
    """
    restore_folder(folder)
    in_use = any(folder.iterdir()) if folder.is_dir() else folder.exists()
    if folder.is_symlink() or (in_use and not run_record(folder)):
        raise FileExistsError(
            f"{folder} holds files that Parlour did not write; choose another output folder"
        )
    results = [folder / name for name in run_record(folder).get("files", _files(folder))]
    for name, value in (item for parameters in readers for item in parameters.items()):
        if {*map(Path.resolve, results)} & {*map(Path.resolve, parameter_files(name, value))}:
            raise FileExistsError(
                f"{name}={value}: the run would overwrite its own input; copy it out of {folder}, "
                "or choose another output folder"
            )


def run_record(folder: Path) -> dict[str, Any]:
    """The record of the run in `folder`; empty if there is none, or it is somebody else's."""
    with suppress(OSError, DataError):
        return load_json(folder / RUN_FILE, "run", 1)
    return {}


def own_files(folder: Path, coming: Container[str] = ()) -> set[str]:
    """The names of the files in `folder` that its run wrote, and that nobody has edited."""
    record = run_record(folder)
    found = {name: path for name, path in _files(folder).items() if not path.is_symlink()}
    if sums := record.get("sha256"):
        return {name for name in found if name in sums and file_checksum(found[name]) == sums[name]}
    # Earlier releases kept no checksums, so an edit shows only in a file's time or size.
    latest = found[RUN_FILE].stat().st_mtime + _WRITING_SECONDS if RUN_FILE in found else 0
    sizes = {n: path.stat().st_size for n, path in found.items() if path.stat().st_mtime < latest}
    if "files" in record:
        return {name for name in sizes if sizes[name] == record["files"].get(name)}
    # The first release listed only a plain run's tables. Of the names that a new run is `coming`
    # with, it wrote all but the PDF and LaTeX ones.
    listed = {"claims.json", *(f"tables/{name}.csv" for name in record.get("tolerances", ()))}
    return {n for n in sizes if n in listed or (n in coming and not n.endswith((".pdf", ".tex")))}


def users_files(folder: Path, coming: Container[str] = ()) -> list[Path]:
    """The files that somebody added to a run's folder, or edited there."""
    own = own_files(folder, coming) | {RUN_FILE}
    return [path for name, path in _files(folder).items() if name not in own]


def parameter_files(name: str, value: object) -> list[Path]:
    """The files that a notebook reads through a parameter. A link to the web names none."""
    is_path = name.endswith("_path") and isinstance(value, str) and os.path.exists(value)  # noqa: PTH110
    return input_files(Path(str(value))) if is_path else []


def input_files(path: Path) -> list[Path]:
    """A file, or those under a folder, but for hidden ones, caches, runs and their reports."""
    if not path.is_dir():
        return [path] if path.is_file() else []
    entries = {entry for entry in path.iterdir() if not entry.name.startswith((".", "__pycache__"))}
    entries -= {entry for entry in entries if entry.is_symlink() and entry.is_dir()}
    if runs := set(filter(run_record, entries)):
        entries -= {*runs, *path.glob("*.html"), path / FAILED, path / "sweep.csv"}
    return [file for entry in sorted(entries) for file in input_files(entry)]


def _files(folder: Path) -> dict[str, Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() or path.is_symlink())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _keep_earlier(folder: Path, new: Mapping[str, Any], coming: Container[str]) -> Path | None:
    old = run_record(folder)
    inputs = {key: old[key] for key in ("parameters", "data") if key in old}
    tables = sorted(old.get("tolerances", ()))
    covered = inputs.items() <= new.items() and set(tables) <= set(new["tolerances"])
    if covered or not (own := own_files(folder, coming)):
        return None
    digest = hashlib.sha256(json.dumps([inputs, tables]).encode()).hexdigest()
    earlier = folder.parent / EARLIER / f"{folder.name}-{digest[:8]}"
    replace_run(earlier, old, {name: (folder / name).read_bytes() for name in own})
    return earlier

"""Putting a run's files in place of the last run's, without losing what should be kept."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parlour.study.errors import DataError
from parlour.study.files import load_json, replace_folder, restore_folder, write_atomically

RUN_FILE = "run.json"
LOCK_FILE = ".lock"
EARLIER = "earlier"


def publish(folder: Path, files: Mapping[str, str | bytes]) -> Path | None:
    """Make `files` the contents of `folder` in one step.

    A run there with other parameters, or with tables that `files` lack, is moved aside, and its
    new place returned.
    """
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = folder.with_name(f".{folder.name}.draft")
    with FileLock(folder.with_name(LOCK_FILE)):
        check_replaceable(folder)
        try:
            shutil.rmtree(draft, ignore_errors=True)
            for relative, content in files.items():
                write_atomically(draft / relative, content)
            earlier = _keep_earlier(folder, draft)
            replace_folder(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return earlier


def check_replaceable(folder: Path) -> None:
    """Refuse to publish over a folder that holds something other than a run's results."""
    restore_folder(folder)
    if folder.exists() and not (folder / RUN_FILE).exists() and any(folder.iterdir()):
        raise FileExistsError(
            f"{folder} holds files that Parlour did not write; choose another output folder"
        )


def input_files(path: Path) -> list[Path]:
    """A file, or those under a folder, but for hidden ones, caches and the results of runs."""
    if not path.is_dir():
        return [path] if path.is_file() else []
    entries = (
        entry for entry in sorted(path.iterdir()) if not entry.name.startswith((".", "__pyc"))
    )
    return [file for entry in entries if not _is_run(entry) for file in input_files(entry)]


def _is_run(folder: Path) -> bool:
    with suppress(OSError, DataError):
        return bool(load_json(folder / RUN_FILE, "run", 1))
    return False


def _keep_earlier(folder: Path, draft: Path) -> Path | None:
    if not (folder / RUN_FILE).exists():
        return None
    old, new = (load_json(place / RUN_FILE, "run", 1) for place in (folder, draft))
    tables = sorted(old.get("tolerances", ()))
    if old["parameters"] == new["parameters"] and set(tables) <= set(new["tolerances"]):
        return None
    digest = hashlib.sha256(json.dumps([old["parameters"], tables]).encode()).hexdigest()
    earlier = folder.parent / EARLIER / f"{folder.name}-{digest[:8]}"
    shutil.copytree(folder, earlier, dirs_exist_ok=True)
    return earlier

"""Where the suite's files are, in a checkout or in an installed wheel."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]

PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = PACKAGE / "_bundled"
ROOT = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parents[1]
DATA = ROOT / "data"
NOTEBOOKS = ROOT / "notebooks"
REFERENCE = DATA / "reference"


def cache_folder() -> Path:
    """The folder for double dummy results that took long to compute; safe to delete."""
    if chosen := os.environ.get("PARLOUR_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "parlour"

"""From a file, a folder or a link to boards or deals."""

import re
import warnings
from pathlib import Path

import numpy as np

from parlour.bridge.board import Board
from parlour.bridge.deals import Deals
from parlour.bridge.formats.content import decode, read_content
from parlour.bridge.formats.gib import read_gib_binary, read_gib_text
from parlour.bridge.formats.lin import read_lin
from parlour.bridge.formats.listing import Listing, deals_of
from parlour.bridge.formats.pbn.games import read_pbn
from parlour.bridge.formats.problems import BadRecordsWarning, Report, listing, quoted
from parlour.bridge.formats.viewer_links import LINK, PAGE
from parlour.study.errors import DataError
from parlour.study.paths import StrPath

_Contents = list[Board] | Listing

_PBN_DEAL = re.compile(r'\[\s*+deal\s*+(?:"|[NESW]:)', re.IGNORECASE)
_LIN_DEAL = re.compile(r"m\n*+d\n*+\|", re.IGNORECASE)
_ADDRESS = re.compile(r"\s*(?:https?://|www\.)", re.IGNORECASE)
_BRIDGE_SUFFIXES = {".pbn", ".lin", ".gib"}


class NoDealsError(DataError):
    """The file is of some other kind."""


def read_boards(path: StrPath, *, strict: bool = False) -> list[Board]:
    """The boards in a file, a folder of files, or a BBO hand viewer link.

    Parameters
    ----------
    path : str or path
        PBN, LIN, GIB text or binary, or a file from `Deals.save`; gzipped or not. The content
        decides which. A link is read as text, never fetched.
    strict : bool
        Raise at the first bad record, instead of skipping them all with one warning.

    Raises
    ------
    DataError
        If there is no readable deal, or a file is damaged or too large.
    """
    return [board for contents in _read(path, strict) for board in contents]


def read_deals(path: StrPath, *, strict: bool = False) -> Deals:
    """The deals in anything that `read_boards` takes, with results if every deal has them.

    A deal that one file records at several tables comes once.
    """
    parts = [deals_of(contents, distinct=True) for contents in _read(path, strict)]
    if len(parts) == 1:
        return parts[0]
    tables = [part.tricks for part in parts if part.tricks is not None]
    owners = np.concatenate([part.owners for part in parts])
    return Deals(owners, np.concatenate(tables) if len(tables) == len(parts) else None)


def _read(path: StrPath, strict: bool) -> list[_Contents]:
    problems: list[str] = []
    if isinstance(path, str) and _ADDRESS.match(path):
        if not LINK.search(path):
            raise DataError(f"{path}: links are never fetched; download the file and give its path")
        name, nothing = "link", "the link doesn't carry the cards, and links are never fetched"
        found: list[_Contents] = [read_lin(path, Report(name, strict, problems))]
    elif path == "":
        raise DataError("the path is empty: name a file or a folder of boards")
    elif (place := Path(path).expanduser()).is_dir():
        name, nothing = str(place), "no file in the folder is PBN, LIN or GIB"
        found = _read_folder(place, strict, problems)
    else:
        name, nothing = str(place), "the file is an empty set of deals"
        found = [_read_file(place, Report(name, strict, problems))]
    if not any(found):
        cause = f"every record is bad:{listing(problems)}" if problems else nothing
        raise DataError(f"{name}: no deal found; {cause}")
    if problems:
        warnings.warn(BadRecordsWarning(problems), stacklevel=3)
    return list(filter(None, found))


def _read_folder(folder: Path, strict: bool, problems: list[str]) -> list[_Contents]:
    found = []
    for path in sorted(folder.rglob("*"), key=_natural_order):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or not path.is_file():
            continue
        try:
            found.append(_read_file(path, Report(str(path), strict, problems)))
        except (DataError, OSError) as error:
            named_as_boards = not _BRIDGE_SUFFIXES.isdisjoint(map(str.lower, path.suffixes))
            if isinstance(error, NoDealsError) and not named_as_boards:
                continue  # a read-me or the like
            if strict:
                raise
            problems.append(f"{error} (skipped)")
    return found


def _read_file(path: Path, report: Report) -> _Contents:
    data = read_content(path)
    if data.startswith(b"PK") and b".npy" in data[:200]:
        deals = Deals.load(path, data)
        return Listing(deals, report.file, range(1, len(deals) + 1))
    if records := read_gib_binary(data, report):
        return records
    text, problems_before = decode(data), len(report.problems)
    if "[" in text and _PBN_DEAL.search(text):
        contents: _Contents = read_pbn(text, report)
    elif ("|" in text and _LIN_DEAL.search(text)) or ("=" in text and LINK.search(text)):
        contents = read_lin(text, report)
    else:
        contents = read_gib_text(text, report) or []
    if not contents and len(report.problems) == problems_before:
        start = f"begins {quoted(text.lstrip()[:50])}" if text.strip() else "is empty"
        if PAGE.match(text):
            start += ", and a web page is read only for its hand viewer links"
        raise NoDealsError(f"{path}: no deal found in PBN, LIN or GIB; the file {start}")
    return contents


def _natural_order(path: Path) -> list[str]:
    """Round 2 before round 10."""
    return [re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), part) for part in path.parts]

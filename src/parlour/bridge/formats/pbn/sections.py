"""The text that follows a PBN tag: the auction, the play and tables."""

import re
from collections.abc import Iterator
from contextlib import suppress

from parlour.bridge.cards import CARDS, Card
from parlour.bridge.formats.notation import CALLS, read_lead
from parlour.bridge.formats.problems import RecordError, quoted

_ANNOTATION = re.compile(r"=[0-9]++=|\$[0-9]++|[!?]++")
_CELL = re.compile(r'"((?:[^"\\]|\\.)*+)"?|(\S++)')


def read_auction(section: str) -> tuple[int, tuple[str, ...]]:
    """How many seats are skipped before the first call, and the calls.

    An auction with a call out of turn (`^S`) can't be given as one call a seat, so has none.
    """
    section = section.upper()
    with suppress(KeyError):
        return 0, tuple(map(CALLS.__getitem__, section.split()))
    if "^S" in section:
        return 0, ()
    skipped = 0
    calls: list[str] = []
    for word, after_gap in _words(section.replace("ALL PASS", "AP").replace("^I", " ")):
        if word in CALLS:
            calls.append(CALLS[word])
        elif word == "-" and not calls:
            skipped += 1
        elif word in ("AP", "ALLPASS"):
            calls += ["Pass"] * 4  # any that aren't needed are dropped with the checks
        elif word in ("-", "*", "+") or after_gap or calls[1:][-3:] == ["Pass"] * 3:
            break
        else:
            raise RecordError(f"{quoted(word)} is not a call", "auction")
    return skipped, tuple(calls)


def read_opening_lead(section: str) -> Card | None:
    """The first card of the play, unless it is unknown or someone led out of turn (`^L`)."""
    first = section.split(None, 1)
    if first and first[0] in CARDS and "^" not in section:
        return CARDS[first[0]]
    trick: list[str] = []
    for word, after_gap in _words(section.upper().replace("^R", " ")):
        if len(trick) == 4 or (after_gap and word not in CARDS and word[0] not in "-^"):
            break
        if word.startswith("^L"):
            return None
        trick.append(word)
    return read_lead(trick[0]) if trick else None


def column_names(header: str) -> list[str]:
    r"""The lower-case names in a header such as `+Declarer;Result\2R`."""
    return [column.partition("\\")[0].strip(" +-").lower() for column in header.split(";")]


def table_rows(section: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with its line counted from the tag's. A bad row has the wrong width."""
    lines = [
        (offset, [a or b for a, b in _CELL.findall(line)] if '"' in line else line.split())
        for offset, line in enumerate(section.split("\n"))
        if line.strip()
    ]
    cells = [(offset, cell) for offset, row in lines for cell in row]
    if len(cells) % width or any(len(row) == width for _, row in lines):
        yield from lines
        return
    # The import format lets rows share a line, or run over several.
    for start in range(0, len(cells), width):
        yield cells[start][0], [cell for _, cell in cells[start : start + width]]


def _words(section: str) -> Iterator[tuple[str, bool]]:
    """Each word, and whether a blank line comes just before it: then it may be a stray line."""
    for index, paragraph in enumerate(section.split("\n\n")):
        for place, word in enumerate(_ANNOTATION.sub(" ", paragraph).split()):
            yield word, index > 0 and place == 0

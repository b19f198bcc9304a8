"""PBN text cut into records of tags. Every pattern here takes time linear in the text."""

import re
from collections.abc import Collection, Iterator

# A match's groups: the tag's name, its value if quoted, its value if not, and the text after it.
Tag = re.Match[str]
Record = dict[str, Tag]

UNCLOSED = "_unclosed"  # the tag that marks where a comment should have ended
PLAYED = frozenset({"contract", "auction", "play", "scoretable"})
OF_THE_DEAL = frozenset({"event", "board", "dealer", "vulnerable", "deal"})

_MAKES_A_BOARD = PLAYED | {"deal"}
_WANTED = _MAKES_A_BOARD | {
    *(*OF_THE_DEAL, "declarer", "result", UNCLOSED),
    *("optimumresulttable", "doubledummytricks", "ability", "ddresults"),
}

_TAG = re.compile(
    r"""\[ \s*+ (\w++) \s*+
    (?: " ( [^"\\\n]*+
            (?: (?="\])                   # the usual case
              | (?: [^"\\\n]++
                  | \\\\
                  | \\"(?!\][ \t]*+$)     # an escaped quote, unless a Windows path ends the value
                  | \\
                  | "(?!\s*+\]|[ \t]*+$)  # a quote that the writer forgot to escape
                )*+ ) ) "?
      | ([^\[\]\n]*+) )
    (?: \] | \s++\] | )
    ( [^\["]*+ (?: (?=\[) | (?: "[^"\n]*+"? [^\["]*+ )*+ ) )
    # For speed, pass over the commonest tags that aren't wanted.
    (?: \[ (?:Site|Date|West|North|East|South|Scoring|Room|Round) \ "[^"\\\n]*+" \]\n (?=\[) )*+""",
    re.VERBOSE | re.MULTILINE,
)
_UP_TO_COMMENT = re.compile(r'(?:[^"{;%]++|"(?:[^"\\\n]++|\\.)*+"?|(?<=[^\n])%)*+')
_UP_TO_BRACE = re.compile(r"[^{}]*+")
_DEAL_LINE = re.compile(r"\n[ \t]*+\[[ \t]*+deal\b", re.IGNORECASE)
_SPACES_ONLY = re.compile(r"\n[ \t]++(?=\n)")


class LineCounter:
    """Line numbers of places in a text, quick when each is near the one before."""

    def __init__(self, text: str) -> None:
        self._text, self._position, self._line = text, 0, 1

    def __call__(self, position: int) -> int:
        if position >= self._position:
            self._line += self._text.count("\n", self._position, position)
        else:
            self._line -= self._text.count("\n", position, self._position)
        self._position = position
        return self._line


def without_comments(text: str) -> str:
    """The text with its comments and blank lines emptied. Every line keeps its number."""
    if "\t" in text or "\n " in text:
        text = _SPACES_ONLY.sub("\n", text)
    last = max(map(text.rfind, "{;%"))
    parts, position = [], 0
    while position <= last:
        start = _end_of(_UP_TO_COMMENT, text, position)
        parts.append(text[position:start])
        if text.startswith("{", start):
            position, closed = _end_of_comment(text, start)
        else:
            position, closed = _find(text, "\n", start, len(text)), True
        # The spaces keep an emptied line from ending the record.
        parts.append(" " if closed else f'[{UNCLOSED} ""]')
        parts.append("\n " * text.count("\n", start, position))
    return "".join(parts) + text[position:]


def records(text: str) -> Iterator[Record]:
    """Each record's tags by lower-case name, from text without comments.

    A blank line ends a record only if what follows can't belong to it, so stray ones do no harm.
    """
    record: Record = {}
    for paragraph in _paragraphs(text):
        if record and _continues(record, paragraph):
            record |= paragraph
        else:
            if record:
                yield record
            record = paragraph
    if record:
        yield record


def _continues(record: Record, names: Collection[str]) -> bool:
    """Whether tags may join a record: none repeats, nor starts a deal after a second table."""
    if not record.keys().isdisjoint(names):
        return False
    is_second_table = OF_THE_DEAL.isdisjoint(record) and not PLAYED.isdisjoint(record)
    return not is_second_table or OF_THE_DEAL.isdisjoint(names)


def _paragraphs(text: str) -> Iterator[Record]:
    tags: list[tuple[str, Tag]] = []
    for tag in _TAG.finditer(text):
        if (name := tag[1].lower()) in _WANTED:
            tags.append((name, tag))
        if "\n\n" in tag[4]:
            paragraph = dict(tags)
            if len(paragraph) == len(tags):
                yield paragraph
            else:
                yield from _split_at_repeats(tags)
            tags = []
    yield from _split_at_repeats(tags)


def _split_at_repeats(tags: list[tuple[str, Tag]]) -> Iterator[Record]:
    """A repeated tag is ignored, unless the paragraph holds several boards run together."""
    telling = [name for name, _ in tags if name in _MAKES_A_BOARD]
    several = len(set(telling)) < len(telling)
    record: Record = {}
    for name, tag in tags:
        if several and not _MAKES_A_BOARD.isdisjoint(record) and not _continues(record, [name]):
            yield record
            record = {}
        record.setdefault(name, tag)
    yield record


def _end_of_comment(text: str, start: int) -> tuple[int, bool]:
    """Where the comment that opens at `start` ends, and whether it was closed.

    A comment that runs over a deal into another comment, or off the end of the file, has lost
    its closing brace. It ends with its paragraph, so that later records are saved.
    """
    brace = _end_of(_UP_TO_BRACE, text, start + 1)
    if text.startswith("}", brace):
        return brace + 1, True
    next_deal = _DEAL_LINE.search(text, start, brace)
    if next_deal is None and brace < len(text):
        return brace, True  # a brace inside a comment: the comment goes on from there
    end = _find(text, "\n\n", start, brace)
    return (next_deal.start() if next_deal and end == brace else end), False


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _find(text: str, wanted: str, start: int, end: int) -> int:
    found = text.find(wanted, start, end)
    return end if found < 0 else found

"""A file's bytes and text, and what it is if it holds no deals."""

import gzip
import io
import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

from parlour.study.errors import DataError

SIZE_LIMIT = 256 * 2**20  # bytes; four times the whole GIB library as text

_SIGNATURES = {
    rb"PK\x03\x04": "a zip archive or an office document: unpack it, or export the boards as PBN",
    rb"BZh[1-9]|\xfd7zXZ|7z\xbc\xaf|Rar!|\x1f\x8b|(?s:.{257})ustar": "an archive: unpack it first",
    rb"%PDF": "a PDF document: ask for the PBN file that it was printed from",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": "an office document: save it as plain text",
    rb"\x93NUMPY": "a bare NumPy array: make Deals of it, and use Deals.save",
    rb"\x80[\x02-\x05]": "a pickle, which is never loaded",
}
_TEXT_SIGNS = {
    r"\s*\Z": "empty",
    r"\s*<(?i:!doctype html|html|head|body)": "a web page: download the PBN or LIN file itself",
    r"\s*<": "XML or HTML",
    r'\s*(?:\{\s*"|\[\s*[{\["0-9])': "JSON",
    r'(?s:.*)\[White "': "chess games in PGN",
    r'(?i:% *PBN)|(?s:.*)\[\w+ +"': "PBN with no deal in any Deal tag",
    r"(?s:.*)\b(?:pn|vg|qx|md|mb)\|": "LIN with no hands in any md field",
    r"(?s:.*)https?://": "text with a link that doesn't carry the cards: links are never fetched",
    r"(?s:.*)[\x00-\x08\x0e-\x1f]": "binary data of an unknown kind",
    r"[^\n]*[,;\t][^\n]*\n[^\n]*[,;\t]": "a CSV table",
}


def read_content(path: Path) -> bytes:
    """The file's bytes, gunzipped if need be."""
    with path.open("rb") as file:
        _check_size(path, path.stat().st_size)
        data = _read_within_limit(path, file)
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return _read_within_limit(path, gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path}: a damaged gzip file ({error})") from None


def is_saved_deals(path: Path, data: bytes) -> bool:
    """Whether the data is an archive of NumPy arrays, as `Deals.save` writes."""
    if not data.startswith(b"PK") or b".npy" not in data[:200]:
        return False
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise DataError(f"{path}: damaged ({error})") from None
    _check_size(path, sum(member.file_size for member in members))
    return True


def decode(data: bytes) -> str:
    """The text, with one kind of line end. What isn't Unicode is PBN's own Latin-1."""
    encoding = json.detect_encoding(data)  # UTF-8, 16 or 32, with a byte order mark or without
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8" else encoding, "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"' not in text:  # a word processor has curled every quote
        text = text.replace("“", '"').replace("”", '"')
    return text.replace("\x1a", "").replace("\ufeff", "")


def describe(data: bytes) -> str:
    """What a file without deals seems to be."""
    head = data[:4096]
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head):
            return kind
    text = decode(head)
    signs = (kind for sign, kind in _TEXT_SIGNS.items() if re.match(sign, text))
    return next(signs, "plain text that is not PBN, LIN or GIB")


def _read_within_limit(path: Path, stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = stream.read(SIZE_LIMIT + 1)
    _check_size(path, len(content))
    return content


def _check_size(path: Path, size: int) -> None:
    if size > SIZE_LIMIT:
        raise DataError(
            f"{path}: over the size limit of {SIZE_LIMIT // 2**20} MiB, counted after "
            "decompression; split it into smaller files in one folder"
        )

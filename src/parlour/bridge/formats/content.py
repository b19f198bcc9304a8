"""A file's bytes, within the size limit, and its text."""

import gzip
import io
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from parlour.study.errors import DataError

SIZE_LIMIT = 256 * 2**20  # bytes; four times the whole GIB library as text

_ENCODINGS = ["utf_8", "cp1252", *(f"utf_{n}{e}" for n in (16, 32) for e in ("", "_le", "_be"))]


def read_content(path: Path) -> bytes:
    """The file's bytes, gunzipped if need be."""
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            data = stream.read(SIZE_LIMIT + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise DataError(f"{path}: a damaged gzip file ({error})") from None
    size = len(data)
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):  # an .npz is a zip file
        size = max(size, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
    if size > SIZE_LIMIT:
        raise DataError(
            f"{path}: over the size limit of {SIZE_LIMIT // 2**20} MiB, counted after "
            "decompression; split it into smaller files in one folder"
        )
    return data


def decode(data: bytes) -> str:
    """The text, with one kind of line end. What isn't Unicode is PBN's own Latin-1."""
    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    text = data.decode(best.encoding if best else "cp1252", "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"' not in text:  # a word processor has curled every quote
        text = text.replace("“", '"').replace("”", '"')
    return text.replace("\x1a", "").replace("\ufeff", "")

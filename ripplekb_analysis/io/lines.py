"""Opening a text file that may be gzipped."""

import gzip
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError

MAX_LINE_BYTES = 64 * 2**20
MAX_BLANK_LINES = 1_000_000
MAX_EXPANSION = 250
_ALWAYS_UNZIPPED = 16 * 2**20
NOT_UTF8 = "the text is not UTF-8; save the file as UTF-8"


class _BoundedGzip(RawIOBase):
    """Refuses a small file that unzips to more than any real one does."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._unzipped, self._path = gzip.GzipFile(fileobj=file), path
        self._room = max(_ALWAYS_UNZIPPED, MAX_EXPANSION * path.stat().st_size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._unzipped.readinto(buffer)
        self._room -= size
        if self._room < 0:
            cause = f"unzips to over {MAX_EXPANSION} times its size; if that is right, unzip it"
            raise InputError(cause, self._path)
        return size


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedReader]:
    """Open a file past any UTF-8 BOM, unzipping a ``.gz``; failures become ``InputError``."""
    try:
        with path.open("rb", 0) as stored:
            raw: Any = _BoundedGzip(stored, path) if path.suffix.lower() == ".gz" else stored
            file = BufferedReader(raw, 2**17)
            if file.peek(len(BOM_UTF8)).startswith(BOM_UTF8):
                file.read(len(BOM_UTF8))
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip file is damaged ({error}); copy it again", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. Only a line feed ends a line."""
    number = blank = 0
    with open_bytes(path) as file:
        for number, line in enumerate(file, 1):
            if len(line) > MAX_LINE_BYTES:
                raise line_too_long(path, number)
            if not line.isspace():
                yield number, line
            elif (blank := blank + 1) > MAX_BLANK_LINES:
                raise InputError(f"over {MAX_BLANK_LINES:,} lines are blank; remove them", path)
    if blank == number:
        raise empty_file(path)


def line_too_long(path: Path, number: int) -> InputError:
    """The error for a line beyond the limit."""
    limit = f"{MAX_LINE_BYTES // 2**20} MiB"
    return InputError(f"the line is longer than {limit}; write one record per line", path, number)


def empty_file(path: Path) -> InputError:
    """The error for a file with no record."""
    return InputError("the file is empty; write its records or remove it", path, 1)

"""Columns parted by any run of spaces or tabs, which pyarrow's CSV reader cannot split."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import FROM_MEMORY, InputError
from .lines import MAX_LINE_BYTES, NOT_UTF8, empty_file, line_too_long, open_bytes

_BLOCK_BYTES = 2**20
_KINDS = dict.fromkeys(("query", "document"), pa.string())
_KINDS |= dict.fromkeys(("relevance", "rank", "score", "value"), pa.float64())


class _BadLine(Exception):
    """A cause, and the line's position in its block."""


def read_word_columns(path: Path, layout: Sequence[str]) -> pa.Table:
    """The ids and numbers of ``layout``, and ``line``. Comments and words after a tag are left."""
    tables, first_line = [], 1
    try:
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            for columns, lines, n_lines in pool.map(partial(_split, layout=layout), _blocks(path)):
                tables.append(pa.table(columns | {"line": lines + first_line}))
                first_line += n_lines
    except _BadLine as bad:
        cause, line = bad.args[0], first_line + bad.args[1]
        raise (InputError(cause, path, line) if cause else line_too_long(path, line)) from None
    if not any(map(len, tables)):
        raise empty_file(path)
    return pa.concat_tables(tables)


def _blocks(path: Path) -> Iterator[bytes]:
    """Whole lines, with a line feed before the first and after the last."""
    with open_bytes(path) as file:
        if file.peek(2).startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise InputError(NOT_UTF8, path, 1)
        while block := file.read(_BLOCK_BYTES):
            rest = file.readline(MAX_LINE_BYTES)
            yield b"".join([b"\n", block, rest, b"" if (rest or block).endswith(b"\n") else b"\n"])
            if len(rest) == MAX_LINE_BYTES:
                return


def _split(block: bytes, layout: Sequence[str]) -> tuple[dict[str, pa.Array], np.ndarray, int]:
    data = np.frombuffer(block, np.uint8)
    breaks = np.flatnonzero(data == ord("\n"))
    if len(block) - breaks[-2] > MAX_LINE_BYTES:
        raise _BadLine(None, len(breaks) - 2)
    in_word = data > ord(" ")
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]).astype(np.int32)
    edges += 1
    # Words and the gaps between them take turns in this array, which copies nothing.
    offsets = pa.py_buffer(edges if len(edges) else np.zeros(1, np.int32))
    pieces = pa.Array.from_buffers(
        pa.binary(), max(len(edges) - 1, 0), [None, offsets, pa.py_buffer(block)]
    )

    first_word = _first_words(edges[::2], breaks, len(layout))
    n_words = np.diff(first_word)
    lines = np.flatnonzero(n_words)
    lines = lines[data[edges[2 * first_word[lines]]] != ord("#")]
    spare = n_words[lines] - len(layout)
    for line in lines[spare < 0 if layout[-1] == "tag" else spare != 0][:1]:
        cause = f"expected {len(layout)} columns ({' '.join(layout)}) but found {n_words[line]}"
        raise _BadLine(f"{cause}; complete or remove the line, or {FROM_MEMORY}", line)
    for line in lines[spare >= len(layout) - 1]:
        words = block[breaks[line] : breaks[line + 1]].split()
        if words[1] in words[len(layout) :]:
            raise _BadLine("two entries share this line; put a line feed between them", line)
    first_piece = pa.array(2 * first_word[lines])
    columns = {
        name: _converted(pc.take(pieces[2 * at :], first_piece, boundscheck=False), name, lines)
        for at, name in enumerate(layout)
        if name in _KINDS
    }
    return columns, lines, len(breaks) - 1


def _first_words(starts: np.ndarray, breaks: np.ndarray, width: int) -> np.ndarray:
    """How many words precede each line break. Checking the usual answer beats searching."""
    if len(starts) == width * (len(breaks) - 1):
        inside = (starts[::width] > breaks[:-1]) & (starts[width - 1 :: width] < breaks[1:])
        if inside.all():
            return np.arange(len(breaks)) * width
    return np.searchsorted(starts, breaks)


def _converted(words: pa.Array, name: str, lines: np.ndarray) -> pa.Array:
    kind = _KINDS[name]

    def cast(part: pa.Array) -> pa.Array | None:
        with suppress(pa.ArrowInvalid):
            values = part.cast(kind)
            if kind == pa.string() or not pc.any(pc.is_nan(values)).as_py():
                return values
        return None

    if (values := cast(words)) is not None:
        return values
    bad = next(at for at in range(len(words)) if cast(words.slice(at, 1)) is None)
    word = words[bad].as_py().decode(errors="replace")
    cause = f"the {name} {word!r} is not a number; write one such as 0.5, or remove the line"
    raise _BadLine(NOT_UTF8 if kind == pa.string() else cause, lines[bad])

"""CSV, TSV and the like, as people save them."""

import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ..errors import InputError
from .csv_text import unguarded
from .grids import Column, Grid, text_column
from .headers import MAX_TITLE_ROWS, Wanted
from .lines import open_bytes

MAX_LINES = 10_000_000
_MAX_ODD_ROWS = 100_000  # lines of spaces, which are read one by one
_SEPARATORS = ",\t;|"
# How the output of trec_eval -q opens: measure, query, value.
TREC_EVAL = re.compile(r"(num_\w+|map|(recall|P|ndcg\w*)(_\d+)?|\w+ +) *\t\S+\t[\d.]+\s")


def _text(path: Path, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    with open_bytes(path) as file:
        data = file.read()
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"has over {MAX_LINES:,} lines; remove blank ones, or use Parquet", path)
    if encoding:
        try:
            text = data.decode(encoding)
        except (LookupError, ValueError) as error:
            raise InputError(f"cannot be read as {encoding}: {error}", path) from None
    else:
        fits = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
        # Nearly any bytes are valid Windows-1252, so it must not outrank valid UTF-8.
        best = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)
        text = "\0" if best is None else str(best)
    if "\0" in text:
        raise InputError("is not UTF-8, UTF-16 with a BOM or Windows-1252; name its encoding", path)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _first_rows(text: str, separator: str) -> list[tuple[int, int, list[str]]]:
    """The first and last line and the cells of the rows that may be the header, and the next."""
    reader = csv.reader(io.StringIO(text[: csv.field_size_limit()]), delimiter=separator)
    rows, last = [], 0
    for cells in islice(reader, MAX_TITLE_ROWS + 1):
        rows.append((last + 1, last := reader.line_num, [cell.strip() for cell in cells]))
    return rows


def _split(body: bytes, separator: str, width: int, path: Path) -> tuple[pa.Table, list[Any]]:
    """The rows that have ``width`` cells, and the others."""
    odd: list[Any] = []

    def skip(row: Any) -> str:
        odd.append(row)
        return "skip" if len(odd) <= _MAX_ODD_ROWS else "error"

    places = [str(place) for place in range(width)]
    kinds = dict.fromkeys(places, pa.dictionary(pa.int32(), pa.string()))
    lines = {"newlines_in_values": True, "ignore_empty_lines": False, "invalid_row_handler": skip}
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=places, use_threads=False, block_size=2**26),
            arrow_csv.ParseOptions(delimiter=separator, **lines),
            arrow_csv.ConvertOptions(column_types=kinds),
        ), odd
    except pa.ArrowInvalid:
        if len(odd) <= _MAX_ODD_ROWS:
            raise
    cause = f"over {_MAX_ODD_ROWS:,} lines lack the header's {width} cells; complete or remove them"
    raise InputError(cause, path)


def delimited_grid(path: Path, wanted: Wanted, encoding: str | None) -> Grid:
    """Read text whose separator is the one that gives a header."""
    text = _text(path, encoding)
    heads = [(separator, row) for separator in _SEPARATORS for row in _first_rows(text, separator)]
    if TREC_EVAL.match(text):
        text = re.sub(r"(?m)^.*\tall\t.*", "", text)
        heads = [("\t", (0, 0, ["measure", "qid", "value"]))]
    separator, (header_line, end, headers) = heads[wanted.find((r[0], r[2]) for _, r in heads)]
    # Either the header or the rows may end in spare separators.
    below = [row[2] for mark, row in heads if mark == separator and row[0] > end and any(row[2])]
    if below and not any([*below[0][len(headers) :], *headers[len(below[0]) :]]):
        headers = (headers + [""] * len(below[0]))[: len(below[0])]
    body = "".join(text.split("\n", end)[end:]).encode(errors="replace") + b"\n"
    as_typed = unguarded if text.startswith('"') else str
    del text

    table, skipped = _split(body, separator, len(headers), path)
    columns, breaks = [], np.zeros(len(table), int)
    for chunks in table.unify_dictionaries().columns:
        cells = chunks.combine_chunks()
        codes, texts = cells.indices.to_numpy(), cells.dictionary.to_pylist()
        columns.append(text_column(codes, map(as_typed, texts)))
        if any("\n" in text for text in texts):
            breaks += np.array([text.count("\n") for text in texts])[codes]

    records = np.delete(np.arange(len(table) + len(skipped)), [row.number - 1 for row in skipped])
    lines = end + 1 + records + np.cumsum(breaks) - breaks
    for row in skipped:
        if row.text.replace(separator, "").strip():
            raise InputError(
                f"the row has {row.actual_columns} cell(s) and the header {len(headers)}; complete "
                f"a row that was cut off, remove a note, or quote a cell that holds {separator!r}",
                path,
                int(end + row.number + breaks[records < row.number].sum()),
            )
    # The line break added above ends the last row, unless an open quote swallowed it.
    if len(table) and lines[-1] + breaks[-1] > end + body.count(b"\n"):
        raise InputError("a quotation mark is never closed; close it", path, int(lines[-1]))
    if len(table) and body[-2:-1] in b".," and re.fullmatch(r"\d+[.,]", columns[-1][-1]):
        cause = "the last line looks cut off inside a number; complete or remove it"
        raise InputError(cause, path, int(lines[-1]))
    named = [*map(Column, map(as_typed, headers), columns)]
    return Grid(path, named, lines, header_line, point_is_decimal=separator != ";")

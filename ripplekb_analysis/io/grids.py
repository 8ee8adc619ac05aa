"""Each table format as a header and columns of text."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError, unknown_name
from .csv_text import unguarded
from .folders import unzipped
from .headers import MAX_TITLE_ROWS, Wanted
from .jsonl import read_jsonl
from .lines import open_bytes

_SEPARATORS = ",\t;|"
_EXACT_DIGITS = 15  # what a spreadsheet keeps of a number


@dataclass(frozen=True)
class Grid:
    """A table before its columns are named. The fields are those of ``Sheet``, by position."""

    headers: Sequence[str]
    columns: Sequence[pd.Categorical]
    lines: np.ndarray
    header_line: int | None = None
    point_is_decimal: bool = True
    retyped: dict[int, int] = field(default_factory=dict)


def _cell(value: Any) -> str:
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value).strip()


def _column(codes: np.ndarray, values: Iterable[Any]) -> pd.Categorical:
    """A column of text, from its distinct values and each row's place among them."""
    merged, texts = pd.factorize(np.array([_cell(value) for value in values], object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(texts, dtype=object))


def _from_values(values: Iterable[Any]) -> pd.Categorical:
    cells = np.fromiter(values, object)
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:  # lists and objects
        return _column(np.arange(len(cells)), cells)
    return _column(codes, [*distinct, None] if (codes < 0).any() else distinct)


def _bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        return file.read()


def _text(path: Path, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    data = _bytes(path)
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


def delimited(wanted: Wanted, encoding: str | None) -> Grid:
    """Read text whose separator is the one that gives a header."""
    from pyarrow import csv as arrow_csv

    path, text = wanted.path, _text(wanted.path, encoding)
    heads = [(separator, row) for separator in _SEPARATORS for row in _first_rows(text, separator)]
    separator, (header_line, end, headers) = heads[wanted.find((r[0], r[2]) for _, r in heads)]
    # Either the header or the rows may end in spare separators.
    below = [row[2] for mark, row in heads if mark == separator and row[0] > end and any(row[2])]
    if below and not any([*below[0][len(headers) :], *headers[len(below[0]) :]]):
        headers = (headers + [""] * len(below[0]))[: len(below[0])]
    body = "".join(text.split("\n", end)[end:]).encode(errors="replace") + b"\n"
    as_typed = unguarded if text.startswith('"') else str
    del text

    skipped: list[Any] = []
    places = [str(place) for place in range(len(headers))]
    table = arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=places, use_threads=False, block_size=2**26),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=lambda row: skipped.append(row) or "skip",  # type: ignore[func-returns-value]
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(places, pa.dictionary(pa.int32(), pa.string()))
        ),
    )
    columns, breaks = [], np.zeros(len(table), int)
    for chunks in table.unify_dictionaries().columns:
        cells = chunks.combine_chunks()
        codes, texts = cells.indices.to_numpy(), cells.dictionary.to_pylist()
        columns.append(_column(codes, map(as_typed, texts)))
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
    headers = [*map(as_typed, headers)]
    return Grid(headers, columns, lines, header_line, point_is_decimal=separator != ";")


def json_lines(wanted: Wanted) -> Grid:
    """Read one object per line; its keys are the headers."""
    lines: list[int] = []
    values: dict[str, list[Any]] = {}
    numbered = read_jsonl(wanted.path, dict)
    while batch := list(islice(numbered, 10_000)):
        numbers, records = zip(*batch, strict=True)
        for key in dict.fromkeys(chain(values, *records)):
            if key not in values:
                values[key] = [None] * len(lines)
            values[key] += [record.get(key) for record in records]
        lines += numbers
    headers = [key.strip() for key in values]
    wanted.find([(lines[0], headers)])
    return Grid(headers, [_from_values(cells) for cells in values.values()], np.array(lines))


def parquet(wanted: Wanted) -> Grid:
    """Read a Parquet file; a float's text gives the same float back."""
    from pyarrow import parquet as arrow_parquet

    table = arrow_parquet.ParquetFile(pa.BufferReader(_bytes(wanted.path))).read()
    headers = [name.strip() for name in table.column_names]
    wanted.find([(None, headers)])
    columns = []
    for cells in table.columns:
        if pa.types.is_nested(cells.type):
            columns.append(_from_values(cells.to_pylist()))
            continue
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        encoded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
        codes = encoded.indices.fill_null(0).to_numpy()
        columns.append(_column(codes, encoded.dictionary.to_pylist() or [None]))
    return Grid(headers, columns, np.arange(1, len(table) + 1))


def _retyped(value: Any) -> bool:
    if isinstance(value, int | float):
        return value % 1 != 0 or abs(value) >= 10**_EXACT_DIGITS
    return isinstance(value, datetime.date | datetime.time | datetime.timedelta)


def workbook(wanted: Wanted, sheet: str | None) -> Grid:
    """Read the named sheet, or else the only one that has the required columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    path = wanted.path
    tells_merges = unzipped(path).suffix.lower() != ".ods"
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_bytes(path)))
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(str(unknown_name("sheet", sheet, book.sheet_names)), path)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=tells_merges)
            for name in book.sheet_names
            if sheet in (None, name)
        ]
    except CalamineError as error:
        raise InputError(f"cannot be read as a workbook ({error}); save it again", path) from None
    heads = [
        (page, line, [_cell(value) for value in row])
        for page in sheets
        for line, row in enumerate(page.to_python(False, MAX_TITLE_ROWS + 1), 1)
    ]
    page, header_line, headers = heads[wanted.find(head[1:] for head in heads)]
    for other, line, cells in heads:
        if other is not page and not wanted.lacking(cells):
            raise InputError(
                f"the sheets {page.name!r} and {other.name!r} both hold such a table; "
                "keep one, or save each as a file of its own",
                path,
                line,
            )
    values = np.array(page.to_python(False), object)
    # A merged cell speaks for every row that it spans, as in a saved pandas MultiIndex.
    for (top, left), (bottom, _) in (page.merged_cell_ranges if tells_merges else None) or ():
        if header_line <= top < len(values) and left < len(headers):
            values[top : bottom + 1, left] = values[top, left]
    values = values[header_line:]
    lines = np.arange(len(values)) + header_line + 1
    marks = np.vectorize(_retyped, [bool])(values).T
    retyped = {place: int(lines[mark][0]) for place, mark in enumerate(marks) if mark.any()}
    columns = [_from_values(map(_cell, column)) for column in values.T]
    return Grid(headers, columns, lines, header_line, retyped=retyped)

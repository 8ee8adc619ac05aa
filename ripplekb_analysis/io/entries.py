"""Judgements and rankings, in any of their layouts, as a row per query and document."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import FROM_MEMORY, InputError, Source
from .folders import ending
from .grids import cell_text
from .headers import squeezed
from .lines import numbered_lines, open_bytes
from .parquet import PARQUET, parquet_frame
from .records import with_index
from .tables import read_table
from .word_columns import read_word_columns


class Renamed(NamedTuple):
    """A text table, and our names for its headers."""

    path: Path
    names: Mapping[str, str]


Listing: TypeAlias = Path | Renamed | Mapping[Any, Mapping[Any, float]] | pd.DataFrame

QRELS = ("query", "iteration", "document", "relevance")
RUN = ("query", "Q0", "document", "rank", "score", "tag")
# The headers of BEIR, ranx, PyTerrier and ir_measures, and ours. The first that is present counts.
_HEADERS = {
    "query": ("itemid", "queryid", "qid", "topic", "query"),
    "document": ("unitid", "docno", "docid", "corpusid", "document", "pid"),
    "relevance": ("relevance", "label", "rel", "grade"),
    "score": ("score",),
    "rank": ("rank",),
}
_IDS = ("query", "document")
OF_THE_QUERY = ("partition", "source_id")
_BATCHES = 100
_NEEDED = "one column each for query_id, doc_id, and score or rank"


class Entries(NamedTuple):
    """A table of ``query``, ``document``, ``line`` and numbers.

    Those are a ``score`` or grade, a ``rank``, or the unnamed ``value`` of three columns. After
    its numbers, a key may have ``partition`` and ``source_id``.
    """

    table: pa.Table
    origin: Path | Source
    empty_queries: Sequence[str] = ()


def read_entries(source: Listing, layout: Sequence[str], name: str) -> Entries:
    """Read a source, whose text has ``layout`` or three columns. Errors call memory ``name``."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(with_index(source), layout, Source(name, "row", source.index.tolist()))
    if isinstance(source, Mapping):
        return _from_mappings(source, [source.values()], name)
    source, names = source if isinstance(source, Renamed) else (source, {})
    if ending(source) in PARQUET:
        return _from_frame(with_index(parquet_frame(source)), layout, Source(source))
    if ending(source) == ".json":
        return _from_json(source)

    first, headers = first_line(source)
    if is_long(headers := [names.get(header, header) for header in headers]):
        sheet = read_table(source, [*_named(headers).values()], OF_THE_QUERY, columns=names)
        cells = sheet.cells.astype(str).replace("", None)
        if not sheet.point_is_decimal:
            numeric = (one for name, one in _named(headers).items() if name not in _IDS)
            cells = cells.assign(**{one: sheet.numbers(one) for one in numeric})
        return _from_frame(cells, layout, source, cells.index.to_numpy())
    if len(first.split()) < 3 <= len(headers):
        raise InputError(f"the header must name {_NEEDED}; add or correct it", source, 1)
    if len(first.split()) == 3:
        layout = ("query", "document", "value")
    return Entries(read_word_columns(source, layout), source)


def first_line(path: Path) -> tuple[bytes, list[str]]:
    """A text file's first line that is no comment, and the headers that it may hold."""
    lines = (one for _, one in numbered_lines(path) if not one.lstrip().startswith(b"#"))
    text = (first := next(lines, b"")).decode(errors="replace").strip().split("\r")[0]
    return first, [header.strip(' "') for header in re.split(r"[\t,;]", text)]


def is_long(headers: Any) -> bool:
    """Whether a frame, or a list of headers, has a row per query and document."""
    found = _named(headers)
    return len(found) > 2 and {*_IDS} <= {*found}


def _named(headers: Any) -> dict[str, Any]:
    present = {squeezed(str(header)): header for header in headers}
    return {
        name: present[one]
        for name, all_ in _HEADERS.items()
        for one in all_[::-1]
        if one in present
    }


def _from_json(path: Path) -> Entries:
    """Decoded in batches, so that few ids are Python objects at any time."""
    try:
        with open_bytes(path) as file:
            raws = msgspec.json.decode(file.read(), type=dict[str, msgspec.Raw])
        decoded, step = map(msgspec.json.decode, raws.values()), max(len(raws) // _BATCHES, 8)
        batches = ([*islice(decoded, step)] for _ in range(0, len(raws) or 1, step))
        return _from_mappings(raws, batches, path)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = f'not JSON of the form {{"query": {{"document": score}}}} ({error})'
        raise InputError(f"{cause}; correct it, or {FROM_MEMORY}", path) from None


def _from_mappings(ids: Iterable[Any], batches: Iterable[Collection[Any]], name: object) -> Entries:
    """The queries with these ids, whose ``{id: number}`` come in batches."""
    queries = pa.array(map(cell_text, ids), pa.string())
    origin = Source(name, "query", [*map(repr, queries.to_pylist())])
    sizes, tables = list[int](), []
    for batch in batches:
        for one in batch:
            if not isinstance(one, Mapping):
                raise InputError("give it a mapping from id to number", origin, len(sizes) + 1)
            sizes.append(len(one))
        before = len(sizes) - len(batch)
        line = np.repeat(np.arange(before, len(sizes)) + 1, np.array(sizes[before:], int))
        columns = {
            "document": [*chain.from_iterable(batch)],
            "score": [*chain.from_iterable(one.values() for one in batch)],
        }
        typed = {name: _typed(cells, name, line, origin) for name, cells in columns.items()}
        tables.append(pa.table({"query": queries.take(line - 1), **typed, "line": line}))
    empty = queries.filter(np.array(sizes, int) == 0).to_pylist()
    return Entries(pa.concat_tables(tables).combine_chunks(), origin, empty)


def _from_frame(
    frame: pd.DataFrame, layout: Sequence[str], origin: Path | Source, lines: Any = None
) -> Entries:
    if not is_long(frame) or not frame.columns.is_unique:
        raise InputError(f"expected {_NEEDED}, not {', '.join(map(str, frame))}", origin)
    named = _named(frame)
    # Results are often saved beside their grades, by which they must not be ordered.
    if (grades := named.pop("relevance", None)) and (layout is QRELS or len(named) == 2):
        named["score"] = grades
    for name in filter(frame.__contains__, ("system", "repeat") if layout is RUN else ()):
        if frame[name].nunique() > 1:
            raise InputError(f"this holds several values of {name}; make each a run", origin)
    named |= {name: name for name in OF_THE_QUERY if layout is QRELS and name in frame}
    line = np.arange(len(frame)) + 1 if lines is None else lines
    columns = {name: _typed(frame[one], name, line, origin) for name, one in named.items()}
    return Entries(pa.table(columns | {"line": line}), origin)


def _typed(cells: Any, name: str, line: np.ndarray, origin: Path | Source) -> pa.Array:
    """A column of ids as text, or of scores or ranks as floats, with no value lacking."""
    kind = pa.string() if name in _IDS + OF_THE_QUERY else pa.float64()
    try:
        values = pa.array(cells, kind, from_pandas=True)
    except UnicodeError:
        raise InputError(f"a {name} holds a lone surrogate; correct it", origin) from None
    except (pa.ArrowException, OverflowError):
        series = pd.Series(cells)
        if kind == pa.string():  # convert_dtypes makes 7.0 the id 7
            series = series.astype(float) if series.dtype.kind == "f" else series
            series = series.convert_dtypes().astype("string")
        else:
            series = series.where(pd.to_numeric(series, errors="coerce").notna()).astype(float)
        values = pa.array(series, kind, from_pandas=True)
    if name in OF_THE_QUERY:
        return values.fill_null("")
    if (row := values.is_null(nan_is_null=True).index(True).as_py()) >= 0:
        cell = [*cells][row]
        cause = "is empty" if pd.isna(cell) is True else f"{cell!r} is not a number"
        raise InputError(f"the {name} {cause}; correct or remove it", origin, int(line[row]))
    return values

"""A table as columns of text, before they are named; and the formats that hold typed values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError, Source
from .folders import unzipped
from .headers import NO_HEADER, Wanted
from .lines import open_bytes
from .sheet import Sheet, is_value

PARQUET = (".parquet", ".pq", ".parq")


class Column(NamedTuple):
    """A header and its cells. ``retyped`` is the first line that holds a date or inexact number."""

    header: str
    cells: pd.Categorical
    retyped: int | None = None


@dataclass(frozen=True)
class Grid:
    """Columns by position. The other fields are those of ``Sheet``."""

    origin: Path | Source
    columns: Sequence[Column]
    lines: np.ndarray
    header_line: int | None = None
    point_is_decimal: bool = True

    @property
    def headers(self) -> list[str]:
        """Each column's header."""
        return [column.header for column in self.columns]

    def rows(self, keep: np.ndarray) -> "Grid":
        """The rows that the mask keeps."""
        if keep.all():
            return self
        kept = [
            one._replace(cells=one.cells[keep].remove_unused_categories()) for one in self.columns
        ]
        return replace(self, columns=kept, lines=self.lines[keep])

    def without_fillers(self) -> "Grid":
        """The rows that are neither empty nor a repeat of the header."""
        headed = [one for one in self.columns if not NO_HEADER.fullmatch(one.header)]
        filler = np.all([one.cells == "" for one in headed], axis=0)
        if not all(map(is_value, self.headers)):
            filler |= np.all([one.cells == one.header for one in headed], axis=0)
        if filler.all():
            cause = "there are no rows below the header; add some"
            raise InputError(cause, self.origin, self.header_line)
        return self.rows(~filler)

    def sheet(self, names: Mapping[str, Sequence[int]]) -> Sheet:
        """The columns at these positions under their names, which only one may have."""
        for name, (first, *others) in names.items():
            if others:
                one, other = self.columns[first].header, self.columns[others[0]].header
                raise InputError(
                    f"the headers {one!r} and {other!r} both mean {name}; "
                    f"remove one, or choose, as in --columns '{one}={name}'",
                    self.origin,
                    self.header_line,
                )
        named = {name: self.columns[places[0]] for name, places in names.items()}
        return Sheet(
            self.origin,
            pd.DataFrame({name: one.cells for name, one in named.items()}, self.lines),
            {name: one.header for name, one in named.items()},
            self.header_line,
            self.point_is_decimal,
            {name: one.retyped for name, one in named.items() if one.retyped},
        )


def table_suffix(path: Path) -> str:
    """The ending that tells a file's format, in lower case and without ``.gz``."""
    return unzipped(path).suffix.lower()


def cell_text(value: Any) -> str:
    """A value as it would be typed; a float's text gives the same float back."""
    if value is None or value is pd.NA or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value).strip()


def text_column(codes: np.ndarray, values: Iterable[Any]) -> pd.Categorical:
    """A column of text, from its distinct values and each row's place among them."""
    merged, texts = pd.factorize(np.array([cell_text(value) for value in values], object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(texts, dtype=object))


def cells_of(values: "pd.Series | np.ndarray") -> pd.Categorical:
    """A column of text, from any values."""
    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, pa.ArrowException):  # lists and objects
        return text_column(np.arange(len(values)), values)
    return text_column(codes, [*distinct.tolist(), *[None] * (codes < 0).any().item()])


def frame_grid(frame: pd.DataFrame, wanted: Wanted, lines: np.ndarray | None = None) -> Grid:
    """Read a frame, and its index unless that only counts the rows."""
    index = frame.index
    counts = index.equals(pd.RangeIndex(len(index))) or not index.is_unique
    levels = [
        (name, index.get_level_values(at))
        for at, name in enumerate(index.names)
        if name not in frame.columns and (name is not None or not counts)
    ]
    columns = [
        Column("/".join(filter(None, map(cell_text, np.atleast_1d(header)))), cells_of(values))
        for header, values in [*levels, *frame.items()]
    ]
    wanted.find([(None, [column.header for column in columns])])
    return Grid(wanted.origin, columns, np.arange(len(frame)) + 1 if lines is None else lines)


def parquet_frame(path: Path) -> pd.DataFrame:
    """A Parquet file's rows, in which whole numbers stay whole."""
    from pyarrow import parquet

    with open_bytes(path) as file:
        data = pa.BufferReader(file.read())
    try:
        return parquet.ParquetFile(data).read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot be read as Parquet ({error}); save it again", path) from None

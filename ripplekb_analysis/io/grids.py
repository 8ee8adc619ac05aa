"""A table as columns of text, before they are named; and the formats that hold typed values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError, Source
from .headers import NO_HEADER, Wanted
from .sheet import Sheet, is_value


class Column(NamedTuple):
    """A header and its cells. ``retyped`` is the first line that holds a date or inexact number."""

    header: str
    cells: pd.Categorical
    retyped: int | None = None
    target: str = ""  # what the user's mapping calls it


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
        if np.all(keep):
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
            raise self.refusal("there are no rows below the header; add some")
        return self.rows(~filler)

    def named(self, wanted: Wanted) -> dict[str, list[Column]]:
        """The columns that claim each name."""
        names, targets = wanted.names(self.headers), wanted.mapped(self.headers)
        columns = [one._replace(target=targets.get(at, "")) for at, one in enumerate(self.columns)]
        return {name: [columns[at] for at in places] for name, places in names.items()}

    def refusal(self, cause: str) -> InputError:
        """The error for a fault in the header."""
        return InputError(cause, self.origin, self.header_line)

    def sheet(self, named: Mapping[str, Sequence[Column]], keep: Any = True) -> Sheet:
        """Columns under their names, which only one may have, in the rows that the mask keeps."""
        for name, (one, *others) in named.items():
            if others:
                raise self.refusal(
                    f"the headers {one.header!r} and {others[0].header!r} both mean {name}; "
                    f"remove one, or choose, as in --columns '{one.header}={name}'"
                )
        kept = replace(self, columns=[one for (one,) in named.values()]).rows(keep)
        columns = dict(zip(named, kept.columns, strict=True))
        return Sheet(
            self.origin,
            pd.DataFrame({name: one.cells for name, one in columns.items()}, kept.lines),
            {name: one.header for name, one in columns.items()},
            self.header_line,
            self.point_is_decimal,
            {name: one.retyped for name, one in columns.items()},
        )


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

"""Reading a table as people save it, in any of the usual formats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError, Source
from .folders import ending
from .grids import Grid, frame_grid
from .headers import Wanted
from .parquet import PARQUET, parquet_frame
from .records import VALUE, records_of
from .sheet import Sheet

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", *_WORKBOOKS, *PARQUET, *_JSON)


def read_table(
    path: str | PathLike[str],
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet:
    """Read a CSV, TSV, workbook, Parquet or JSON table, gzipped or not, as text.

    Rows above the header, empty rows, repeats of the header and columns without a header are
    left out. Headers match whatever their case, spacing and punctuation.

    ``required`` and ``optional`` name the columns that must and that may be there; others keep
    their headers. ``aliases`` are headers that stand for a name where the name itself is absent,
    and the user's ``columns`` goes before both. ``sheet`` is by default a workbook's only one with
    the required columns.
    """
    wanted = Wanted(Path(path), required, optional, aliases or {}, columns or {})
    grid = read_grid(Path(path), wanted, encoding, sheet)
    return grid.sheet(grid.named(wanted))


def read_grid(
    source: Path | pd.DataFrame, wanted: Wanted, encoding: str | None, sheet: str | None = None
) -> Grid:
    """The rows of a file or frame, below the header that has what is wanted."""
    if isinstance(source, pd.DataFrame):
        return frame_grid(source, wanted).without_fillers()
    try:
        return _file_grid(source, wanted, encoding, sheet).without_fillers()
    except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise InputError(f"cannot be read as a table ({error}); save it again", source) from None


def _file_grid(path: Path, wanted: Wanted, encoding: str | None, sheet: str | None) -> Grid:
    suffix = ending(path)
    if suffix in _WORKBOOKS:
        from .workbook_cells import workbook_grid

        return workbook_grid(path, wanted, sheet)
    if suffix in PARQUET:
        return frame_grid(parquet_frame(path), replace(wanted, origin=Source(path)))
    if suffix in _JSON:
        records = records_of(path, id_fields=[*wanted.columns, *wanted.aliases])
        lines, rows = zip(*records.read(dict), strict=True)
        if records.keyed and all(isinstance(row[VALUE], dict | list) for row in rows):
            columns = {row["item_id"]: pd.Series(row[VALUE], dtype=object) for row in rows}
            return frame_grid(pd.DataFrame(columns), replace(wanted, origin=Source(path)))
        frame = pd.DataFrame(rows, dtype=object)
        return frame_grid(frame, replace(wanted, origin=records.where), np.array(lines))
    from .delimited import delimited_grid

    return delimited_grid(path, wanted, encoding)

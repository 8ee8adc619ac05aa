"""Reading a table as people save it, in any of the usual formats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError, Source
from .grids import Grid, frame_grid, parquet_frame, table_suffix
from .headers import Wanted
from .records import PARQUET, records_of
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

    Parameters
    ----------
    path : path
    required, optional : list of str
        The names of the columns that must and that may be there. Others keep their headers.
    aliases : dict, optional
        Headers that stand for one of those names where the name itself is absent.
    columns : dict, optional
        The user's own mapping from header to name, which goes before all else.
    encoding : str, optional
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    sheet : str, optional
        A workbook's sheet; by default the only one with the required columns.

    Returns
    -------
    Sheet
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
    suffix = table_suffix(path)
    if suffix in _WORKBOOKS:
        from .workbook_cells import workbook_grid

        return workbook_grid(path, wanted, sheet)
    if suffix in PARQUET:
        return frame_grid(parquet_frame(path), replace(wanted, origin=Source(path)))
    if suffix in _JSON:
        records = records_of(path, id_fields=[*wanted.columns, *wanted.aliases])
        lines, rows = zip(*records.read(dict), strict=True)
        frame = pd.DataFrame(rows, dtype=object)
        return frame_grid(frame, replace(wanted, origin=records.where), np.array(lines))
    from .delimited import delimited_grid

    return delimited_grid(path, wanted, encoding)

"""Parquet files as frames and as records."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from .lines import open_bytes

PARQUET = (".parquet", ".pq", ".parq")


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from pyarrow import parquet

    with open_bytes(path) as file:
        data = pa.BufferReader(file.read())
    try:
        yield parquet.ParquetFile(data)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot be read as Parquet ({error}); save it again", path) from None


def parquet_frame(path: Path) -> pd.DataFrame:
    """A file's rows, in which whole numbers stay whole."""
    with _opened(path) as file:
        return file.read().to_pandas(integer_object_nulls=True)


def parquet_records(path: Path) -> Iterator[dict[str, Any]]:
    """A file's rows one by one, with the index that pandas keeps apart if it only counts."""
    with _opened(path) as file:
        index = file.read([]).to_pandas().index
        rows = (
            row
            for part in file.iter_batches(1024)
            for row in part.to_pylist(maps_as_pydicts="strict")
        )
        for at, row in enumerate(rows):
            own = {name: _as_written(cell) for name, cell in row.items()}
            yield {index.name: int(index[at])} | own if index.name else own


def _as_written(cell: Any) -> Any:
    """Some tools store text as bytes, and every object is padded with the others' fields."""
    if isinstance(cell, dict):
        return {name: value for name, value in cell.items() if value is not None}
    return cell.decode(errors="replace") if isinstance(cell, bytes) else cell

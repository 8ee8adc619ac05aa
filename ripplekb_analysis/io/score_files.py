"""Writing the scores frame in the formats that load back as scored tables."""

import gzip
import io
from collections.abc import Callable, Iterable
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError, unknown_name
from .atomic import atomic_path
from .csv_text import csv_text
from .folders import ending
from .jsonl import write_jsonl

_EXCEL_ROWS = 2**20


def write_scores(
    scores: pd.DataFrame, path: str | PathLike[str], *, inputs: Iterable[Path] = ()
) -> None:
    """Write scores atomically, in the format that the name gives, but never over an input."""
    path = Path(path)
    if path.is_dir():
        raise InputError("is a folder; name a file, such as scores.csv", path)
    if path.exists() and any(path.samefile(one) for one in inputs):
        raise InputError("is an input of this study; write the scores to another file", path)
    suffix = ending(path) or ".csv"
    if suffix not in _WRITERS:
        raise unknown_name("file ending", suffix, _WRITERS)
    if suffix in (".parquet", ".xlsx") and path.suffix.lower() == ".gz":
        raise InputError("this format is compressed already; drop the .gz", path)
    try:
        with atomic_path(path) as scratch:
            _WRITERS[suffix](scores, scratch)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from None


def _delimited(scores: pd.DataFrame, path: Path, separator: str = ",") -> None:
    data = csv_text(scores, separator).encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)


def _plain(scores: pd.DataFrame) -> pd.DataFrame:
    """Values that JSON and workbooks can hold."""
    plain = scores.astype(object)
    return plain.mask(scores == np.inf, "inf").mask(scores.isna(), None)


def _workbook(scores: pd.DataFrame, path: Path) -> None:
    if len(scores) >= _EXCEL_ROWS:
        raise InputError(f"{len(scores):,} rows do not fit a worksheet; write .parquet instead")
    # Built in memory, so that a full disk is a plain OSError and leaves no half-closed zip file.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    book = io.BytesIO()
    with pd.ExcelWriter(book, "xlsxwriter", engine_kwargs={"options": options}) as writer:
        # XlsxWriter takes {=...} for an array formula whatever its options say.
        page = writer.book.add_worksheet("scores")
        page.add_write_handler(str, lambda page, *cell: page.write_string(*cell) if cell[2] else 0)
        _plain(scores).to_excel(writer, sheet_name="scores", index=False)
    path.write_bytes(book.getvalue())


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    ".csv": _delimited,
    ".tsv": partial(_delimited, separator="\t"),
    ".parquet": lambda scores, path: scores.to_parquet(path, index=False),
    ".jsonl": lambda scores, path: write_jsonl(path, _plain(scores).to_dict("records")),
    ".xlsx": _workbook,
}

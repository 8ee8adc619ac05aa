"""CSV in which no text is a live formula."""

import csv
import re
from typing import Any

import pandas as pd

# Apostrophes that are there already gain one too, so that taking one off restores any text.
_FORMULA = re.compile(r"(?![-+][\d.]+(e[-+]?\d+)?\Z)'*\s*[-+=@]")


def csv_text(frame: pd.DataFrame, separator: str = ",") -> str:
    """A frame as CSV, with every digit and without its index.

    Text that a spreadsheet would run gets an apostrophe in front. Such a file has all its text in
    quotation marks, which tells the table reader to take the apostrophes off.
    """
    safe = frame.rename(columns=_guarded)
    changed = not safe.columns.equals(frame.columns)
    for place, (_, column) in enumerate(frame.items()):
        texts = column.astype(str).dropna().unique() if column.dtype.kind in "OU" else ()
        if any(map(_FORMULA.match, texts)):
            safe.isetitem(place, column.astype(object).map(_guarded))
            changed = True
    quoting = csv.QUOTE_NONNUMERIC if changed else csv.QUOTE_MINIMAL
    return safe.to_csv(sep=separator, index=False, lineterminator="\n", quoting=quoting)


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell that ``csv_text`` wrote, as it was typed."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell

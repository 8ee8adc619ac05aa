"""A table's cells as typed, and reading its columns as ids, numbers or flags."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, Source

UNDEFINED = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—"}
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "verdadero"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "falso"), 0.0),
}
_SPACING = str.maketrans("−\u00a0\u202f\u2009'’", "-     ")
_NUMBER = {
    mark: re.compile(
        rf"([-+]?(?=\{mark}?\d)(?:[1-9]\d{{0,2}}(?:[{grouping} ]\d{{3}})+|\d*)(?:\{mark}\d*)?)"
        r"(?:e([-+]?\d{1,3}))? ?(%?)",
        re.ASCII,
    )
    for mark, grouping in (".,", ",.")
}


def _number(cell: str, mark: str, percent: bool) -> float | None:
    """A cell's value with this decimal mark: NaN if it has none, None if it is no number."""
    cell = cell.lower().translate(_SPACING)
    if match := _NUMBER[mark].fullmatch(cell):
        digits = re.sub(rf"[^-\d{mark}]", "", match[1]).replace(",", ".")
        # Moving the exponent keeps 33.3% equal to 0.333, which dividing by 100 would not.
        return float(f"{digits}e{int(match[2] or 0) - 2 * (percent or bool(match[3]))}")
    if cell in UNDEFINED:
        return np.nan
    return np.inf if cell in ("inf", "+inf", "infinity", "∞") else None


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a flag or undefined, and not other text."""
    return cell.lower() in _FLAGS or any(_number(cell, mark, False) is not None for mark in ".,")


@dataclass(frozen=True, eq=False)
class Sheet:
    """What ``read_table`` returns. A column that the table lacks reads as empty.

    ``cells`` has categorical columns of text without surrounding space, "" where empty, and is
    indexed by line or row. ``headers`` has each column's header as typed.
    """

    path: Path | Source
    cells: pd.DataFrame
    headers: Mapping[str, str]
    header_line: int | None
    point_is_decimal: bool  # False where the separator leaves it open whether 1.234 is a fraction
    retyped: Mapping[str, int | None]  # the first line that holds a date or an inexact number

    def __contains__(self, column: str) -> bool:
        return column in self.headers

    def refuse(self, wrong: Any, column: str, advice: str) -> None:
        """Raise for the first row of the mask, if any, quoting its cell in ``column``."""
        if np.any(wrong):
            row = int(np.argmax(wrong))
            cell = self.cells[column].iloc[row]
            cause = f"{self.headers[column]} is {repr(cell[:80]) if cell else 'empty'}; {advice}"
            raise InputError(cause, self.path, int(self.cells.index[row]))

    def distinct(self, column: str) -> tuple[list[str], np.ndarray]:
        """A column's distinct texts, and each row's place among them."""
        if column not in self:
            return [""], np.zeros(len(self.cells), np.int8)
        cells = self.cells[column].array
        return cells.categories.tolist(), cells.codes

    def convert(self, column: str, read: Callable[[str], Any], dtype: Any = object) -> np.ndarray:
        """A column's cells passed through ``read``, which sees each distinct text once."""
        texts, codes = self.distinct(column)
        return np.array([*map(read, texts)], dtype)[codes]

    def text(self, column: str) -> np.ndarray:
        """A column as plain strings."""
        return self.convert(column, str)

    def ids(self, column: str, default: np.ndarray | None = None) -> np.ndarray:
        """A column of ids, none altered by a spreadsheet, and none empty unless with a default."""
        empty = self.convert(column, "".__eq__, bool)
        self.refuse(empty & (default is None), column, "fill it in, or remove the row")
        self.refuse_line_breaks(column)
        self.refuse(
            self.cells.index == self.retyped.get(column),
            column,
            "the workbook holds it as a date or number, which may have altered it: "
            "format the column as text and enter the ids again",
        )
        return self.text(column) if default is None else np.where(empty, default, self.text(column))

    def refuse_line_breaks(self, column: str) -> None:
        """Refuse a name with a line break, such as two stray quotation marks make of whole rows."""
        broken = self.convert(column, lambda cell: "\n" in cell, bool)
        self.refuse(broken, column, "remove the line break, or a stray quotation mark")

    def numbers(
        self,
        column: str,
        *,
        valid: Callable[[np.ndarray], np.ndarray] | None = None,
        advice: str = "write a number",
        percent: bool = False,
        words: Mapping[str, float] | None = None,
    ) -> np.ndarray:
        """A column as floats, NaN where a cell is empty or says NA.

        The whole column has one decimal mark. Where both marks fit its cells, as with ``1,234``,
        ``valid`` decides; if it cannot, that is an error. ``percent`` reads 75 as 75%, and
        ``words`` gives the values of lower-case words that may stand for numbers.
        """
        texts, codes = self.distinct(column)
        words = words or {}
        open_mark = not self.point_is_decimal or any("," in text for text in texts)
        readings, faults = [], []
        for mark in ".," if open_mark else ".":
            read = [words.get(text.lower(), _number(text, mark, percent)) for text in texts]
            values = np.array(read, float)
            wrong = np.array([value is None for value in read], bool)
            if valid:
                wrong |= ~np.isnan(values) & ~valid(values)
            faults.append(wrong[codes])
            if not wrong.any():
                readings.append(values[codes])
        if not readings:
            self.refuse(np.all(faults, axis=0), column, advice)
            self.refuse(min(faults, key=np.sum), column, "use one decimal mark in the whole column")
        self.refuse(
            (readings[0] != readings[-1]) & ~np.isnan(readings[0]),
            column,
            "that could be a fraction or thousands: drop the separator, or add a fourth decimal",
        )
        return readings[0]

    def flags(self, column: str) -> np.ndarray:
        """A column of TRUE and FALSE, yes and no or 1 and 0, as floats; NaN where empty."""
        return self.numbers(
            column,
            valid=lambda values: np.isin(values, (0, 1)),
            advice="write 1 or 0, TRUE or FALSE, yes or no",
            words=_FLAGS,
        )

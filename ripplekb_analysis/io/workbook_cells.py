"""The table in a workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from python_calamine import CalamineWorkbook

from ..errors import InputError, unknown_name
from .folders import ending
from .grids import Column, Grid, cell_text, text_column
from .headers import MAX_TITLE_ROWS, Wanted
from .lines import open_bytes

_EXACT_DIGITS = 15  # what a spreadsheet keeps of a number
_UNCALCULATED = re.compile(rb'fullCalcOnLoad="1"|calcOnSave="0"')
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')


class _Page(NamedTuple):
    rows: Sequence[Sequence[Any]]
    merges: Sequence[tuple[tuple[int, int], tuple[int, int]]]
    formulas: Sequence[tuple[int, int]] = ()  # those that no spreadsheet has calculated


def workbook_grid(path: Path, wanted: Wanted, sheet: str | None) -> Grid:
    """Read the named sheet, or else the only one that has the required columns."""
    with open_bytes(path) as file:
        data = file.read()
    try:
        suffix = ending(path)
        sparse, uncalculated = _hazards(data) if suffix in (".xlsx", ".xlsm") else (False, False)
        if sparse or uncalculated:
            pages = _cell_by_cell(data, uncalculated)
        else:
            pages = _at_once(data, merges=suffix != ".ods")
    except Exception as error:  # a damaged file raises errors of many kinds
        raise InputError(f"cannot be read as a workbook ({error}); save it again", path) from None
    if sheet is not None and sheet not in pages:
        raise InputError(str(unknown_name("sheet", sheet, pages)), path)
    heads = [
        (name, line, [cell_text(value) for value in row])
        for name, page in pages.items()
        for line, row in enumerate(page.rows[: MAX_TITLE_ROWS + 1], 1)
        if sheet in (None, name)
    ]
    name, header_line, headers = heads[wanted.find(head[1:] for head in heads)]
    for other, line, cells in heads:
        if other != name and not wanted.lacking(cells):
            raise InputError(
                f"the sheets {name!r} and {other!r} both hold such a table; "
                "keep one, or save each as a file of its own",
                path,
                line,
            )
    return _grid(path, pages[name], header_line, headers, wanted)


def _grid(path: Path, page: _Page, header_line: int, headers: list[str], wanted: Wanted) -> Grid:
    places = [at for at, header in enumerate(headers) if header or at == 0]
    used = {at: row for at, row in enumerate(page.rows) if at >= header_line and row}
    lines, columns = np.array([*used], int) + 1, []
    for place in places:
        cells = {at: row[place] if place < len(row) else None for at, row in used.items()}
        # A merged cell speaks for every row that it spans, as in a saved pandas MultiIndex.
        for (top, left), (bottom, _) in page.merges:
            if left == place and top in cells:
                cells |= {at: cells[top] for at in range(top, bottom + 1) if at in cells}
        # A script leaves nothing, or 0, as the result of a formula.
        formulas = [at for at, left in page.formulas if left == place and at in cells]
        if formulas and not any(cells[at] for at in formulas):
            if wanted.reads(headers, place):
                raise InputError(
                    f"the formulas under {headers[place]!r} were never calculated; open the "
                    "workbook, recalculate it (Ctrl+Shift+F9 in LibreOffice) and save it",
                    path,
                    formulas[0] + 1,
                )
            cells |= dict.fromkeys(formulas)
        retyped = next((at + 1 for at, value in cells.items() if _retyped(value)), None)
        texts = text_column(np.arange(len(used)), cells.values())
        columns.append(Column(headers[place], texts, retyped))
    return Grid(path, columns, lines, header_line)


def _retyped(value: Any) -> bool:
    if isinstance(value, int | float):
        return value % 1 != 0 or abs(value) >= 10**_EXACT_DIGITS
    return isinstance(value, datetime.date | datetime.time | datetime.timedelta)


def _at_once(data: bytes, merges: bool) -> dict[str, _Page]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in book.sheet_names)
    return {
        one.name: _Page(one.to_python(False), one.merged_cell_ranges if merges else ())
        for one in sheets
    }


def _hazards(data: bytes) -> tuple[bool, bool]:
    """Whether a cell lies far from the rest, and whether a script left formulas to calculate.

    calamine, the faster reader, would fill in all up to that cell, and sees no formulas.
    """
    sparse = has_formulas = False
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, parts.namelist()):
            xml = parts.read(name)
            column, row = last.groups() if (last := _LAST_CELL.search(xml, 0, 5000)) else (b"", 0)
            sparse |= 26 ** len(column) * int(row) > 20 * len(xml) + 10**6
            has_formulas |= b"</f>" in xml
        return sparse, has_formulas and bool(_UNCALCULATED.search(parts.read("xl/workbook.xml")))


def _cell_by_cell(data: bytes, uncalculated: bool) -> dict[str, _Page]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # of styles and extensions
        valued = load_workbook(io.BytesIO(data), data_only=True)
        typed = load_workbook(io.BytesIO(data)) if uncalculated else valued
    pages = {}
    for sheet in valued.worksheets:
        # The public iterators would make every empty cell up to the farthest.
        rows: list[list[Any]] = [[] for _ in range(sheet.max_row)]
        for (line, column), cell in sorted(sheet._cells.items()):
            if cell.value is not None:
                rows[line - 1] += [*[None] * (column - 1 - len(rows[line - 1])), cell.value]
        merges = [
            ((one.min_row - 1, one.min_col - 1), (one.max_row - 1, one.max_col - 1))
            for one in sheet.merged_cells.ranges
        ]
        cells = typed[sheet.title]._cells.values()
        formulas = [(one.row - 1, one.column - 1) for one in cells if one.data_type == "f"]
        pages[sheet.title] = _Page(rows, merges, formulas)
    return pages

"""Numeric facts, and the table that holds them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from ...io import read_table
from ...io.csv_text import csv_text
from .measures import MEASURES
from .rules import decimal_places

_MAX_VALUE = 1e12
_MAX_DECIMALS = 6
_PLACE = ("title", "paragraph", "offset")


@dataclass(frozen=True, order=True)
class Fact:
    """A subject's measure, and where it stands: record, paragraph ``idx`` and character."""

    subject: str
    measure: str
    value: Decimal
    unit: str
    source_id: str
    title: str = ""
    paragraph: str = ""
    offset: str = ""
    supporting: bool = False

    def __post_init__(self) -> None:
        # Spacing, and the way an accent is encoded, must not make a second subject.
        for name in ("subject", "measure", "unit", "source_id", "title"):
            object.__setattr__(self, name, normalize("NFC", " ".join(getattr(self, name).split())))


def read_facts(path: Path, columns: Mapping[str, str] | None, encoding: str | None) -> list[Fact]:
    """Read a table with a subject, a measure and a value in each row."""
    sheet = read_table(
        path,
        ["subject", "measure", "value"],
        ["unit", "source_id", *_PLACE, "supporting"],
        aliases={"units": "unit", "record_id": "source_id"},
        columns=columns,
        encoding=encoding,
    )

    def text(column: str) -> list[str]:
        return sheet.text(column).tolist() if column in sheet else [""] * len(sheet.cells)

    for column in ("subject", "measure", "source_id"):
        if column in sheet:
            sheet.ids(column)
    measures = [name.lower() if name.lower() in MEASURES else name for name in text("measure")]
    counts = [MEASURES[name].counts if name in MEASURES else "" for name in measures]
    units = [unit or default for unit, default in zip(text("unit"), counts, strict=True)]

    advice = f"write a number above 0 and below {_MAX_VALUE:,.0f}, in whole numbers for a count"
    counted = np.array([bool(c) and c == unit for c, unit in zip(counts, units, strict=True)])
    sheet.refuse(["%" in cell for cell in text("value")], "value", "put 'percent' under unit")
    # In a table of counts alone, 1,234 can only be thousands.
    numbers = sheet.numbers(
        "value",
        valid=lambda v: (v > 0) & (v < _MAX_VALUE) & (~counted.all() | (np.floor(v) == v)),
        advice=advice,
    )
    sheet.refuse(np.isnan(numbers) | (counted & (numbers % 1 > 0)), "value", advice)
    values = [Decimal(repr(number)) for number in numbers.tolist()]
    too_fine = [decimal_places(value) > _MAX_DECIMALS for value in values]
    sheet.refuse(too_fine, "value", f"round it to {_MAX_DECIMALS} decimals or fewer")

    subjects = text("subject")
    sources = text("source_id") if "source_id" in sheet else subjects
    flags = sheet.flags("supporting") if "supporting" in sheet else np.zeros(len(subjects))
    cells = [subjects, measures, values, units, sources, *map(text, _PLACE), (flags == 1).tolist()]
    return [Fact(*row) for row in zip(*cells, strict=True)]


def facts_csv(facts: Iterable[Fact]) -> str:
    """The table that ``read_facts`` reads back."""
    return csv_text(pd.DataFrame(map(vars, facts)))

"""What a table of scores, rounded to two places, leaves possible."""

from math import ceil, floor
from statistics import NormalDist
from typing import Any

import pandas as pd

from ..errors import InputError
from ..estimators import count_interval
from ..metrics import HEADLINE_METRICS
from ._published import CONFIDENCE, ENDS, published

ROUNDING = 0.005 + 1e-9
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
Row = dict[str, Any]


def checked_rows(table: pd.DataFrame | None) -> dict[str, dict[str, Row]]:
    """The rows of a table shaped like ``published()``, by metric and then by system.

    A row of completion gains the ``counts`` of complete items that fit it.
    """
    table = published() if table is None else table
    for column in ("system", "metric", *ENDS, "n_items"):
        if column not in getattr(table, "columns", ()):
            raise InputError(f"the table has no column {column!r}; lay it out like published()")
    table = table[table["metric"].isin(HEADLINE_METRICS)]
    sizes = pd.to_numeric(table["n_items"], errors="coerce").unique()
    if len(sizes) != 1 or not sizes[0] >= 1:
        raise InputError("the table needs rows for complete or recall, all with one n_items")
    found: dict[str, dict[str, Row]] = {"complete": {}, "recall": {}}
    numbers = table[ENDS].apply(pd.to_numeric, errors="coerce")
    for row in table.assign(**numbers, n_items=int(sizes[0])).to_dict("records"):
        where = f"{row['metric']} of {row['system']!r}"
        if not 0 <= row["conf_low"] <= row["estimate"] <= row["conf_high"] <= 1:
            raise InputError(f"{where} must be a share from 0 to 1, inside its interval")
        if row.get("confidence_level", CONFIDENCE) != CONFIDENCE:
            raise InputError(f"{where} must have a 95% interval, as in published()")
        if row["metric"] == "complete":
            row["counts"] = _fitting_counts(row)
        if row["system"] in found[row["metric"]]:
            raise InputError(f"the table has several rows for {where}")
        found[row["metric"]][row["system"]] = {"post_hoc": False, **row}
    return found


def _fitting_counts(row: Row) -> list[int]:
    """The counts of complete items that fit a rate and its interval, or else the rate alone."""
    n, rate = row["n_items"], row["estimate"]
    counts = range(max(ceil(n * (rate - ROUNDING)), 0), min(floor(n * (rate + ROUNDING)), n) + 1)
    if not counts:
        raise InputError(f"no count of {n} items rounds to the {rate:g} of {row['system']!r}")

    def fits(count: int) -> bool:
        low, high = count_interval(count, n, method="percentile", confidence_level=CONFIDENCE)
        return max(abs(low - row["conf_low"]), abs(high - row["conf_high"])) <= ROUNDING

    is_percentile = row.get("method", "percentile") == "percentile"
    return [count for count in counts if is_percentile and fits(count)] or [*counts]


def standard_errors(row: Row) -> tuple[float, float]:
    """The least and the greatest standard error that a rounded interval allows."""
    half = (row["conf_high"] - row["conf_low"]) / 2
    return max(half - ROUNDING, 0) / Z, (half + ROUNDING) / Z

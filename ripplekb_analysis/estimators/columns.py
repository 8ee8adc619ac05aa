"""Checks on the columns that a caller names."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ..errors import InputError, unknown_name
from ..metrics import HEADLINE_METRICS, describe

Names = str | Iterable[str] | None
Bounds = Mapping[str, tuple[float, float]] | None

# Rounding error, as a share of a metric's scale: smaller differences are ties.
TOLERANCE = 1e-12


def headline_metrics(scores: pd.DataFrame) -> list[str]:
    """Recall and completion, or the one of them that has values."""
    present = [name for name in HEADLINE_METRICS if name in scores]
    return [name for name in present if not pd.isna(scores[name].array).all()] or present


def checked_metrics(
    scores: pd.DataFrame, metrics: Names, bounds: Bounds
) -> dict[str, tuple[float, float]]:
    """The bounds of each chosen metric."""
    if not isinstance(scores, pd.DataFrame):
        raise InputError(
            f"scores must be a DataFrame such as rk.score(study), not a {type(scores).__name__}"
        )
    if scores.columns.has_duplicates:
        raise InputError(
            f"two columns are named {scores.columns[scores.columns.duplicated()][0]!r}"
        )
    for name in ("system", "item_id"):
        if name not in scores:
            raise InputError(f"the scores have no {name!r} column")
        if (empty := pd.isna(scores[name].array)).any():
            raise InputError(f"{name} is empty in row {scores.index[empty.argmax()]}")
    if metrics is None:
        metrics = headline_metrics(scores)
    if not (names := _columns(scores, metrics, "metric")):
        raise InputError("no metric to estimate: name one or more columns in metrics=")
    if not isinstance(bounds, Mapping | None):
        raise InputError(f"bounds must map a metric to (low, high), not {bounds!r}")
    _columns(scores, bounds, "metric")
    return {name: _limits(name, (bounds or {}).get(name, describe(name).bounds)) for name in names}


def checked_by(scores: pd.DataFrame, by: Names, metrics: Iterable[str]) -> list[str]:
    """The grouping columns besides ``system``, which always groups."""
    names = [name for name in _columns(scores, by, "column") if name != "system"]
    for name in {*names} & {*metrics}:
        raise InputError(f"{name!r} cannot be both a metric and a by column")
    return names


def metric_values(scores: pd.DataFrame, name: str, bounds: tuple[float, float]) -> np.ndarray:
    """A metric's column as floats within its bounds, NaN where it is undefined."""
    try:
        values = scores[name].to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"metric {name!r} is not numeric: {error}") from None
    low, high = bounds
    slack = TOLERANCE * (high - low) if high - low < math.inf else 0
    if (outside := (values < low - slack) | (values > high + slack) | np.isinf(values)).any():
        if np.isinf(values).any():
            raise InputError(f"{name} has infinite values, so it has no mean to estimate")
        row = scores.iloc[outside.argmax()]
        raise InputError(
            f"{name} is {values[outside][0]:g} for system '{row['system']}' on item "
            f"'{row['item_id']}', outside {low:g} to {high:g}; if that is its scale, "
            f"pass bounds={{{name!r}: (low, high)}}, with math.inf where it has no limit"
        )
    return values.clip(low, high)


def _columns(scores: pd.DataFrame, given: Names, kind: str) -> list[str]:
    if given is None:
        return []
    names = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    for name in names:
        if not isinstance(name, str) or name not in scores:
            raise unknown_name(kind, name, scores.columns)
    return list(dict.fromkeys(names))


def _limits(name: str, given: tuple[float, float]) -> tuple[float, float]:
    try:
        low, high = map(float, given)
    except (TypeError, ValueError):
        low = high = math.nan
    if not low < high:
        raise InputError(f"bounds of {name} must be two numbers, low first, not {given!r}")
    return low, high

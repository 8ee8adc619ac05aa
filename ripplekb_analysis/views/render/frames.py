"""Reading the shape of a result frame: its columns, its groups and its significance level."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, UnsupportedError, unknown_name
from ...estimators.groups import grouping
from ...estimators.significance import significance_level
from ...items import PARTITIONS
from ...metrics import HEADLINE_METRICS
from ...options import Interval
from .wording import Record, only

ESTIMATE_COLUMNS = ("system", "metric", "estimate", "conf_low", "conf_high")
PAIR_COLUMNS = (*ESTIMATE_COLUMNS, "baseline", "p_adjusted", "finding")
# A column that a view adds to head groups of rows in its own words.
CAPTION = "_caption"
_LABELS = ("partition", "variant", "hops", "unit")


def require(
    frame: pd.DataFrame, columns: Sequence[str], metrics: Sequence[str], source: str
) -> None:
    """Refuse a frame that lacks a column or all the metrics, and say which function gives them."""
    for column in columns:
        if column not in getattr(frame, "columns", ()):
            raise InputError(f"the frame has no column {column!r}; pass the result of {source}")
    if metrics and len(frame) and {*metrics}.isdisjoint(frame["metric"].unique()):
        raise InputError(f"the frame has no metric {metrics[0]!r}; pass the result of {source}")


def records(frame: pd.DataFrame) -> list[Record]:
    """The rows as dictionaries, faster than ``to_dict`` gives them."""
    names = list(frame.columns)
    return [dict(zip(names, row, strict=True)) for row in frame.to_numpy(object).tolist()]


def system_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that name systems: ``system``, and ``baseline`` in a frame of pairs."""
    return [column for column in ("system", "baseline") if column in frame]


def without(frame: pd.DataFrame, systems: set[str]) -> pd.DataFrame:
    """The rows that involve none of these systems."""
    if not systems:
        return frame
    names = zip(*(frame[column].tolist() for column in system_columns(frame)), strict=True)
    return frame[np.fromiter(map(systems.isdisjoint, names), bool)]


def metrics_of(frame: pd.DataFrame) -> list[str]:
    """The frame's metrics in their order, except that completion comes before recall."""
    metrics = list(frame["metric"].unique())
    return [m for m in HEADLINE_METRICS[::-1] if m in metrics] + [
        m for m in metrics if m not in HEADLINE_METRICS
    ]


def group_columns(frame: pd.DataFrame, besides: Sequence[str] = ()) -> list[str]:
    """The columns that divide a frame into groups, other than those that a view lays out itself.

    They go by name: those that the frame records, the usual labels, and any setting that varies.
    """
    # The variants of a reparse differ in their parser, yet belong side by side.
    settings = ("budget", "k") if "variant" in frame else ("parser", "budget", "k")
    varying = [n for n in settings if n in frame and frame[n].nunique(dropna=False) > 1]
    named = dict.fromkeys([*grouping(frame), *_LABELS, *varying, CAPTION])
    by = [name for name in named if name in frame and name not in besides]
    keys = [name for name in {"system", "baseline", "metric", *by, *besides} if name in frame]
    if "metric" in frame and (twice := frame.duplicated(keys)).any():
        raise InputError(
            f"the frame has several rows for {frame.loc[twice, 'system'].iloc[0]!r} and one "
            "metric; select one, or name what tells them apart in by= when you estimate"
        )
    return by


def groups(frame: pd.DataFrame, by: Sequence[str]) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Each combination of the columns' values with its rows; partitions in their usual order."""
    if not by:
        yield {}, frame
        return
    parts = [
        (dict(zip(by, values, strict=True)), rows)
        for values, rows in frame.groupby(list(by), sort=False, dropna=False, observed=True)
    ]
    usual = {name: place for place, name in enumerate(PARTITIONS)}
    parts.sort(key=lambda part: usual.get(part[0].get("partition", ""), len(usual)))
    if by[0] == "metric":
        metrics = metrics_of(frame)
        parts.sort(key=lambda part: metrics.index(part[0]["metric"]))
    yield from parts


def values_of(frame: pd.DataFrame, column: str) -> list[Any]:
    """A column's distinct values, in the order in which they are shown."""
    if column == "metric":
        return metrics_of(frame)
    return [group[column] for group, _ in groups(frame[[column]], [column])]


def of_metric(frame: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    """The rows of one metric: by default completion, or failing that the first."""
    metrics = metrics_of(frame)
    if metric is not None and metrics and metric not in metrics:
        raise UnsupportedError(str(unknown_name("metric", metric, metrics)))
    return frame[frame["metric"].isin(metrics[:1] if metric is None else [metric])]


def heading(*parts: str) -> str:
    """The parts that are not empty, as one heading."""
    text = " · ".join(filter(None, parts))
    # A user's column name, such as n_affected, keeps its spelling.
    return text if "_" in text.partition(" ")[0] else text[:1].upper() + text[1:]


def group_label(values: Record) -> str:
    """A group's heading, such as ``partition: report``."""
    shown = {
        name: f"{value:g}{'G' * (name == 'budget')}" if isinstance(value, float) else value
        for name, value in values.items()
        if not (pd.isna(value) and name in ("budget", "k"))
    }
    return ", ".join(
        str(value) if name == CAPTION else f"{name}: {value}" for name, value in shown.items()
    )


def matching(frame: pd.DataFrame | None, values: Record) -> list[Record]:
    """The rows of a reference frame, such as chance, that belong to a group."""
    if frame is None:
        return []
    wanted = {n: v for n, v in values.items() if n not in ("parser", CAPTION) and pd.notna(v)}
    return [row for row in records(frame) if all(row.get(n) == v for n, v in wanted.items())]


def alpha(frame: pd.DataFrame) -> float:
    """The level that an adjusted p-value must fall below: one minus the confidence level."""
    return significance_level(only(frame, "confidence_level") or Interval.confidence_level)


def as_estimate(row: Record, metric: str, value: str, ends: str) -> Record:
    """A row whose ``value`` lies between ``<ends>_low`` and ``<ends>_high``, as an estimate."""
    interval = {"conf_low": row[f"{ends}_low"], "conf_high": row[f"{ends}_high"]}
    return {**row, "metric": metric, "estimate": row[value], **interval}

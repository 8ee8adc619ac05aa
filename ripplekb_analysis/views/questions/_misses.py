"""Left out or too low."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import CAPTION, ESTIMATE_COLUMNS, records, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import real_rows

_COUNTED = "A cell gives a count, then its share with an interval. Repeats are averaged."

_MISSES = {
    "ranked_low": "ranked below the cutoff",
    "left_out": "left out of the ranking",
    "unreadable": "lost with an unreadable reply",
}


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Whether missed units were ranked too low or left out, from ``diagnostics.misses``."""
    require(frame, (*ESTIMATE_COLUMNS, "unit", "count"), "diagnostics.misses")
    note = "Counts are of units; shares are means over items."
    title = "How affected units were missed"
    return grid(title, frame, study, down="unit", cell=_with_count, notes=[_COUNTED, note])


def _with_count(row: wording.Record) -> str:
    if pd.isna(row["estimate"]):
        return wording.UNDEFINED
    return f"{wording.count(row['count'])} · {wording.with_interval(row)}"


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Whether missed units were ranked too low or left out, from ``diagnostics.misses``."""
    require(frame, (*ESTIMATE_COLUMNS, "unit"), "diagnostics.misses")
    return render.stacks(
        "How are affected units missed?",
        frame.assign(**{CAPTION: [f"{unit} units" for unit in frame["unit"]]}).drop(columns="unit"),
        study,
        ax,
        parts=["ranked_low", "left_out", "unreadable"],
        axis_label="Share of affected units missed",
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """How each system most often misses a unit, from ``diagnostics.misses``."""
    real, name = real_rows(frame, study, (*ESTIMATE_COLUMNS, "count"), "diagnostics.misses")
    counts = real.groupby(["system", "metric"], observed=True, as_index=False)["count"].sum()
    return [
        f"A missed unit is most often {_MISSES[cause]} for {systems}."
        for cause, systems in _commonest(counts, name).items()
    ] or (["No real system misses any affected unit."] if len(real) else [])


def _commonest(counts: pd.DataFrame, name: Callable[[str], str]) -> dict[str, str]:
    """Each metric with the systems for which no other has a higher count."""
    counts = counts[counts["count"] > 0]
    own = counts.groupby("system", observed=True)["count"]
    top = counts.assign(total=own.transform("sum"))[counts["count"] == own.transform("max")]
    found: dict[str, list[str]] = {}
    for row in records(top):
        share = f"{wording.count(row['count'])} of {wording.count(row['total'])}"
        share += ", tied" if (top["system"] == row["system"]).sum() > 1 else ""
        found.setdefault(row["metric"], []).append(f"{name(row['system'])} ({share})")
    return {metric: wording.listed(systems, 4) for metric, systems in found.items()}


QUESTION = Question(
    "misses",
    "Left out or too low",
    "diagnostics.misses",
    table=table,
    figure=figure,
    findings=findings,
)

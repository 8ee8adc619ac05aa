"""Why incomplete."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, records, require
from ..render.question import Question
from ..render.shapes import ITEMS, grid
from ..render.table import Table
from ..render.telling import real_rows

_COUNTED = "A cell gives a count, then its share with an interval. Repeats are averaged."

_CAUSES = {
    "unreadable": "the reply could not be read",
    "edited_only": "only the edited sentence was missed",
    "downstream_only": "only downstream units were missed",
    "both": "both the edited sentence and downstream units were missed",
}


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Why items are incomplete, from ``diagnostics.failures``."""
    require(frame, (*ESTIMATE_COLUMNS, "count"), "diagnostics.failures")
    return grid(
        "Why items are incomplete",
        frame,
        study,
        labels={"complete": "Complete"},
        cell=_with_count,
        totals=ITEMS,
        notes=["Columns name what was missed, and a row's counts sum to its items.", _COUNTED],
    )


def _with_count(row: wording.Record) -> str:
    if pd.isna(row["estimate"]):
        return wording.UNDEFINED
    return f"{wording.count(row['count'])} · {wording.with_interval(row)}"


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Why items are incomplete, from ``diagnostics.failures``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.failures")
    parts = ["downstream_only", "edited_only", "both", "unreadable"]
    label = "Share of items incomplete, by what was missed"
    return render.stacks(
        "Why are items incomplete?", frame, study, ax, parts=parts, axis_label=label
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Each system's commonest cause of an incomplete item, from ``diagnostics.failures``."""
    real, name = real_rows(frame, study, (*ESTIMATE_COLUMNS, "count"), "diagnostics.failures")
    return [
        f"The commonest cause of an incomplete item is that {_CAUSES[cause]} for {systems}."
        for cause, systems in _commonest(real[real["metric"] != "complete"], name).items()
    ] or (["Every real system completes every item."] if len(real) else [])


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
    "failures",
    "Why incomplete",
    "diagnostics.failures",
    table=table,
    figure=figure,
    findings=findings,
)
